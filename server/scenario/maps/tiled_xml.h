// Converts Tiled's XML to the shape of its JSON.
#pragma once

#include <boost/json/value.hpp>
#include <string_view>

namespace drover {

/// Every attribute stays text. Throws MapError.
boost::json::value parse_tiled_xml(std::string_view text);

}  // namespace drover
