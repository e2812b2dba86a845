// What a script keeps through a checkpoint or a reload. Its functions and its local variables are not among that.
#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace drover {

struct SavedScript {
  using RandomState = std::array<std::uint64_t, 4>;

  std::string table = "{}";  ///< `drover.saved`, in the JSON of plain_data.h.
  RandomState random{};      ///< Of `math.random`.
  std::uint64_t draws = 0;   ///< Of the random places that queries have tried.

  friend bool operator==(const SavedScript&, const SavedScript&) = default;
};

}  // namespace drover
