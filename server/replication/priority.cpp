#include "server/replication/priority.h"

namespace drover {
namespace {

/// What an entry costs on top of itself, when its neighbours are left out: a skip, a change of age and its own op.
constexpr unsigned kScatterBits = 20;
constexpr float kHunterPriority = 4;

/// A sort key, packed so that it compares quickly. The lowest is the most needed. From the high bits down, the first
/// round has distance (32 bits), recency (16) and seat (16). The second round swaps distance and recency.
using Candidate = std::uint64_t;

constexpr Seat seat_of(Candidate candidate) { return static_cast<Seat>(candidate); }

constexpr Candidate by_recency_first(Candidate candidate) {
  return (candidate & 0xffff0000U) << 32U | (candidate >> 32U) << 16U | seat_of(candidate);
}

/// Removes from `candidates` as many of the best as `bits` pays for, and one more. Returns the bits that are left,
/// which may be negative. It bisects: all before `taken` are paid for, and all from `unaffordable` on are out of reach.
double take_best(std::span<Candidate>& candidates, double bits, std::span<const compact::Entry> entries) {
  auto taken = candidates.begin();
  auto unaffordable = candidates.end();
  auto split =
      taken + std::min(static_cast<std::ptrdiff_t>(std::max(bits, 0.) / kScatterBits) + 1, std::ssize(candidates));
  while (bits > 0 && taken != unaffordable) {
    std::nth_element(taken, split, unaffordable);
    std::size_t cost = 0;
    for (const Candidate candidate : std::span(taken, split)) cost += entries[seat_of(candidate)].bits + kScatterBits;
    if (static_cast<double>(cost) <= bits || split == taken + 1) {
      bits -= static_cast<double>(cost);
      taken = split;
    } else {
      unaffordable = split;
    }
    split = taken + (unaffordable - taken + 1) / 2;
  }
  candidates = {taken, candidates.end()};
  return bits;
}

}  // namespace

void keep_most_needed(std::span<compact::Entry> entries, double bits, std::span<const InterestEntry> seats,
                      std::uint32_t all_sent, const History& history, const View& view) {
  const Frame& frame = history.newest();
  const auto now = static_cast<std::uint32_t>(history.number());
  thread_local std::vector<Candidate> all;
  all.clear();
  for (std::size_t seat = 0; seat < entries.size(); ++seat) {
    if (entries[seat].op == compact::Op::kSkip) continue;
    const InterestEntry& entry = seats[seat];
    // A removal counts as being as near as can be: it is cheap, and until it arrives the client draws a ghost.
    float squared = entry.is_in_view() ? length_squared(frame.agents[entry.slot].position() - view.center) : 0;
    if (entry.is_in_view() && view.player != 0 && frame.hunting[entry.slot] == view.player)
      squared /= square(kHunterPriority);
    const std::uint32_t recency = 0xffffU - std::min({now - entry.sent, now - all_sent, 0xffffU});
    // Floats that are not negative order as their bits do.
    all.push_back(Candidate{std::bit_cast<std::uint32_t>(squared)} << 32U | recency << 16U | seat);
  }

  std::span<Candidate> left_out = all;
  const double spare = take_best(left_out, bits / 2, entries);
  for (Candidate& candidate : left_out) candidate = by_recency_first(candidate);
  take_best(left_out, bits / 2 + spare, entries);
  for (const Candidate candidate : left_out) entries[seat_of(candidate)] = {};
}

}  // namespace drover
