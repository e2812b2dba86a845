// The scenarios that an admin can load by name, listed without making the tick wait for a disk.
#pragma once

#include <future>

#include "server/scenario/scenario.h"

namespace drover {

class ScenarioCatalog {
 public:
  explicit ScenarioCatalog(std::string folder) : folder_(std::move(folder)), names_(scenarios_within(folder_)) {}

  /// Lists the folder on another thread. If that takes over a millisecond, returns the previous list.
  const std::vector<std::string>& names() {
    if (!listing_.valid())
      listing_ = std::async(std::launch::async, [folder = folder_] { return scenarios_within(folder); });
    if (listing_.wait_for(std::chrono::milliseconds(1)) == std::future_status::ready) names_ = listing_.get();
    return names_;
  }

 private:
  std::string folder_;
  std::vector<std::string> names_;
  std::future<std::vector<std::string>> listing_;
};

}  // namespace drover
