#include "server/service/http_command_queue.h"

#include "server/net/json_form.h"

namespace drover {
namespace {

HttpResponse as_response(unsigned status, const v1::Reply& reply) {
  return {status, write_json(reply, Zeros::kOmitted) + "\n", "application/json"};
}

}  // namespace

HttpCommandQueue::HttpCommandQueue() : thread_([this](const std::stop_token& stop) { work(stop); }) {}

HttpResponse HttpCommandQueue::refusal(unsigned status, const std::string& error) {
  v1::Reply reply;
  reply.set_error(error);
  return as_response(status, reply);
}

std::optional<HttpResponse> HttpCommandQueue::take(HttpRequest request) {
  if (unanswered_ >= kMaxCommands)
    return refusal(429, "past the limit of " + std::to_string(kMaxCommands) + " commands that await their replies");
  ++unanswered_;
  enqueue([this, request = std::move(request)] { read(request); });
  return std::nullopt;
}

void HttpCommandQueue::read(const HttpRequest& request) {
  v1::Command command;
  if (const std::optional<std::string> fault = read_json(request.body, command))
    return finish(request.connection, refusal(400, *fault));
  const std::scoped_lock lock(mutex_);
  commands_.emplace_back(request.connection, std::move(command));
}

void HttpCommandQueue::finish(ConnectionId connection, HttpResponse response) {
  const std::scoped_lock lock(mutex_);
  responses_.emplace_back(connection, std::move(response));
}

void HttpCommandQueue::exchange(GameSource& game, Server& server) {
  std::unique_lock lock(mutex_);
  auto commands = std::exchange(commands_, {});
  auto responses = std::exchange(responses_, {});
  lock.unlock();

  unanswered_ -= responses.size();
  for (auto& [connection, response] : responses) server.respond(connection, std::move(response));
  for (auto& waiting : commands) {
    game.submit(std::move(waiting.second), [weak = std::weak_ptr(handle_), to = waiting.first](v1::Reply reply) {
      const std::shared_ptr<HttpCommandQueue*> handle = weak.lock();
      if (!handle) return;
      (*handle)->enqueue([commands = *handle, to, reply = std::move(reply)] {
        commands->finish(to, as_response(reply.error().empty() ? 200 : 400, reply));
      });
    });
  }
}

void HttpCommandQueue::enqueue(std::function<void()> job) {
  const std::scoped_lock lock(mutex_);
  jobs_.push_back(std::move(job));
  has_jobs_.notify_one();
}

void HttpCommandQueue::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (true) {
    has_jobs_.wait(lock, stop, [this] { return !jobs_.empty(); });
    if (stop.stop_requested()) return;
    const std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    job();
    lock.lock();
  }
}

}  // namespace drover
