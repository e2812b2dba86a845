#include "server/replication/compact_feed.h"

#include "common/wire/datagram.h"
#include "server/replication/priority.h"

namespace drover {
namespace {

/// The most that a Snapshot's other fields take, with the ServerMessage round it.
constexpr std::size_t kEnvelopeBytes = 64;
constexpr std::size_t kPartBytes = kLargestDatagram - kSealBytes - kEnvelopeBytes;
/// What a part is charged beside its own bytes: its seal, and an envelope of the usual size.
constexpr std::size_t kOverheadBytes = kSealBytes + 44;

unsigned bits_for(std::uint32_t highest) { return std::max(static_cast<unsigned>(std::bit_width(highest)), 1U); }

/// Makes the entries that a client cannot take from the shared deltas.
class OwnEncoder {
 public:
  OwnEncoder(const History& history, const compact::Header& header, std::uint32_t tick_rate)
      : agents_(history.newest().agents), now_(static_cast<std::uint32_t>(history.number())), deltas_(header) {
    for (; oldest_ < kOldestBaseline && history.aged(oldest_ + 1) != nullptr; ++oldest_) {
      const Frame& then = *history.aged(oldest_ + 1);
      past_.at(oldest_ + 1) = {then.agents, {history.newest().tick - then.tick, tick_rate}};
    }
  }

  /// Baselines are scattered over frames that have long left the cache.
  void prefetch(const Occupant& occupant) const {
    if (const std::uint32_t age = age_of(occupant); age != 0) __builtin_prefetch(&past_[age].agents[occupant.slot]);
  }

  compact::Entry encode(Seat seat, const Occupant& occupant) {
    if (!occupant.is_seen()) return compact::Entry::removal(seat, occupant.is == Occupant::Is::kDead);
    const std::uint32_t age = age_of(occupant);
    if (age == 0) return compact::Entry::fresh(seat, agents_[occupant.slot]);
    return deltas_.delta(seat, agents_[occupant.slot], past_[age].agents[occupant.slot], age, past_[age].predictor);
  }

  [[nodiscard]] compact::Header tuned() const { return deltas_.tuned(); }

 private:
  struct Past {
    std::span<const AgentState> agents;
    compact::Predictor predictor;
  };

  /// 0 if it has no baseline that is still kept.
  [[nodiscard]] std::uint32_t age_of(const Occupant& occupant) const {
    return occupant.is == Occupant::Is::kKnown && now_ - occupant.since <= oldest_ ? now_ - occupant.since : 0;
  }

