#include "server/service/shutdown.h"

#include <unistd.h>

#include <csignal>
#include <system_error>

namespace drover {
namespace {

std::atomic<Shutdown*> listener = nullptr;

}  // namespace

Shutdown::Shutdown(Duration grace) : grace_(grace) {
  if (timer_create(CLOCK_MONOTONIC, nullptr, &timer_) != 0)  // which raises SIGALRM
    throw std::system_error(errno, std::generic_category(), "cannot make a timer");
  listener = this;
  struct sigaction action{};
  action.sa_handler = [](int signal) {
    if (Shutdown* shutdown = listener) shutdown->on_signal(signal);
  };
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGALRM}) sigaction(signal, &action, nullptr);
  // A reader of the log that goes away must not take the game with it.
  action.sa_handler = SIG_IGN;
  sigaction(SIGPIPE, &action, nullptr);
}

Shutdown::~Shutdown() {
  listener = nullptr;
  timer_delete(timer_);
}

void Shutdown::set_occupied(bool occupied) {
  occupied_ = occupied;
  if (!occupied && draining_) stop_ = true;
}

void Shutdown::on_signal(int signal) {
  if (signal == SIGTERM && occupied_ && grace_ > Duration::zero() && !draining_.exchange(true)) {
    const itimerspec when{.it_value = {.tv_sec = grace_ / std::chrono::seconds(1),
                                       .tv_nsec = grace_ % std::chrono::seconds(1) / std::chrono::nanoseconds(1)}};
    timer_settime(timer_, 0, &when, nullptr);
    return;
  }
  stop_ = true;
  // Stopping is taking too long for someone. A container's first process has no default action to fall back on.
  if (stopped_by_.exchange(signal) == signal) _exit(128 + signal);
}

}  // namespace drover
