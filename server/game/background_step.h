// One step of a command that is too dear for the tick thread.
#pragma once

#include <future>
#include <optional>

#include "common/jobs/worker.h"
#include "common/wire/protocol.h"
#include "drover/v1/reply.pb.h"

namespace drover {

class BackgroundStep {
 public:
  /// Goes on with the command on the tick thread. It returns the reply, unless it starts another step.
  using Continuation = std::function<std::optional<v1::Reply>()>;

  explicit BackgroundStep(Worker& worker) : worker_(worker) {}

  /// `work` runs on the worker, so it may use only what it has captured. Both functions are destroyed there too.
  void start(std::function<void()> work, Continuation then) {
    const auto task = std::make_shared<std::packaged_task<void()>>(std::move(work));
    done_ = task->get_future();
    parts_ = std::make_shared<Parts>(Parts{task, std::move(then)});
    worker_.post([task] { (*task)(); });
  }

  [[nodiscard]] bool is_started() const { return done_.valid(); }
  /// Returns whether the work has ended.
  [[nodiscard]] bool wait_until(Time deadline) const { return done_.wait_until(deadline) == std::future_status::ready; }

  /// Calls the continuation, or throws what the work threw.
  std::optional<v1::Reply> finish() {
    std::shared_ptr<Parts> parts = std::move(parts_);
    done_.get();
    std::optional<v1::Reply> reply = parts->then();
    worker_.dispose(std::move(parts));
    return reply;
  }

 private:
  struct Parts {
    std::shared_ptr<std::packaged_task<void()>> task;
    Continuation then;
  };

  Worker& worker_;
  std::future<void> done_;
  std::shared_ptr<Parts> parts_;
};

}  // namespace drover
