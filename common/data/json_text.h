// Data as JSON text.
#pragma once

#include "common/data/data.h"

namespace drover {

/// Throws DefinitionError about `key` if the text is not JSON, or has tables and lists nested more than `max_depth`
/// deep.
Data parse_json(std::string_view text, const std::string& key, int max_depth = kMaxDataDepth);

/// Throws DefinitionError about `key` for a number that is not finite.
std::string to_json(const Data& data, const std::string& key);

}  // namespace drover
