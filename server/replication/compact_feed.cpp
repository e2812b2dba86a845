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

}  // namespace

double CompactFeed::make_entries(const History& history, std::vector<compact::Entry>& entries, compact::Header& tuned) {
  struct Past {
    const AgentState* agents = nullptr;
    compact::Predictor predictor;
  };
  const Frame& frame = history.newest();
  std::array<Past, kOldestBaseline + 1> past;
  std::uint64_t oldest = 0;
  for (; oldest < kOldestBaseline && history.aged(oldest + 1) != nullptr; ++oldest) {
    const Frame& then = *history.aged(oldest + 1);
    past.at(oldest + 1) = {then.agents.data(), {frame.tick - then.tick, tick_rate_}};
  }

  compact::DeltaMaker deltas(header_);
  const std::span<const Occupant> seats = seating_.seats();
  std::size_t bits = 0;
  entries.clear();
  for (std::size_t i = 0; i < seats.size(); ++i) {
    const Occupant& occupant = seats[i];
    const auto seat = static_cast<Seat>(i);
    const std::uint64_t age = newest_ - occupant.baseline;
    if (occupant.is == Occupant::Is::kNobody) continue;
    if (occupant.is != Occupant::Is::kSeen) {
      entries.push_back(compact::Entry::removal(seat, occupant.is == Occupant::Is::kDead));
    } else if (occupant.baseline == 0 || age > oldest) {
      entries.push_back(compact::Entry::fresh(seat, frame.agents[occupant.slot]));
    } else {
      const Past& then = past[age];
      entries.push_back(deltas.delta(seat, frame.agents[occupant.slot], then.agents[occupant.slot],
                                     static_cast<std::uint32_t>(age), then.predictor));
    }
    bits += entries.back().estimate_bits(header_);
  }
  tuned = deltas.tuned();
  return static_cast<double>(bits);
}

void CompactFeed::log_part(std::span<const compact::Entry> entries, Sent& sent) {
  const auto part = static_cast<std::uint8_t>(sent.parts++);
  sent.unacknowledged |= std::uint64_t{1} << part;
  const std::span<Occupant> seats = seating_.seats();
  for (std::size_t first = 0, end = 0; first < entries.size(); first = end) {
    for (; end < entries.size() && entries[end].seat - entries[first].seat == static_cast<int>(end - first); ++end) {
      seats[entries[end].seat].sent = sent.frame;
    }
    sent.spans.push_back({entries[first].seat, entries[end - 1].seat, part});
  }
}

std::uint32_t CompactFeed::write(const History& history, const View& view, Time now, std::vector<std::string>& parts) {
  newest_ = history.number();
  judge_old_frames(now);
  seating_.update(history, view);
  header_.id_bits = bits_for(history.highest_id());
  header_.offset_bits = bits_for(zigzag(static_cast<std::int32_t>(view.radius * kLeavingRadius * kPositionSteps) + 2));

  thread_local std::vector<compact::Entry> entries;
  compact::Header tuned;
  const double wanted_bits = make_entries(history, entries, tuned);
  const auto carries_agent = [](const compact::Entry& entry) { return entry.agent != nullptr; };
  const std::ptrdiff_t in_view = std::ranges::count_if(entries, carries_agent);
  constexpr double kMostBytes = 0.75 * kMostParts * kPartBytes;  // the estimate may be low
  const double allowed_bits = 8 * std::min(congestion_.allowance(now) - kOverheadBytes, kMostBytes);
  if (wanted_bits > allowed_bits)
    keep_most_needed(entries, allowed_bits, header_, seating_.seats(), history.newest(), view);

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
  return static_cast<std::uint32_t>(in_view - std::ranges::count_if(entries, carries_agent) +
                                    std::ranges::count_if(rest, carries_agent));
}

void CompactFeed::acknowledge(const v1::Ack& ack, Time now) {
  const std::uint64_t first = newest_ + ahead_by(ack.frame(), static_cast<std::uint32_t>(newest_));
  for (int i = 0; i < std::min<int>(ack.parts_size(), kFramesKept); ++i) {
    Sent& sent = log_[(first - i) % kFramesLogged];
    const std::uint64_t news = sent.frame == first - i ? ack.parts(i) & sent.unacknowledged : 0;
    if (news == 0) continue;
    if (i == 0) congestion_.on_round_trip(now - sent.time);
    sent.unacknowledged ^= news;
    for (const Span& span : sent.spans) {
      if (((news >> span.part) & 1U) == 0) continue;
      for (std::uint32_t seat = span.first; seat <= span.last; ++seat)
        seating_.acknowledge(static_cast<Seat>(seat), sent.frame);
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
