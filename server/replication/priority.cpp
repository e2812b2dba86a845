#include "server/replication/priority.h"

#include <tuple>

namespace drover {
namespace {

/// What an entry costs on top of itself, when its neighbours are left out: a skip and a change of age.
constexpr unsigned kScatterBits = 16;
constexpr float kHunterNearness = 4;

struct Candidate {
  std::int32_t sent = 0;  ///< Frames from now; the more negative, the longer it has waited.
  float squared = 0;      ///< Its distance, as it counts.
  std::uint32_t entry = 0;
  unsigned bits = 0;
};

/// Sorts to the front as many of the best as `bits` pays for, and takes them off `candidates`. Returns what is left.
template <typename Rank>
double take_best(std::span<Candidate>& candidates, double bits, const Rank& rank) {
  const auto most =
      std::min(static_cast<std::ptrdiff_t>(std::max(bits, 0.) / kScatterBits) + 1, std::ssize(candidates));
  std::ranges::nth_element(candidates, candidates.begin() + most, {}, rank);
  std::ranges::sort(candidates.first(most), {}, rank);
  std::ptrdiff_t taken = 0;
  for (; taken < most && bits > 0; ++taken) bits -= candidates[taken].bits;
  candidates = candidates.subspan(taken);
  return bits;
}

}  // namespace

void keep_most_needed(std::vector<compact::Entry>& entries, double bits, const compact::Header& header,
                      std::span<const Occupant> seats, const History& history, const View& view) {
  const Frame& frame = history.newest();
  thread_local std::vector<Candidate> all;
  all.resize(entries.size());
  for (std::uint32_t i = 0; i < entries.size(); ++i) {
    const compact::Entry& entry = entries[i];
    const Occupant& occupant = seats[entry.seat];
    // A removal counts as being as near as can be: it is cheap, and until it arrives there is a ghost.
    float squared = entry.agent != nullptr ? length_squared(entry.agent->position() - view.center) : 0;
    if (entry.agent != nullptr && view.player != 0 && frame.hunting[occupant.slot] == view.player)
      squared /= square(kHunterNearness);
    all[i] = {ahead_by(occupant.sent, static_cast<std::uint32_t>(history.number())), squared, i,
              entry.estimate_bits(header) + kScatterBits};
  }

  std::span<Candidate> left_out = all;
  const double spare =
      take_best(left_out, bits / 2, [](const Candidate& c) { return std::tuple(c.squared, c.sent, c.entry); });
  take_best(left_out, bits / 2 + spare, [](const Candidate& c) { return std::tuple(c.sent, c.squared, c.entry); });

  const std::span<Candidate> chosen = std::span(all).first(all.size() - left_out.size());
  std::ranges::sort(chosen, {}, &Candidate::entry);
  for (std::size_t i = 0; i < chosen.size(); ++i) entries[i] = entries[chosen[i].entry];
  entries.resize(chosen.size());
}

}  // namespace drover
