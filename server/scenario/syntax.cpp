#include "server/scenario/syntax.h"

#include <algorithm>

namespace drover {
namespace {

/// The end of the first `closer` at or after `from`, or else the end of the text.
std::size_t skip_past(std::string_view text, std::size_t from, std::string_view closer) {
  const std::size_t found = text.find(closer, from);
  return found != std::string_view::npos ? found + closer.size() : text.size();
}

/// The same, for a string in which a backslash escapes the next character.
std::size_t skip_escaped(std::string_view text, std::size_t from, std::string_view closer) {
  for (std::size_t at = from; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
    if (text.substr(at).starts_with(closer)) return at + closer.size();
  }
  return text.size();
}

std::size_t skip_toml(std::string_view text, std::size_t at) {
  const char first = text[at];
  if (first == '#') return skip_past(text, at, "\n");
  if (first != '"' && first != '\'') return at;
  const bool is_multiline = text.substr(at, 3) == std::string(3, first);
  const std::string_view quotes = text.substr(at, is_multiline ? 3 : 1);
  const std::size_t end = (first == '"' ? skip_escaped : skip_past)(text, at + quotes.size(), quotes);
  // A multiline string may end in quotes of its own.
  return is_multiline ? std::min(text.find_first_not_of(first, end), text.size()) : end;
}

/// For `[[ ... ]]`, `[=[ ... ]=]` and so on.
std::size_t skip_long_bracket(std::string_view text, std::size_t at) {
  if (!text.substr(at).starts_with('[')) return at;
  const std::size_t second = text.find_first_not_of('=', at + 1);
  if (second == std::string_view::npos || text[second] != '[') return at;
  return skip_past(text, second, std::string("]").append(second - at - 1, '=').append("]"));
}

std::size_t skip_lua(std::string_view text, std::size_t at) {
  if (text[at] == '"' || text[at] == '\'') return skip_escaped(text, at + 1, text.substr(at, 1));
  if (!text.substr(at).starts_with("--")) return skip_long_bracket(text, at);
  const std::size_t end = skip_long_bracket(text, at + 2);
  return end != at + 2 ? end : skip_past(text, at, "\n");
}

std::size_t skip_json(std::string_view text, std::size_t at) {
  if (text[at] == '"') return skip_escaped(text, at + 1, "\"");
  if (text.substr(at).starts_with("/*")) return skip_past(text, at + 2, "*/");
  return text.substr(at).starts_with("//") ? skip_past(text, at, "\n") : at;
}

/// Only an attribute's value counts as a string.
std::size_t skip_xml(std::string_view text, std::size_t at) {
  const bool opens_value = (text[at] == '"' || text[at] == '\'') && text.substr(0, at).ends_with('=');
  return opens_value ? skip_past(text, at + 1, text.substr(at, 1)) : at;
}

}  // namespace

std::size_t skip_string_or_comment(std::string_view text, std::size_t at, Syntax syntax) {
  switch (syntax) {
    case Syntax::kJson: return skip_json(text, at);
    case Syntax::kLua: return skip_lua(text, at);
    case Syntax::kToml: return skip_toml(text, at);
    case Syntax::kXml: return skip_xml(text, at);
    case Syntax::kPlain: break;
  }
  return at;
}

std::string with_plain_spaces(std::string text, Syntax syntax) {
  constexpr std::string_view kNoBreakSpace = "\xc2\xa0";
  if (text.find(kNoBreakSpace) == std::string::npos) return text;
  const std::string_view source = text;
  std::string plain;
  plain.reserve(source.size());
  for (std::size_t at = 0; at < source.size();) {
    const bool is_space = source.substr(at).starts_with(kNoBreakSpace);
    const std::size_t end =
        is_space ? at + kNoBreakSpace.size() : std::max(skip_string_or_comment(source, at, syntax), at + 1);
    plain += is_space ? " " : source.substr(at, end - at);
    at = end;
  }
  return plain;
}

}  // namespace drover
