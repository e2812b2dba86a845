#include "server/net/http_head.h"

#include <array>
#include <ctime>

namespace drover {
namespace {

/// A target may also be a whole URL (RFC 9112, section 3.2.2).
std::string path_of(boost::beast::string_view target) {
  target = target.substr(0, target.find('?'));
  const std::size_t mark = target.find("://");
  const boost::beast::string_view scheme = target.substr(0, mark);
  const bool is_url = mark != boost::beast::string_view::npos &&
                      std::ranges::any_of(std::array{"http", "https", "ws", "wss"},
                                          [&](const char* known) { return boost::beast::iequals(scheme, known); });
  if (!is_url) return std::string(target);
  const std::size_t slash = target.find('/', mark + 3);
  return slash != boost::beast::string_view::npos ? std::string(target.substr(slash)) : "/";
}

}  // namespace

HttpRequest head_of(const Request& request, ConnectionId connection) {
  constexpr boost::beast::string_view kScheme = "Bearer ";
  const boost::beast::string_view credentials = request[boost::beast::http::field::authorization];
  const bool is_bearer = boost::beast::iequals(credentials.substr(0, kScheme.size()), kScheme);
  std::string bearer(is_bearer ? credentials.substr(kScheme.size()) : "");
  bearer.erase(0, bearer.find_first_not_of(' '));
  return {.method = std::string(request.method_string()),
          .path = path_of(request.target()),
          .bearer = std::move(bearer),
          .connection = connection};
}

std::string list_header(const Request& request, std::string_view name) {
  std::string list;
  const auto [first, last] = request.equal_range({name.data(), name.size()});
  for (auto line = first; line != last; ++line) list.append(list.empty() ? "" : ",").append(line->value());
  return list;
}

void set_common_headers(boost::beast::http::fields& response) {
  const std::time_t now = std::time(nullptr);
  std::tm utc{};
  gmtime_r(&now, &utc);
  std::array<char, 32> date{};
  const std::size_t size = std::strftime(date.data(), date.size(), "%a, %d %b %Y %H:%M:%S GMT", &utc);
  response.set(boost::beast::http::field::date, {date.data(), size});
  response.set(boost::beast::http::field::server, "drover");
}

}  // namespace drover
