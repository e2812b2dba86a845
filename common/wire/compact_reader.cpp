#include "common/wire/compact_reader.h"

namespace drover::compact {
namespace {

std::int32_t wrapping_sum(std::int32_t place, std::uint32_t travel, std::int32_t miss) {
  return static_cast<std::int32_t>(static_cast<std::uint32_t>(place) + travel + static_cast<std::uint32_t>(miss));
}

[[gnu::always_inline]] inline void apply_delta(BitReader& bits, const Header& header, const Predictor& predictor,
                                               const AgentState& then, AgentState& now) {
  const auto [vx, vy, x, y] =
      bits.golombs<4>({header.velocity_order, header.velocity_order, header.position_order, header.position_order});
  now.vx = static_cast<std::int16_t>(then.vx + unzigzag(vx));
  now.vy = static_cast<std::int16_t>(then.vy + unzigzag(vy));
  now.x = wrapping_sum(then.x, predictor.travel(then.vx, now.vx), unzigzag(x));
  now.y = wrapping_sum(then.y, predictor.travel(then.vy, now.vy), unzigzag(y));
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
    run_order_ = bits_.read(kOrderBits);
    header_.id_bits = bits_.read(kWidthBits) + 1;
    header_.offset_bits = bits_.read(kWidthBits) + 1;
    while (read_entry()) {
    }
    return bits_.failed() ? ReadResult::kMalformed : result_;
  }

 private:
  bool read_entry() {
    switch (static_cast<Op>(bits_.unary())) {
      case Op::kMoved: return read_moved(bits_.golomb(run_order_) + 1);
      case Op::kTurned: return read_turned();
      case Op::kStill: return read_still(bits_.golomb(0) + 1);
      case Op::kSkip: seat_ += bits_.golomb(0) + 1; return seat_ < kMaxSeats;
      case Op::kFresh: return read_fresh();
      case Op::kLeft: return add({}, false);
      case Op::kAge: baseline_ = baselines_.at(bits_.read(kAgeBits)); return true;
      case Op::kDied: return add({}, true);
      case Op::kEnd:
        if (bits_.read(kChecksumBits) == checksum_ % (1U << kChecksumBits)) result_ = ReadResult::kOk;
        return false;
    }
    return false;
  }

  bool add(const AgentState& agent, bool died = false) {
    if (seat_ >= kMaxSeats) return false;
    updates_.push_back({agent, seat_++, died});
    checksum_ += checksum_of(agent);
    return true;
  }

  /// The baseline states of the next `count` seats. Empty if the baseline frame lacks any of those seats.
  std::span<const AgentState> baselines_of(std::size_t count) {
    if (baseline_.forgotten) result_ = ReadResult::kTooLate;
    if (seat_ + count > std::min<std::size_t>(baseline_.seats.size(), kMaxSeats)) return {};
    return baseline_.seats.subspan(seat_, count);
  }

  bool read_still(std::size_t count) {
    const std::span<const AgentState> run = baselines_of(count);
    for (const AgentState& then : run) {
      if (then.id == 0) return false;
      if (!add(then)) return false;
    }
    return !run.empty();
  }

  /// The common case. It works on local copies of the members, which the compiler can keep in registers.
  bool read_moved(std::size_t count) {
    const std::span<const AgentState> run = baselines_of(count);
    updates_.resize(updates_.size() + run.size());
    const std::span<SeatUpdate> updates = std::span(updates_).last(run.size());
    const Header header = header_;
    const Predictor predictor = baseline_.predictor;
    const std::uint32_t first = seat_;
    BitReader bits = bits_;
    std::uint32_t checksum = checksum_;
    for (std::uint32_t i = 0; i < run.size(); ++i) {
      if (run[i].id == 0) return false;
      updates[i].seat = first + i;
      updates[i].agent = run[i];
      apply_delta(bits, header, predictor, run[i], updates[i].agent);
      checksum += checksum_of(updates[i].agent);
    }
    bits_ = bits;
    checksum_ = checksum;
    seat_ += static_cast<std::uint32_t>(run.size());
    return !run.empty();
  }

  bool read_turned() {
    const std::span<const AgentState> run = baselines_of(1);
    if (run.empty() || run.front().id == 0) return false;
    AgentState now = run.front();
    if (now.heading == AgentState::kAlongVelocity) {
      now.heading = static_cast<std::uint8_t>(bits_.read(kHeadingBits));
    } else {
      const std::int32_t turn = read_signed(kTurnOrder);
      now.heading = turn == 0 ? AgentState::kAlongVelocity
                              : static_cast<std::uint8_t>(static_cast<unsigned>(now.heading + turn) % kHeadingSteps);
    }
    apply_delta(bits_, header_, baseline_.predictor, run.front(), now);
    return add(now);
  }

  std::int32_t read_signed(unsigned order) { return unzigzag(bits_.golomb(order)); }

  bool read_fresh() {
    AgentState agent{.id = bits_.read(header_.id_bits)};
    agent.heading =
        bits_.read(1) == 1 ? static_cast<std::uint8_t>(bits_.read(kHeadingBits)) : AgentState::kAlongVelocity;
    agent.jumps = static_cast<std::uint8_t>(bits_.read(kJumpsBits));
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
  unsigned run_order_ = 0;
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
