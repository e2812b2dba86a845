#include "common/wire/compact_reader.h"

#include "common/wire/prefetch.h"

namespace drover::compact {
namespace {

std::int32_t wrapping_sum(std::int32_t place, std::uint32_t travel, std::int32_t miss) {
  return static_cast<std::int32_t>(static_cast<std::uint32_t>(place) + travel + static_cast<std::uint32_t>(miss));
}

/// Decodes two signed Exp-Golomb codes of one order, as a delta has for x and y. A short pair takes one look-up.
class PairTable {
 public:
  static constexpr unsigned kMaxBits = 10;

  struct Pair {
    std::int8_t x = 0;
    std::int8_t y = 0;
    std::uint16_t bits = 0;  ///< 0 if the pair is longer than `kMaxBits`.
  };

  static const PairTable& for_order(unsigned order) {
    static const auto kTables = [] {
      std::array<PairTable, 1U << kOrderBits> tables;
      for (unsigned k = 0; k < tables.size(); ++k) tables.at(k).fill(k);
      return tables;
    }();
    return kTables.at(order);
  }

  /// The pair that starts at the word's lowest bit.
  [[nodiscard]] Pair at(std::uint64_t word) const { return pairs_[word % pairs_.size()]; }

 private:
  void fill(unsigned order) {
    constexpr std::int8_t kLargest = 31;  // a larger number's code leaves no room for another
    for (std::int8_t x = -kLargest - 1; x <= kLargest; ++x) {
      for (std::int8_t y = -kLargest - 1; y <= kLargest; ++y) {
        const Bits code = Bits::golomb(zigzag(x), order).then(Bits::golomb(zigzag(y), order));
        if (code.count > kMaxBits) continue;
        for (std::uint64_t word = code.value; word < pairs_.size(); word += std::uint64_t{1} << code.count)
          pairs_.at(word) = {x, y, static_cast<std::uint16_t>(code.count)};
      }
    }
  }

  std::array<Pair, 1U << kMaxBits> pairs_;
};

/// What reading a delta needs.
struct DeltaCodes {
  const Header& header;
  const PairTable& velocities;
  const PairTable& positions;
  Predictor predictor;
};

/// `now` starts as a copy of the baseline.
[[gnu::always_inline]] inline void apply_delta(BitReader& bits, const DeltaCodes& codes, AgentState& now) {
  const std::uint64_t word = bits.peek();
  const PairTable::Pair velocity = codes.velocities.at(word);
  const PairTable::Pair miss = codes.positions.at(word >> velocity.bits);
  std::array<std::int32_t, 4> numbers{velocity.x, velocity.y, miss.x, miss.y};
  if (velocity.bits != 0 && miss.bits != 0) [[likely]] {
    bits.skip(velocity.bits + miss.bits);
  } else {
    const Header& header = codes.header;
    const auto [vx, vy, x, y] =
        bits.golombs<4>({header.velocity_order, header.velocity_order, header.position_order, header.position_order});
    numbers = {unzigzag(vx), unzigzag(vy), unzigzag(x), unzigzag(y)};
  }
  const auto vx = static_cast<std::int16_t>(now.vx + numbers[0]);
  const auto vy = static_cast<std::int16_t>(now.vy + numbers[1]);
  now.x = wrapping_sum(now.x, codes.predictor.travel(now.vx, vx), numbers[2]);
  now.y = wrapping_sum(now.y, codes.predictor.travel(now.vy, vy), numbers[3]);
  now.vx = vx;
  now.vy = vy;
}

/// Each `read_` function returns false to stop, with `result_` saying why.
class PartReader {
 public:
  PartReader(std::string_view bytes, Origin origin, const Baselines& baselines, std::size_t kinds, SeatUpdates& updates)
      : bits_(bytes), origin_(origin), baselines_(baselines), kinds_(kinds), updates_(updates) {}

  ReadResult read() {
    updates_.first_seat = 0;
    updates_.states.clear();
    header_.velocity_order = bits_.read(kOrderBits);
    header_.position_order = bits_.read(kOrderBits);
    run_order_ = bits_.read(kOrderBits);
    header_.id_bits = bits_.read(kWidthBits) + 1;
    header_.offset_bits = bits_.read(kWidthBits) + 1;
    velocity_pairs_ = &PairTable::for_order(header_.velocity_order);
    position_pairs_ = &PairTable::for_order(header_.position_order);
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
      case Op::kSkip: return skip(bits_.golomb(0) + 1);
      case Op::kFresh: return read_fresh();
      case Op::kLeft: return add(SeatUpdates::kLeft);
      case Op::kAge: return read_age();
      case Op::kDied: return add(SeatUpdates::kDied);
      case Op::kEnd:
        if (bits_.read(kChecksumBits) == checksum_ % (1U << kChecksumBits)) result_ = ReadResult::kOk;
        return false;
    }
    return false;
  }

  bool read_age() {
    constexpr std::size_t kFirstSeats = 48;
    baseline_ = baselines_.at(bits_.read(kAgeBits));
    if (updates_.states.empty() && baseline_.seats.size() > kFirstSeats) prefetch(baseline_.seats.first(kFirstSeats));
    return true;
  }

  bool skip(std::uint32_t count) {
    constexpr std::uint32_t kFewSeats = 64;
    seat_ += count;
    if (seat_ >= kMaxSeats) return false;
    // A frame's first part starts from seat 0 if it nearly does, so that a replica can keep its states without a copy.
    if (updates_.states.empty() && seat_ > kFewSeats) updates_.first_seat = seat_;
    updates_.states.resize(seat_ - updates_.first_seat);
    return true;
  }

  bool add(const AgentState& state) {
    if (seat_ >= kMaxSeats) return false;
    updates_.states.push_back(state);
    ++seat_;
    if (state.id != 0) checksum_ += checksum_of(state);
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
    if (run.empty()) return false;
    std::vector<AgentState>& states = updates_.states;
    states.insert(states.end(), run.begin(), run.end());
    const DeltaCodes codes = delta_codes();
    const std::span<AgentState> agents = std::span(states).last(run.size());
    BitReader bits = bits_;
    std::uint32_t checksum = checksum_;
    for (std::size_t i = 0; i < run.size(); ++i) {
      AgentState& agent = agents[i];
      prefetch_ahead(run[i]);
      prefetch_ahead(agent);
      if (agent.id == 0) return false;
      apply_delta(bits, codes, agent);
      checksum += checksum_of(agent);
    }
    bits_ = bits;
    checksum_ = checksum;
    seat_ += static_cast<std::uint32_t>(run.size());
    return true;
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
    apply_delta(bits_, delta_codes(), now);
    return add(now);
  }

  [[nodiscard]] DeltaCodes delta_codes() const {
    return {header_, *velocity_pairs_, *position_pairs_, baseline_.predictor};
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
  SeatUpdates& updates_;

  Header header_;
  unsigned run_order_ = 0;
  const PairTable* velocity_pairs_ = nullptr;
  const PairTable* position_pairs_ = nullptr;
  Baseline baseline_;
  std::uint32_t seat_ = 0;
  std::uint32_t checksum_ = 0;
  ReadResult result_ = ReadResult::kMalformed;
};

}  // namespace

ReadResult read_part(std::string_view bytes, Origin origin, const Baselines& baselines, std::size_t kinds,
                     SeatUpdates& updates) {
  return PartReader(bytes, origin, baselines, kinds, updates).read();
}

}  // namespace drover::compact