  std::span<const AgentState> agents_;
  std::uint32_t now_;
  std::uint32_t oldest_ = 0;
  std::array<Past, kOldestBaseline + 1> past_;
  compact::DeltaMaker deltas_;
};

}  // namespace

double CompactFeed::make_entries(const History& history, const SharedDeltas& shared,
                                 std::vector<compact::Entry>& entries, compact::Header& tuned) {
  using compact::Entry;
  const std::span<const Occupant> seats = seating_.seats();
  const auto now = static_cast<std::uint32_t>(newest_);
  // Nearly all baselines are in the newest frame that has been acknowledged.
  const auto usual_age = static_cast<std::uint32_t>(
      newest_ - newest_acknowledged_ <= kOldestBaseline ? newest_ - newest_acknowledged_ : 0);
  const SharedDeltas::Table& table = shared.request(usual_age, seats.size());
  const std::span<const SharedDeltas::Code> codes = table.codes;
  if (!codes.empty()) {
    header_.velocity_order = table.header.velocity_order;
    header_.position_order = table.header.position_order;
  }

  OwnEncoder encoder(history, header_, tick_rate_);
  const std::span<const AgentState> agents = history.newest().agents;
  // The few that are not shared wait for a second pass, by which time their baselines have been fetched.
  thread_local std::vector<Entry*> unshared;
  unshared.clear();
  std::size_t bits = 0;
  entries.resize(seats.size());
  auto next = entries.begin();
  for (std::size_t i = 0; i < seats.size(); ++i) {
    const Occupant occupant = seats[i];
    if (occupant.is == Occupant::Is::kVacant) continue;
    const bool usual =
        occupant.is == Occupant::Is::kKnown && now - occupant.since == usual_age && occupant.slot < codes.size();
    const SharedDeltas::Code code = usual ? codes[occupant.slot] : SharedDeltas::Code{};
    *next = {usual ? &agents[occupant.slot] : nullptr, code.residuals,       code.bits,    code.is,
             static_cast<std::uint8_t>(usual_age),     static_cast<Seat>(i), code.checksum};
    if (code.is == Entry::Is::kFresh) {
      encoder.prefetch(occupant);
      unshared.push_back(&*next);
    }
    ++next;
  }
  for (Entry* entry : unshared) *entry = encoder.encode(entry->seat, seats[entry->seat]);
  entries.erase(next, entries.end());
  for (const Entry& entry : entries) bits += entry.estimate_bits(header_);
  tuned = encoder.tuned();
  return static_cast<double>(bits);
}

void CompactFeed::log_part(std::span<const compact::Entry> entries, Sent& sent) {
  const auto part = static_cast<std::uint8_t>(sent.parts++);
  sent.unacknowledged |= std::uint64_t{1} << part;
  const std::span<Occupant> seats = seating_.seats();
  for (std::size_t first = 0, end = 0; first < entries.size(); first = end) {
    for (; end < entries.size() && entries[end].seat - entries[first].seat == static_cast<int>(end - first); ++end) {
      seats[entries[end].seat].sent = static_cast<std::uint32_t>(sent.frame);
    }
    sent.spans.push_back({entries[first].seat, entries[end - 1].seat, part});
  }
}

std::uint32_t CompactFeed::write(const History& history, const SharedDeltas& shared, const View& view, Time now,
                                 std::vector<std::string>& parts) {
  newest_ = history.number();
  judge_old_frames(now);
  for (const auto& [frame, span] : acknowledged_) seating_.acknowledge(span.first, span.last, frame);
  acknowledged_.clear();
  seating_.update(history, view);
  header_.id_bits = bits_for(history.highest_id());
  header_.offset_bits = bits_for(zigzag(static_cast<std::int32_t>(view.radius * kLeavingRadius * kPositionSteps) + 2));

  thread_local std::vector<compact::Entry> entries;
  compact::Header tuned;
  const double wanted_bits = make_entries(history, shared, entries, tuned);
  const auto carries_agent = [](const compact::Entry& entry) { return entry.agent != nullptr; };
  std::ptrdiff_t deferred = 0;
  constexpr double kMostBytes = 0.75 * kMostParts * kPartBytes;  // the estimate may be low
  const double allowed_bits = 8 * std::min(congestion_.allowance(now) - kOverheadBytes, kMostBytes);
  if (wanted_bits > allowed_bits) {
    deferred = std::ranges::count_if(entries, carries_agent);
    keep_most_needed(entries, allowed_bits, header_, seating_.seats(), history, view);
    deferred -= std::ranges::count_if(entries, carries_agent);
  }

  Sent& sent = log_[newest_ % kFramesLogged];
  sent.spans.clear();
  sent = {.frame = newest_, .time = now, .spans = std::move(sent.spans)};
  parts.clear();
  std::span<const compact::Entry> rest = entries;
  while (parts.empty() || (!rest.empty() && parts.size() < kMostParts)) {
    const std::size_t taken =
        write_part(header_, compact::Origin::at(view.center), rest, kPartBytes, parts.emplace_back());
    log_part(rest.first(taken), sent);
    rest = rest.subspan(taken);
    congestion_.on_sent(parts.back().size() + kOverheadBytes);
  }
  header_ = tuned;
  return static_cast<std::uint32_t>(deferred + std::ranges::count_if(rest, carries_agent));
}

void CompactFeed::acknowledge(const v1::Ack& ack, Time now) {
  const std::uint64_t first = newest_ + ahead_by(ack.frame(), static_cast<std::uint32_t>(newest_));
  for (int i = 0; i < std::min<int>(ack.parts_size(), kFramesKept); ++i) {
    Sent& sent = log_[(first - i) % kFramesLogged];
    const std::uint64_t news = sent.frame == first - i ? ack.parts(i) & sent.unacknowledged : 0;
    if (news == 0) continue;
    if (i == 0) congestion_.on_round_trip(now - sent.time);
    sent.unacknowledged ^= news;
    newest_acknowledged_ = std::max(newest_acknowledged_, sent.frame);
    for (const Span& span : sent.spans) {
      if (((news >> span.part) & 1U) != 0) acknowledged_.emplace_back(static_cast<std::uint32_t>(sent.frame), span);
    }
  }
}

void CompactFeed::judge_old_frames(Time now) {
  if (newest_ - unjudged_ > kFramesLogged) unjudged_ = newest_ - kFramesLogged;
  for (; unjudged_ < newest_; ++unjudged_) {
    const Sent& sent = log_[unjudged_ % kFramesLogged];
    if (sent.frame != unjudged_) continue;
    const auto lost = static_cast<unsigned>(std::popcount(sent.unacknowledged));
    if (lost > 0 && now - sent.time < congestion_.patience()) return;
    congestion_.on_outcome(sent.parts - lost, lost);
  }
}

}  // namespace drover
