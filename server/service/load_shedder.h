// Decides how fast clients are admitted, and whether snapshots are shed. It has no clock.
#pragma once

#include <optional>

#include "common/wire/protocol.h"

namespace drover {

/// A figure for each of the server's three threads that can run out of time.
template <typename Figure>
struct ByThread {
  Figure world{};
  Figure replication{};
  Figure sockets{};
};

/// A thread's *load* is the share of the time in which it has had work to do, running or waiting for a core. It is
/// measured in windows of about 100 ms. Each thread has a ceiling, below the load at which it would fall behind.
///
/// - Admission. Clients are assumed to cost what those already in do. After each window, the server may grow by half of
///   what the busiest thread has room for, and at most double. So a batch is measured before the next can overshoot.
/// - Overload is a smoothed load above a ceiling. Nobody is admitted, and so those who are in keep their game.
/// - Shedding. If the world or the sockets are all but always busy, and clients take a real share of the time, only one
///   frame in 2 or 4 is made. A busy replication thread needs no such help, since it skips frames by itself.
class LoadShedder {
 public:
  struct Sample {
    Time now;
    ByThread<Duration> busy;  ///< Since the server started.
    std::size_t clients = 0;
  };

  /// How many clients may join before anything is known of their cost.
  static constexpr std::size_t kFirstBatch = 64;

  explicit LoadShedder(const Sample& first) : last_(first) {}

  /// When the current window ends. A window holds a whole number of frames, so that each holds as much work.
  [[nodiscard]] Time window_end(std::int64_t snapshot_rate) const;
  /// Ends the window.
  void record(const Sample& sample);

  /// How many clients may be admitted in the window that has just begun.
  [[nodiscard]] std::size_t allowance() const { return allowance_; }
  [[nodiscard]] bool is_overloaded() const { return overloaded_; }
  /// One frame in this many is made.
  [[nodiscard]] unsigned stride() const { return stride_; }
  /// Smoothed over a few windows.
  [[nodiscard]] const ByThread<double>& load() const { return load_; }

 private:
  void adjust_stride(const ByThread<double>& window);

  Sample last_;
  ByThread<double> load_;
  std::size_t allowance_ = kFirstBatch;
  bool overloaded_ = false;
  unsigned stride_ = 1;
  unsigned windows_at_stride_ = 0;
};

}  // namespace drover
