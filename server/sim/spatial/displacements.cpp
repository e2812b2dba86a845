#include "server/sim/spatial/displacements.h"

#include "server/sim/core/lanes.h"

namespace drover {

Displacements find_displacements(Positions from, Positions to, float limit, const Execution& execution) {
  constexpr Row kBlock = 64;
  const auto moved = [=](std::size_t row) {
    return greater(std::abs(to.x[row] - from.x[row]), std::abs(to.y[row] - from.y[row]));
  };
  const std::size_t count = std::min(from.x.size(), to.x.size());
  std::vector<Displacements> by_range(Execution::ranges_in(count));
  execution.for_each_range(count, [&](Row begin, Row end) {
    Displacements found;
    for (Row first = begin; first < end; first += kBlock) {
      const Row size = std::min(kBlock, end - first);
      float most = greatest_in_lanes(size, [=](std::size_t i) { return moved(first + i); });
      if (most > limit) {
        most = 0;
        for (Row row = first; row < first + size; ++row) {
          if (moved(row) > limit) {
            found.outliers.push_back(row);
          } else {
            most = greater(most, moved(row));
          }
        }
      }
      found.usual = greater(found.usual, most);
    }
    by_range[begin / Execution::kRange] = std::move(found);
  });

  Displacements all;
  for (const Displacements& some : by_range) {
    all.usual = greater(all.usual, some.usual);
    all.outliers.insert(all.outliers.end(), some.outliers.begin(), some.outliers.end());
  }
  return all;
}

}  // namespace drover
