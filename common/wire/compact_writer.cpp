#include "common/wire/compact_writer.h"

namespace drover::compact {
namespace {

constexpr Bits op(Op code) { return {1U << static_cast<unsigned>(code), static_cast<unsigned>(code) + 1}; }

/// The Exp-Golomb order for the lengths of runs of kMoved, estimated from the runs among the first few entries.
unsigned run_order_for(std::span<const Entry> entries) {
  constexpr std::size_t kSample = 96;
  entries = entries.first(std::min(entries.size(), kSample));
  const auto moved = static_cast<std::size_t>(std::ranges::count(entries, Op::kMoved, &Entry::op));
  return static_cast<unsigned>(std::bit_width(moved / (entries.size() - moved + 1) / 2));
}

class PartWriter {
 public:
  PartWriter(const SnapshotContent& content, std::span<char> buffer)
      : content_(content), bits_(buffer), last_start_(8 * (buffer.size() - BitWriter::kSlack) - kMaxEntryAndEndBits) {}

  std::size_t write(std::size_t seat) {
    const Header& header = content_.header;
    const std::span<const Entry> entries = content_.entries;
    run_order_ = run_order_for(entries.subspan(seat));
    bits_.write(Bits{header.velocity_order, kOrderBits}
                    .then({header.position_order, kOrderBits})
                    .then({run_order_, kOrderBits})
                    .then({header.id_bits - 1, kWidthBits})
                    .then({header.offset_bits - 1, kWidthBits}));
    for (std::size_t reached = 0;; reached = seat) {
      while (seat < entries.size() && entries[seat].op == Op::kSkip) ++seat;
      if (seat == entries.size() || bits_.bit_count() > last_start_) break;
      if (seat != reached) write_count(Op::kSkip, seat - reached, 0);
      if (entries[seat].age != age_ && entries[seat].age != 0) {
        age_ = entries[seat].age;
        bits_.write(op(Op::kAge).then({age_, kAgeBits}));
      }
      seat += write_first(entries.subspan(seat));
    }
    bits_.write(op(Op::kEnd).then({checksum_ % (1U << kChecksumBits), kChecksumBits}));
    return seat;
  }

  [[nodiscard]] std::string_view bytes() const { return bits_.bytes(); }

 private:
  /// Room for a skip, the largest fresh entry, the end and the checksum.
  static constexpr std::size_t kMaxEntryAndEndBits = 256;

  void write_count(Op code, std::size_t count, unsigned order) {
    bits_.write(op(code).then(Bits::golomb(static_cast<std::uint32_t>(count - 1), order)));
  }

  /// Writes the first entry, or the whole run that it starts. Returns the number of entries written.
  std::size_t write_first(std::span<const Entry> entries) {
    const Entry& entry = entries.front();
    if (entry.op == Op::kMoved || entry.op == Op::kStill) return write_run(entries);
    bits_.write(op(entry.op));
    if (entry.op == Op::kTurned) bits_.write({entry.code, entry.bits});
    if (entry.op == Op::kFresh) write_fresh(content_.agents[entry.code]);
    checksum_ += entry.checksum;
    return 1;
  }

  std::size_t write_run(std::span<const Entry> entries) {
    const Op kind = entries.front().op;
    std::size_t count = 0;
    std::size_t end = bits_.bit_count();
    std::uint32_t checksum = checksum_;
    for (const Entry& entry : entries) {
      if (entry.op != kind || entry.age != age_) break;
      ++count;
      checksum += entry.checksum;
      end += entry.bits;
      if (end > last_start_) break;
    }
    checksum_ = checksum;
    write_count(kind, count, kind == Op::kMoved ? run_order_ : 0);
    if (kind == Op::kStill) return count;
    BitWriter bits = bits_;  // a copy, which the compiler can keep in registers
    for (const Entry& entry : entries.first(count)) bits.write({entry.code, entry.bits});
    bits_ = bits;
    return count;
  }

  void write_fresh(const AgentState& agent) {
    const Header& header = content_.header;
    const Bits heading =
        agent.heading == AgentState::kAlongVelocity ? Bits{0, 1} : Bits{1, 1}.then({agent.heading, kHeadingBits});
    bits_.write(Bits{agent.id, header.id_bits}.then(heading).then({agent.jumps, kJumpsBits}));
    bits_.write(Bits::golomb(agent.kind, kKindOrder));
    bits_.write({zigzag(agent.x - content_.origin.x), header.offset_bits});
    bits_.write({zigzag(agent.y - content_.origin.y), header.offset_bits});
    bits_.write(
        Bits::golomb(zigzag(agent.vx), kFreshVelocityOrder).then(Bits::golomb(zigzag(agent.vy), kFreshVelocityOrder)));
  }

  const SnapshotContent& content_;
  BitWriter bits_;
  std::size_t last_start_;  ///< No entry is begun past this bit.
  unsigned run_order_ = 0;
  std::uint32_t age_ = 0;
  std::uint32_t checksum_ = 0;
};

}  // namespace

Part write_part(const SnapshotContent& content, std::size_t first, std::span<char> buffer) {
  PartWriter writer(content, buffer);
  const std::size_t next = writer.write(first);
  return {writer.bytes(), next};
}

}  // namespace drover::compact
