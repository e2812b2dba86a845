// How long each of the server's systems has lately taken, from the totals that it reports.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "drover/v1/reply.pb.h"

namespace drover {

class TickTimes {
 public:
  static constexpr std::size_t kSamples = 120;

  /// Adds a sample from the change in the totals. If no tick has run since the last totals, adds nothing.
  void add(const v1::Timings& totals) {
    std::vector<std::string> names;
    for (const v1::SystemTime& system : totals.systems()) names.push_back(system.name());
    if (names != names_ || totals.ticks() < last_.ticks()) {
      names_ = std::move(names);
      samples_.clear();
    } else if (totals.ticks() > last_.ticks()) {
      if (samples_.size() == kSamples) samples_.pop_front();
      std::vector<float>& sample = samples_.emplace_back();
      const auto ticks = static_cast<double>(totals.ticks() - last_.ticks());
      for (int i = 0; i < totals.systems_size(); ++i)
        sample.push_back(static_cast<float>(1000 * (totals.systems(i).seconds() - last_.systems(i).seconds()) / ticks));
    }
    last_ = totals;
  }

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  /// Oldest first. Each sample has every system's milliseconds a tick, in the order of `names()`.
  [[nodiscard]] const std::deque<std::vector<float>>& samples() const { return samples_; }

 private:
  v1::Timings last_;
  std::vector<std::string> names_;
  std::deque<std::vector<float>> samples_;
};

}  // namespace drover
