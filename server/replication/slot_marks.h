// A set of a frame's slots that costs nothing to empty, for use while one thread encodes for one client.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace drover {

/// A slot is in the set if it holds the current stamp, so a new stamp empties the set.
class SlotMarks {
 public:
  /// An empty set, which is valid until this thread asks for another.
  static SlotMarks for_slots(std::size_t count) {
    thread_local std::vector<std::uint16_t> stamps;
    thread_local std::uint16_t stamp = 0;
    if (stamps.size() < count) stamps.resize(count);
    ++stamp;
    if (stamp == 0) {
      std::ranges::fill(stamps, 0);
      stamp = 1;
    }
    return {stamps, stamp};
  }

  void add(std::uint32_t slot) const { stamps_[slot] = stamp_; }
  [[nodiscard]] bool has(std::uint32_t slot) const { return stamps_[slot] == stamp_; }

 private:
  SlotMarks(std::span<std::uint16_t> stamps, std::uint16_t stamp) : stamps_(stamps), stamp_(stamp) {}

  std::span<std::uint16_t> stamps_;
  std::uint16_t stamp_;
};

}  // namespace drover
