// A load test's report as one page, which needs no script and no other file.
#pragma once

#include "client/bots/results.h"

namespace drover {

/// `server` names what was tested.
std::string to_html(const Report& report, const std::string& server);

}  // namespace drover
