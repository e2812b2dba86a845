// Turns a script's plain data into JSON text and back, exactly. Call these functions only within `Sandbox::run`.
//
// Plain data is booleans, numbers, UTF-8 text, vectors, and tables of those. What JSON has no form for is written as an
// object with one key that starts with a dollar sign:
//
//   {"$table": [[7, "a"], ["b", 2]]}   a table that is neither a list nor keyed only by names without a leading $
//   {"$vec": [1.5, 2]}                 a drover.vec
//   {"$number": "inf"}                 "inf", "-inf" or "nan"
#pragma once

#include <string>
#include <vector>

#include "server/rules/sandbox.h"

namespace drover {

struct PlainText {
  std::string json;
  /// Where the first few values that are not plain data were, and why. They have been left out.
  std::vector<std::string> faults;
};

/// Equal data gives equal text. `name` is the value's in messages. Throws DefinitionError past `max_bytes`.
PlainText to_plain_text(lua_State* lua, int index, const std::string& name, std::size_t max_bytes);

/// Throws DefinitionError about `name` if the text is not what `to_plain_text` writes.
void push_plain_text(lua_State* lua, std::string_view json, const std::string& name);

}  // namespace drover
