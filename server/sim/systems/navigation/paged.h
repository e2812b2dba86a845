// A value for each node of a grid, with memory only for the parts that have been written.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "server/sim/systems/navigation/nav_grid.h"

namespace drover {

/// Paging makes the cost of a search proportional to the area that it explores, however large the grid.
template <typename Value>
class Paged {
 public:
  /// Forgets all values, which then read as zero. The memory is kept for reuse.
  void reset(std::size_t nodes) {
    for (const std::size_t index : used_) spare_.push_back(std::move(pages_[index]));
    used_.clear();
    pages_.resize(nodes / kPageSize + 1);
  }

  [[nodiscard]] Value get(Node node) const {
    const std::size_t index = node / kPageSize;
    return index < pages_.size() && pages_[index] ? (*pages_[index])[node % kPageSize] : Value{};
  }

  Value& operator[](Node node) {
    std::unique_ptr<Page>& page = pages_[node / kPageSize];
    if (!page) [[unlikely]] {
      if (spare_.empty()) spare_.push_back(std::make_unique<Page>());
      page = std::move(spare_.back());
      spare_.pop_back();
      page->fill({});
      used_.push_back(node / kPageSize);
    }
    return (*page)[node % kPageSize];
  }

  [[nodiscard]] std::size_t bytes() const { return used_.size() * sizeof(Page) + pages_.size() * sizeof(void*); }
  void free_spare() { spare_.clear(); }

 private:
  static constexpr std::size_t kPageSize = 512;
  using Page = std::array<Value, kPageSize>;

  std::vector<std::unique_ptr<Page>> pages_;
  std::vector<std::size_t> used_;
  std::vector<std::unique_ptr<Page>> spare_;
};

}  // namespace drover
