#include "common/wire/compact_reader.h"

namespace drover::compact {
namespace {

std::int32_t wrapping_sum(std::int32_t place, std::uint32_t travel, std::int32_t miss) {
  return static_cast<std::int32_t>(static_cast<std::uint32_t>(place) + travel + static_cast<std::uint32_t>(miss));
}

/// Each `read_` function returns false to stop, with `result_` saying why.
class PartReader {
 public:
  PartReader(std::string_view bytes, Origin origin, const Baselines& baselines, std::size_t kinds,
             std::vector<SeatUpdate>& updates)
      : bits_(bytes), origin_(origin), baselines_(baselines), kinds_(kinds), updates_(updates) {}

  ReadResult read() {
    updates_.clear();
    header_.velocity_order = bits_.read(kOrderBits);
    header_.position_order = bits_.read(kOrderBits);
    header_.id_bits = bits_.read(kWidthBits) + 1;
    header_.offset_bits = bits_.read(kWidthBits) + 1;
    while (read_entry()) {
    }
    return bits_.failed() ? ReadResult::kMalformed : result_;
  }

 private:
  bool read_entry() {
    if (bits_.read(1) == 1) return read_delta(false);
    if (bits_.read(1) == 1) return read_still();
    switch (static_cast<Op>(bits_.read(kOpBits))) {
      case Op::kEnd:
        if (bits_.read(kChecksumBits) == checksum_ % (1U << kChecksumBits)) result_ = ReadResult::kOk;
        return false;
      case Op::kSkip: seat_ += bits_.golomb(kSkipOrder) + 1; return seat_ < kMostSeats;
      case Op::kAge: baseline_ = baselines_.at(bits_.read(kAgeBits)); return true;
      case Op::kChanged: return read_delta(true);
      case Op::kFresh: return read_fresh();
      case Op::kLeft: return add({}, false);
      case Op::kDied: return add({}, true);
    }
    return false;
  }

  bool add(const AgentState& agent, bool died = false) {
    if (seat_ >= kMostSeats) return false;
    updates_.push_back({agent, seat_++, died});
    checksum_ += checksum_of(agent);
    return true;
  }

  bool has_baseline() {
    if (baseline_.forgotten) result_ = ReadResult::kTooLate;
    return seat_ < baseline_.seats.size() && baseline_.seats[seat_].id != 0;
  }

  bool read_still() {
    for (std::uint32_t count = bits_.golomb(0) + 1; count > 0; --count) {
      if (!has_baseline() || !add(baseline_.seats[seat_])) return false;
    }
    return true;
  }

  void read_extras(AgentState& agent) {
    agent.heading =
        bits_.read(1) == 1 ? static_cast<std::uint8_t>(bits_.read(kHeadingBits)) : AgentState::kAlongVelocity;
    agent.jumps = static_cast<std::uint8_t>(bits_.read(kJumpsBits));
  }

  std::int32_t read_signed(unsigned order) { return unzigzag(bits_.golomb(order)); }

  bool read_delta(bool with_extras) {
    if (!has_baseline()) return false;
    const AgentState& then = baseline_.seats[seat_];
    AgentState now = then;
    if (with_extras) read_extras(now);
    now.vx = static_cast<std::int16_t>(then.vx + read_signed(header_.velocity_order));
    now.vy = static_cast<std::int16_t>(then.vy + read_signed(header_.velocity_order));
    now.x = wrapping_sum(then.x, baseline_.predictor.travel(then.vx, now.vx), read_signed(header_.position_order));
    now.y = wrapping_sum(then.y, baseline_.predictor.travel(then.vy, now.vy), read_signed(header_.position_order));
    return add(now);
  }

  bool read_fresh() {
    AgentState agent{.id = bits_.read(header_.id_bits)};
    read_extras(agent);
    const std::uint32_t kind = bits_.golomb(kKindOrder);
    agent.kind = static_cast<std::uint16_t>(kind);
    agent.x = wrapping_sum(origin_.x, 0, unzigzag(bits_.read(header_.offset_bits)));
    agent.y = wrapping_sum(origin_.y, 0, unzigzag(bits_.read(header_.offset_bits)));
    agent.vx = static_cast<std::int16_t>(read_signed(kFreshVelocityOrder));
    agent.vy = static_cast<std::int16_t>(read_signed(kFreshVelocityOrder));
    return agent.id != 0 && kind < kinds_ && add(agent);
  }

  BitReader bits_;
  Origin origin_;
  const Baselines& baselines_;
  std::size_t kinds_;
  std::vector<SeatUpdate>& updates_;

  Header header_;
  Baseline baseline_;
  std::uint32_t seat_ = 0;
  std::uint32_t checksum_ = 0;
  ReadResult result_ = ReadResult::kMalformed;
};

}  // namespace

ReadResult read_part(std::string_view bytes, Origin origin, const Baselines& baselines, std::size_t kinds,
                     std::vector<SeatUpdate>& updates) {
  return PartReader(bytes, origin, baselines, kinds, updates).read();
}

}  // namespace drover::compact
