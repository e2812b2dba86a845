#include "server/service/shutdown.h"

#include <unistd.h>

#include <csignal>
#include <system_error>

namespace drover {
namespace {

std::atomic<Shutdown*> active_shutdown = nullptr;

}  // namespace

Shutdown::Shutdown(Duration grace, Duration time_to_finish) : grace_(grace), time_to_finish_(time_to_finish) {
  if (timer_create(CLOCK_MONOTONIC, nullptr, &timer_) != 0)  // which raises SIGALRM
    throw std::system_error(errno, std::generic_category(), "cannot make a timer");
  active_shutdown = this;
  struct sigaction action{};
  action.sa_handler = [](int signal) {
    if (Shutdown* shutdown = active_shutdown) shutdown->on_signal(signal);
  };
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGALRM}) sigaction(signal, &action, nullptr);
  // A reader of the log that goes away must not take the game with it.
  action.sa_handler = SIG_IGN;
  sigaction(SIGPIPE, &action, nullptr);
  sigaction(SIGXFSZ, &action, nullptr);  // nor must a file that reaches the size limit; its write then fails
}

Shutdown::~Shutdown() {
  active_shutdown = nullptr;
  timer_delete(timer_);
}

void Shutdown::set_has_clients(bool has_clients) {
  has_clients_ = has_clients;
  if (!has_clients && draining_) stop_ = true;
}

void Shutdown::start_grace_timer() const {
  const itimerspec when{.it_value = {.tv_sec = grace_ / std::chrono::seconds(1),
                                     .tv_nsec = grace_ % std::chrono::seconds(1) / std::chrono::nanoseconds(1)}};
  timer_settime(timer_, 0, &when, nullptr);
}

void Shutdown::on_signal(int signal) {
  if (signal == SIGTERM && has_clients_ && grace_ > Duration::zero()) {
    const bool was_draining = draining_.exchange(true);
    if (!was_draining) return start_grace_timer();
  }
  stop_ = true;
  // The same signal again exits at once. This calls _exit, because a container's first process ignores a signal's
  // default action.
  if (stopped_by_.exchange(signal) != signal) {
    stopped_at_ = Clock::now();
  } else if (Clock::now() >= stopped_at_.load() + time_to_finish_) {
    _exit(128 + signal);
  }
}

}  // namespace drover
