#include "common/wire/compact_writer.h"

namespace drover::compact {
namespace {

constexpr Bits op(Op code) { return Bits{0, 2}.then({static_cast<std::uint64_t>(code), kOpBits}); }
constexpr Bits flag(bool set) { return {set ? 1U : 0U, 1}; }

Bits heading_of(const AgentState& agent) {
  return agent.heading == AgentState::kAlongVelocity ? flag(false) : flag(true).then({agent.heading, kHeadingBits});
}

/// Estimated from how many numbers had each width.
unsigned best_order(std::span<const std::uint32_t> widths, unsigned current) {
  const auto cost = [&](unsigned order) {
    double bits = 0;
    for (unsigned width = 0; width < widths.size(); ++width) {
      // A number wider than the order gains a bit by the code's offset, with a chance that halves for each bit more.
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

/// The heading, and then the count of jumps.
Bits extras_of(const AgentState& agent) { return heading_of(agent).then({agent.jumps, kJumpsBits}); }

void write_fresh(const AgentState& agent, const Header& header, Origin origin, BitWriter& bits) {
  bits.write(op(Op::kFresh).then({agent.id, header.id_bits}).then(extras_of(agent)));
  bits.write(Bits::golomb(agent.kind, kKindOrder));
  bits.write({zigzag(agent.x - origin.x), header.offset_bits});
  bits.write({zigzag(agent.y - origin.y), header.offset_bits});
  bits.write(
      Bits::golomb(zigzag(agent.vx), kFreshVelocityOrder).then(Bits::golomb(zigzag(agent.vy), kFreshVelocityOrder)));
}

/// How many entries at the front are still, in neighbouring seats, and of one age.
std::size_t still_run(std::span<const Entry> entries) {
  std::size_t count = 1;
  while (count < entries.size() && entries[count].is == Entry::Is::kStill && entries[count].age == entries[0].age &&
         entries[count].seat == entries[0].seat + count) {
    ++count;
  }
  return count;
}

/// The common case, in a loop of its own: neighbouring seats, of one age, that only moved. Returns how many.
std::size_t write_moved(std::span<const Entry> entries, std::size_t last_start, BitWriter& out) {
  BitWriter bits = out;  // a copy, which the compiler can keep in registers
  const std::uint8_t age = entries.front().age;
  const Seat first = entries.front().seat;
  std::size_t count = 0;
  for (const Entry& entry : entries) {
    if (entry.is != Entry::Is::kMoved || entry.age != age || entry.seat != first + count ||
        (count > 0 && bits.bit_count() > last_start))
      break;
    bits.write(flag(true).then({entry.residuals, entry.residual_bits}));
    ++count;
  }
  out = bits;
  return count;
}

/// Writes any other first entry, or the whole run that it starts. Returns how many that was.
std::size_t write_entry(std::span<const Entry> entries, const Header& header, Origin origin, BitWriter& bits) {
  const Entry& entry = entries.front();
  const Bits residuals{entry.residuals, entry.residual_bits};
  if (entry.is == Entry::Is::kStill) {
    const std::size_t count = still_run(entries);
    bits.write(flag(false).then(flag(true)).then(Bits::golomb(static_cast<std::uint32_t>(count - 1), 0)));
    return count;
  }
  if (entry.is == Entry::Is::kChanged) {
    bits.write(op(Op::kChanged).then(extras_of(*entry.agent)));
    bits.write(residuals);
  } else if (entry.is == Entry::Is::kFresh) {
    write_fresh(*entry.agent, header, origin, bits);
  } else {
    bits.write(op(entry.is == Entry::Is::kDied ? Op::kDied : Op::kLeft));
  }
  return 1;
}

}  // namespace

Header DeltaMaker::tuned() const {
  Header header = header_;
  header.velocity_order = best_order(velocity_widths_, header.velocity_order);
  header.position_order = best_order(position_widths_, header.position_order);
  return header;
}

std::size_t write_part(const Header& header, Origin origin, std::span<const Entry> entries, std::size_t most_bytes,
                       std::string& out) {
  constexpr std::size_t kLongestEntryAndEnd = 256;  // bits: a skip, the largest fresh agent, the end and the checksum
  out.resize(most_bytes + BitWriter::kSlack);
  BitWriter bits(out);
  bits.write(Bits{header.velocity_order, kOrderBits}
                 .then({header.position_order, kOrderBits})
                 .then({header.id_bits - 1, kWidthBits})
                 .then({header.offset_bits - 1, kWidthBits}));
  std::size_t taken = 0;
  std::uint32_t seat = 0;
  std::uint32_t age = 0;
  const std::size_t last_start = 8 * most_bytes - kLongestEntryAndEnd;
  while (taken < entries.size() && bits.bit_count() <= last_start) {
    const Entry& entry = entries[taken];
    if (entry.seat != seat) bits.write(op(Op::kSkip).then(Bits::golomb(entry.seat - seat - 1, kSkipOrder)));
    if (entry.age != age && entry.age != 0) {
      age = entry.age;
      bits.write(op(Op::kAge).then({age, kAgeBits}));
    }
    const std::size_t count = entry.is == Entry::Is::kMoved ? write_moved(entries.subspan(taken), last_start, bits)
                                                            : write_entry(entries.subspan(taken), header, origin, bits);
    seat = entry.seat + static_cast<std::uint32_t>(count);
    taken += count;
  }

  std::uint32_t checksum = 0;
  for (const Entry& entry : entries.first(taken)) checksum += entry.checksum;
  bits.write(op(Op::kEnd).then({checksum % (1U << kChecksumBits), kChecksumBits}));
  out.resize(bits.bytes().size());
  return taken;
}

}  // namespace drover::compact
