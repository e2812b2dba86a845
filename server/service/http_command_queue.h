// Carries commands from HTTP to the show, and the replies back.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "server/game/game_source.h"
#include "server/net/server.h"

namespace drover {

/// JSON is read and written on a thread of the desk's own, as megabytes of it would hold up sockets or a tick.
class HttpCommandQueue {
 public:
  /// Between arriving and being answered.
  static constexpr std::size_t kMaxCommands = 64;

  HttpCommandQueue();

  /// On the sockets' thread. It answers at once only to refuse.
  std::optional<HttpResponse> take(HttpRequest request);
  /// On the tick thread: hands the show what has been read, and the server what has been written.
  void exchange(GameSource& game, Server& server);

  /// A Reply that has only this error.
  static HttpResponse refusal(unsigned status, const std::string& error);

 private:
  void enqueue(std::function<void()> job);
  void work(const std::stop_token& stop);
  void read(const HttpRequest& request);
  void finish(ConnectionId connection, HttpResponse response);

  std::mutex mutex_;
  std::condition_variable_any has_jobs_;
  std::deque<std::function<void()>> jobs_;
  std::vector<std::pair<ConnectionId, v1::Command>> commands_;
  std::vector<std::pair<ConnectionId, HttpResponse>> responses_;
  std::atomic<std::size_t> under_way_ = 0;
  /// The show may outlive the desk, and so reaches it only through this.
  std::shared_ptr<HttpCommandQueue*> handle_ = std::make_shared<HttpCommandQueue*>(this);
  std::jthread thread_;
};

}  // namespace drover
