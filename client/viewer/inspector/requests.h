// An admin's commands on their way to the server, and who waits for each reply.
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

  void send(Request request) { waiting_.push_back({.request = std::move(request)}); }
  /// For a poll or a dragged slider. A topic has one request out at a time and at least `gap` between two, and of
  /// those that wait only the last is sent. So a slow server is never buried, and always hears the final word.
  void send_latest(const std::string& topic, Duration gap, Request request);

  /// `transmit` returns the id that the reply will have.
  void flush(Time now, const std::function<std::uint32_t(v1::Command)>& transmit);
  void on_reply(const v1::Reply& reply);
  /// The connection has gone, and no reply will come.
  void clear();

  /// Whether a request is waiting or unanswered whose topic starts so.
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
  std::map<std::string, Time> resting_;  ///< Topics, and when their gaps end.
};

}  // namespace drover
