#include "common/wire/compact_entry.h"

namespace drover::compact {
namespace {

/// Whichever of `current` and its two neighbours gives the shortest codes. `widths[w]` counts the numbers of w bits.
unsigned best_order(std::span<const std::uint32_t> widths, unsigned current) {
  const auto cost = [&](unsigned order) {
    double bits = 0;
    for (unsigned width = 0; width < widths.size(); ++width) {
      // Adding the code's offset, 2^order, may carry and lengthen the code by two bits. The chance of a carry halves
      // with each further bit of width.
      const double length =
          width <= order ? order + 1 : 2 * width - order - 1 + 2 / static_cast<double>(1ULL << (width - order - 1));
      bits += widths[width] * length;
    }
    return bits;
  };
  unsigned best = current;
  for (const unsigned order : {current - 1, current + 1}) {
    if (order < 1U << kOrderBits && cost(order) < cost(best)) best = order;
  }
  return best;
}

}  // namespace

Header DeltaMaker::tuned() const {
  Header header = header_;
  header.velocity_order = best_order(velocity_widths_, header.velocity_order);
  header.position_order = best_order(position_widths_, header.position_order);
  return header;
}

}  // namespace drover::compact
