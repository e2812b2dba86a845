#include "server/service/agones.h"

#include <fmt/format.h>

#include <boost/json/parse.hpp>
#include <charconv>
#include <condition_variable>

#include "common/program/exit_status.h"
#include "common/program/http_get.h"

namespace drover {
namespace {

namespace json = boost::json;
using enum LogLevel;

/// Well inside the five seconds that Agones allows by default between health pings.
constexpr Duration kInterval = std::chrono::milliseconds(500);

/// Null if there is nothing at the pointer: the sidecar leaves out fields that are empty.
json::value find(const json::value& value, std::string_view pointer) {
  boost::system::error_code error;
  const json::value* found = value.find_pointer(pointer, error);
  return found != nullptr ? *found : json::value();
}

/// Agones splits a TCPUDP port into NAME-tcp and NAME-udp. 0 if there is no such port.
std::uint16_t udp_port_among(const json::value& ports) {
  if (!ports.is_array()) return 0;
  for (const json::value& entry : ports.get_array()) {
    const json::value name = find(entry, "/name");
    boost::system::error_code error;
    if (ports.get_array().size() == 1 || (name.is_string() && name.get_string().ends_with("-udp")))
      return find(entry, "/port").to_number<std::uint16_t>(error);
  }
  return 0;
}

}  // namespace

std::uint16_t find_agones_sidecar() {
  const char* variable = std::getenv("AGONES_SDK_HTTP_PORT");  // NOLINT(concurrency-mt-unsafe): nothing sets variables
  const std::string_view text = variable != nullptr ? variable : "";
  std::uint16_t port = 0;
  const char* end = std::from_chars(text.begin(), text.end(), port).ptr;
  if (text.empty() || (port != 0 && end == text.end())) return port;
  throw UsageError(fmt::format(R"(AGONES_SDK_HTTP_PORT must be a port from 1 to 65535, not "{}")", text));
}

Agones::Agones(const AgonesOptions& options, const Status& status, Log& log)
    : options_(options), status_(status), log_(log), thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Agones::run(const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any sleeper;
  while (true) {
    sleeper.wait_for(lock, stop, kInterval, [] { return false; });  // a sleep that a stop request cuts short
    if (stop.stop_requested()) return;
    report(Clock::now());
  }
}

void Agones::report(Time now) {
  if (!status_.is_healthy(now)) return;
  if (!call("POST", "/health")) return;
  if (shut_down_) return;
  if (!fetch_game_server()) return;
  if (!ready_) {
    // A call to /ready would put a server that is already allocated back on offer.
    ready_ = allocated_;
    if (!allocated_) ready_ = call("POST", "/ready").has_value();
    if (ready_) log_.write(kInfo, "Agones knows that this server is ready");
  }
  const ReplicationStatus clients = status_.totals().clients.replication;
  report_players(clients.players + clients.away);
  retire_if_unused(clients, now);
}

bool Agones::fetch_game_server() {
  const std::optional<std::string> body = call("GET", "/gameserver", "");
  if (!body) return false;
  boost::system::error_code error;
  const json::value game_server = json::parse(*body, error);
  allocated_ = find(game_server, "/status/state") == "Allocated";
  if (const std::uint16_t port = udp_port_among(find(game_server, "/status/ports"))) public_udp_port_ = port;
  return true;
}

void Agones::report_players(std::size_t players) {
  if (reported_players_ == players) return;
  if (call("PATCH", "/v1beta1/counters/players", fmt::format(R"({{"count":"{}"}})", players)))
    reported_players_ = players;
}

void Agones::retire_if_unused(const ReplicationStatus& clients, Time now) {
  // The count of joins catches a player who came and went between two reports.
  const bool in_use = clients.joins != joins_ || clients.players + clients.away > 0;
  joins_ = clients.joins;
  if (!retired_) {
    if (!allocated_) return retire_at_.reset();
    if (in_use || !retire_at_) retire_at_ = now + (in_use ? options_.linger : options_.wait);
    if (in_use || now < *retire_at_) return;
    retired_ = true;
  }
  shut_down_ = call("POST", "/shutdown").has_value();
  if (!shut_down_) return;
  log_.write(kInfo, fmt::format("{}, so Agones has been asked to shut this server down; waiting for SIGTERM",
                                joins_ > 0 ? "everyone has left" : "nobody came"));
}

std::optional<std::string> Agones::call(const std::string& method, const std::string& path, const std::string& json) {
  HttpReply reply = http_call({.port = options_.sidecar_port,
                               .method = method,
                               .path = path,
                               .json = json,
                               .timeout = std::chrono::seconds(2)});
  if (reply.status == 200) {
    failing_.erase(path);
    return std::move(reply.body);
  }
  if (failing_.insert(path).second) {
    const std::string status = reply.status != 0 ? fmt::format("{} ", reply.status) : "";
    log_.write(kWarning, fmt::format("{} {} to the Agones sidecar failed, and will be tried until it succeeds: {}{}",
                                     method, path, status, reply.body));
  }
  return std::nullopt;
}

}  // namespace drover
