// The scenarios that an admin can load by name, listed without making the tick wait for a disk.
#pragma once

#include <future>

#include "server/scenario/scenario.h"

namespace drover {

class Catalog {
 public:
  explicit Catalog(std::string folder) : folder_(std::move(folder)), names_(scenarios_within(folder_)) {}

  /// As of a moment ago, or if the disk is slow, of the last call.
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
