// Queues an admin's commands for the server, and calls each command's handler when its reply comes.
#pragma once

#include <deque>
#include <functional>
#include <map>

#include "client/viewer/notices.h"
#include "common/wire/protocol.h"
#include "drover/v1/command.pb.h"
#include "drover/v1/reply.pb.h"

namespace drover {

class Requests {
 public:
  struct Request {
    v1::Command command;
    std::function<void(const v1::Reply&)> on_done;
    /// By default a refusal becomes a notice.
    std::function<void(const v1::Reply&)> on_refused;
  };

  explicit Requests(Notices& notices) : notices_(notices) {}

  /// Requests with the same `topic` are sent one after another, each when the one before has been answered.
  void send(Request request, std::string topic = {}) { waiting_.push_back({std::move(request), std::move(topic)}); }
  /// For a poll or a dragged slider. Each topic has at most one request unanswered, and at least `gap` between
  /// requests. A new request replaces any of its topic that is still waiting. So a slow server is never flooded, and
  /// always gets the final value.
  void send_latest(const std::string& topic, Duration gap, Request request);

  /// `transmit` returns the id that the reply will have.
  void flush(Time now, const std::function<std::uint32_t(v1::Command)>& transmit);
  void on_reply(const v1::Reply& reply);
  /// Drops every request. Call this when the connection is lost, since no reply will come.
  void clear();

  /// Whether any waiting or unanswered request has a topic that starts with `prefix`.
  [[nodiscard]] bool is_busy(std::string_view prefix) const;

 private:
  struct Entry {
    Request request;
    std::string topic;
    Duration gap{};
  };

  Notices& notices_;
  std::deque<Entry> waiting_;
  std::map<std::uint32_t, Entry> unanswered_;
  std::map<std::string, Time> next_send_;  ///< For each topic, the earliest time for its next request.
};

}  // namespace drover
