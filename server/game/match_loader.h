// Makes matches off the tick thread, one at a time and in the order asked.
#pragma once

#include <deque>
#include <future>

#include "common/jobs/priority.h"
#include "server/match/match.h"

namespace drover {

class MatchLoader {
 public:
  using Source = std::function<Scenario()>;
  /// Receives the match, or null and the reason that the load failed.
  using Done = std::function<void(std::unique_ptr<Match>, const std::string& error)>;

  explicit MatchLoader(Execution execution) : execution_(std::move(execution)) {}

  /// `source` runs on another thread.
  void load(Source source, Done done) { pending_.push_back({std::move(source), std::move(done)}); }
  [[nodiscard]] std::size_t pending_loads() const { return pending_.size(); }

  /// Calls `done` for a load that has ended, and starts the next. It never waits.
  void poll() {
    if (result_.valid() && result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
      const Done done = std::move(pending_.front().done);
      pending_.pop_front();
      Result result = result_.get();
      done(std::move(result.match), result.error);
    }
    if (!result_.valid() && !pending_.empty())
      result_ = std::async(std::launch::async, make_match, std::move(pending_.front().source), execution_);
  }

 private:
  struct Request {
    Source source;
    Done done;
  };

  struct Result {
    std::unique_ptr<Match> match;
    std::string error;
  };

  static Result make_match(const Source& source, const Execution& execution) {
    set_thread_role("loader", Priority::kBackground);
    try {
      return {std::make_unique<Match>(source(), execution)};
    } catch (const std::exception& error) {
      return {nullptr, error.what()};
    }
  }

  Execution execution_;
  std::deque<Request> pending_;
  std::future<Result> result_;
};

}  // namespace drover
