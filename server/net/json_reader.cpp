#include "server/net/json_reader.h"

#include <google/protobuf/util/json_util.h>

#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parse.hpp>

namespace drover {
namespace {

/// A level of JSON can be three of protobuf, whose own parser stops at 100 and does not say why.
constexpr std::size_t kMaxDepth = 24;
constexpr std::size_t kMaxErrorBytes = 300;

/// Protobuf's parser is lax about syntax and would follow arrays down until the stack ran out.
std::optional<std::string> find_bad_syntax(std::string_view text) {
  boost::json::monotonic_resource memory;
  boost::json::parse_options options;
  options.max_depth = kMaxDepth;
  boost::system::error_code error;
  const boost::json::value value = boost::json::parse(text, error, &memory, options);
  if (error == boost::json::error::too_deep)
    return "the JSON is nested past the limit of " + std::to_string(kMaxDepth) + " levels";
  if (error) return "not valid JSON: " + error.message();
  if (!value.is_object()) return "the JSON must be an object";
  return std::nullopt;
}

/// The parser's messages quote the input, and may cut it in the middle of a character.
std::string printable(std::string_view message) {
  std::string line(message.substr(0, kMaxErrorBytes));
  std::ranges::replace_if(line, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
  return line;
}

}  // namespace

std::optional<std::string> read_json(std::string_view text, google::protobuf::Message& message) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  if (std::optional<std::string> fault = find_bad_syntax(text)) return fault;
  const auto status = google::protobuf::util::JsonStringToMessage({text.data(), text.size()}, &message);
  if (status.ok()) return std::nullopt;
  std::string_view why(status.message().data(), status.message().size());
  if (why.starts_with(": ")) why.remove_prefix(2);
  return printable(why);
}

}  // namespace drover
