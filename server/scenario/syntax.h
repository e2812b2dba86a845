// Just enough of each language's syntax to tell its strings and comments from the rest.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace drover {

enum class Syntax : std::uint8_t { kPlain, kJson, kLua, kToml, kXml };

/// The end of the string or comment that starts at `at`, or `at` itself if none starts there.
std::size_t skip_string_or_comment(std::string_view text, std::size_t at, Syntax syntax);

/// Turns each no-break space outside strings and comments into a space. They come with text that is pasted from a web
/// page, and no parser takes them for white space.
std::string with_plain_spaces(std::string text, Syntax syntax);

}  // namespace drover
