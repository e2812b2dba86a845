// Parses the JSON of Tiled and LDtk, in memory near the size of the text.
#pragma once

#include <boost/json/value.hpp>
#include <string_view>

namespace drover {

/// A list of numbers under the key `data` or `intGridCsv` becomes one string of CSV. Throws MapError.
boost::json::value parse_map_json(std::string_view text);

}  // namespace drover
