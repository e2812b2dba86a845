// Carries commands from HTTP to the game, and the replies back.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "server/game/game_source.h"
#include "server/net/server.h"

namespace drover {

/// JSON is read and written on the queue's own thread, because megabytes of JSON would hold up the sockets or a tick.
class HttpCommandQueue {
 public:
  /// The most commands that may have arrived and not been answered.
  static constexpr std::size_t kMaxCommands = 64;

  HttpCommandQueue();

  /// Called on the sockets' thread. Returns a response only to refuse the command.
  std::optional<HttpResponse> take(HttpRequest request);
  /// Called on the tick thread. Hands the game the parsed commands, and the server the finished responses.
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
  std::atomic<std::size_t> unanswered_ = 0;
  /// The game may outlive the queue, so the game's callbacks hold only a weak pointer to this handle.
  std::shared_ptr<HttpCommandQueue*> handle_ = std::make_shared<HttpCommandQueue*>(this);
  std::jthread thread_;
};

}  // namespace drover
