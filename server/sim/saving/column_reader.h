// Reads the columns of a saved world, which may have come from any file, and so checks all that it reads.
#pragma once

#include <cmath>
#include <limits>

#include "common/data/error.h"
#include "server/sim/saving/saved_world.h"

namespace drover {

inline void require_sound(bool holds, const std::string& what) {
  if (!holds) throw DefinitionError("the saved world", "is damaged in its " + what);
}

/// Converts the ticks of a saved world to those of the world that restores it, whose rate may differ.
struct TickScale {
  std::uint64_t saved_rate = 1;
  std::uint64_t rate = 1;

  [[nodiscard]] std::uint64_t operator()(std::uint64_t ticks) const {
    constexpr std::uint64_t kMaxTick = std::uint64_t{1} << 48U;
    require_sound(ticks < kMaxTick, "ticks");
    return ticks * rate / saved_rate;
  }
};

class ColumnReader {
 public:
  /// A column that the saved world lacks has no entries.
  ColumnReader(const SavedWorld& saved, const char* name, TickScale scale) : name_(name), scale_(scale) {
    const auto found = std::ranges::find(saved.columns, name_, &SavedWorld::Column::name);
    if (found == saved.columns.end() || saved.agents.empty()) return;
    numbers_ = found->numbers;
    wholes_ = found->wholes;
    width_ = (numbers_.size() + wholes_.size()) / saved.agents.size();
  }

  [[nodiscard]] bool exists() const { return width_ > 0; }

  /// Moves to the entries of the agent with this index among the saved ones.
  void seek(std::size_t agent) {
    next_ = agent * width_;
    end_ = next_ + width_;
  }

  /// Reads the agent's next entry, or leaves `member` as it is if the agent has no more.
  void read_next(auto& member) {
    if (next_ < end_) read(member);
  }

  template <typename Member>
  Member first_of(std::size_t agent) {
    Member member{};
    seek(agent);
    read_next(member);
    return member;
  }

 private:
  template <typename Entry>
  Entry take(std::span<const Entry> entries) {
    if (next_ >= entries.size()) require_sound(false, "column " + name_);
    return entries[next_++];
  }

  void read(float& number) {
    number = take(numbers_);
    if (!std::isfinite(number)) require_sound(false, "column " + name_);
  }

  void read(Vec2& point) {
    read(point.x);
    read(point.y);
  }

  void read(std::optional<Vec2>& point) {
    point = Vec2{take(numbers_), take(numbers_)};
    if (!std::isfinite(point->x + point->y)) point.reset();
  }

  void read(std::optional<std::uint32_t>& index) {
    const auto from_one = static_cast<std::uint32_t>(take(wholes_));
    index = from_one != 0 ? std::optional(from_one - 1) : std::nullopt;
  }

  /// Every member of 64 bits is a tick.
  void read(std::uint64_t& tick) { tick = scale_(take(wholes_)); }

  template <typename Whole>
    requires std::is_integral_v<Whole> || std::is_enum_v<Whole>
  void read(Whole& whole) {
    whole = static_cast<Whole>(take(wholes_));
  }

  std::string name_;
  TickScale scale_;
  std::span<const float> numbers_;
  std::span<const std::uint64_t> wholes_;
  std::size_t width_ = 0;
  std::size_t next_ = 0;
  std::size_t end_ = 0;
};

}  // namespace drover
