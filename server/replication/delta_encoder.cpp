#include "server/replication/delta_encoder.h"

#include "common/wire/datagram.h"
#include "server/replication/priority.h"

namespace drover {
namespace {

/// The most that a Snapshot's other fields take, with the ServerMessage round it.
constexpr std::size_t kEnvelopeBytes = 64;
constexpr std::size_t kPartBytes = kMaxDatagramBytes - kSealBytes - kEnvelopeBytes;
/// What a part is charged beside its own bytes: its seal, and an envelope of the usual size.
constexpr std::size_t kOverheadBytes = kSealBytes + 44;

unsigned bits_for(std::uint32_t highest) { return std::max(static_cast<unsigned>(std::bit_width(highest)), 1U); }

/// Makes the entries that a client cannot take from the shared deltas.
class EntryEncoder {
 public:
  EntryEncoder(const History& history, const compact::Header& header, std::uint32_t tick_rate)
      : agents_(history.newest().agents), now_(static_cast<std::uint32_t>(history.number())), deltas_(header) {
    for (std::uint32_t age = 1; age <= kMaxBaselineAge; ++age) {
      const Frame* then = history.frame_at_age(age);
      if (then == nullptr) break;
      past_.at(age) = {then->agents, {history.newest().tick - then->tick, tick_rate}};
      max_age_ = age;
    }
  }

  [[gnu::noinline]] compact::Entry encode(const InterestEntry& entry) {
    if (entry.state == InterestEntry::State::kVacant) return {};
    if (!entry.is_in_view()) return compact::Entry::removal(entry.state == InterestEntry::State::kDead);
    const std::uint32_t slot = entry.slot;
    const std::uint32_t age = age_of(entry);
    if (age == 0) return compact::Entry::fresh(slot, agents_[slot]);
    return deltas_.delta(slot, agents_[slot], past_[age].agents[slot], age, past_[age].predictor);
  }

  [[nodiscard]] compact::Header tuned() const { return deltas_.tuned(); }

 private:
  struct Past {
    std::span<const AgentState> agents;
    compact::Predictor predictor;
  };

  /// The age of the entry's baseline in frames, or 0 if it has none that the history still holds.
  [[nodiscard]] std::uint32_t age_of(const InterestEntry& entry) const {
    return entry.state == InterestEntry::State::kKnown && now_ - entry.since <= max_age_ ? now_ - entry.since : 0;
  }

  std::span<const AgentState> agents_;
  std::uint32_t now_;
  std::uint32_t max_age_ = 0;
  std::array<Past, kMaxBaselineAge + 1> past_;
  compact::DeltaMaker deltas_;
};

}  // namespace

void DeltaEncoder::apply_acknowledgements() {
  for (const auto& [frame, span] : acknowledged_) {
    if (ahead_by(frame, static_cast<std::uint32_t>(newest_whole_acknowledged_)) > 0)
      interest_.acknowledge(span.first, span.end, frame);
  }
  acknowledged_.clear();
}

DeltaEncoder::Entries DeltaEncoder::make_entries(const History& history, const SharedDeltas& shared, const View& view) {
  // Nearly all baselines are in the newest frame that has been acknowledged.
  const std::uint64_t usual_age = newest_sent_ - newest_acknowledged_;
  const SharedDeltas::Table& table = shared.request(
      usual_age <= kMaxBaselineAge ? static_cast<std::uint32_t>(usual_age) : 0, interest_.seats().size());
  if (!table.entries.empty()) {
    header_.velocity_order = table.header.velocity_order;
    header_.position_order = table.header.position_order;
  }
  header_.id_bits = bits_for(history.highest_id());
  header_.offset_bits = bits_for(zigzag(static_cast<std::int32_t>(view.radius * kLeavingRadius * kPositionSteps) + 2));

  // Slots are scattered in memory. A loop with no branches lets the processor overlap many cache misses.
  for (const InterestEntry& entry : interest_.seats()) {
    __builtin_prefetch(history.newest().agents.data() +
                       std::min<std::size_t>(entry.slot, history.newest().agents.size()));
    __builtin_prefetch(table.entries.data() + std::min<std::size_t>(entry.slot, table.entries.size()));
  }

  thread_local std::vector<compact::Entry> buffer(kMaxSeats);
  EntryEncoder encoder(history, header_, tick_rate_);
  compact::Entry own;
  std::size_t bits = 0;
  interest_.update(
      history, view, static_cast<std::uint32_t>(newest_whole_acknowledged_),
      [&, entries = std::span(buffer), shared_entries = std::span(table.entries),
       baseline = static_cast<std::uint32_t>(newest_acknowledged_)](std::size_t seat, const InterestEntry& entry) {
        const bool is_shared = entry.state == InterestEntry::State::kKnown && entry.since == baseline &&
                               entry.slot < shared_entries.size();
        if (!is_shared) own = encoder.encode(entry);
        const compact::Entry& code = is_shared ? shared_entries[entry.slot] : own;
        bits += code.bits + (code.op == compact::Op::kStill ? 0 : 1);
        entries[seat] = code;
      });
  return {std::span(buffer).first(interest_.seats().size()), static_cast<double>(bits), encoder.tuned()};
}

void DeltaEncoder::log_spans(std::span<const compact::Entry> entries, Span part, SentFrame& sent) {
  for (Seat seat = part.first; seat < part.end; ++seat) {
    if (entries[seat].op == compact::Op::kSkip) continue;
    interest_.seats()[seat].sent = static_cast<std::uint32_t>(sent.frame);
    if (sent.spans.empty() || sent.spans.back().end != seat || sent.spans.back().part != part.part)
      sent.spans.push_back({seat, seat, part.part});
    ++sent.spans.back().end;
  }
}

std::size_t DeltaEncoder::write_parts(const compact::SnapshotContent& content, bool whole, Time now,
                                      std::vector<std::string>& parts) {
  SentFrame& sent = log_[newest_sent_ % kFramesLogged];
  sent.spans.clear();
  sent = {.frame = newest_sent_, .time = now, .spans = std::move(sent.spans)};
  parts.clear();
  std::size_t seat = 0;
  while (parts.empty() || (seat < content.entries.size() && parts.size() < kMaxParts)) {
    const std::size_t first = seat;
    seat = write_part(content, first, kPartBytes, parts.emplace_back());
    const Span part{static_cast<Seat>(first), static_cast<Seat>(seat), static_cast<std::uint8_t>(sent.parts)};
    ++sent.parts;
    sent.unacknowledged |= std::uint64_t{1} << part.part;
    if (whole) {
      sent.spans.push_back(part);
    } else {
      log_spans(content.entries, part, sent);
    }
    congestion_.on_sent(parts.back().size() + kOverheadBytes);
  }
  sent.whole = whole && seat == content.entries.size();
  if (sent.whole) newest_whole_sent_ = newest_sent_;
  return seat;
}

std::uint32_t DeltaEncoder::write(const History& history, const SharedDeltas& shared, const View& view, Time now,
                                  std::vector<std::string>& parts) {
  if (newest_sent_ == 0) {
    newest_whole_sent_ = history.number() - 1;
    newest_whole_acknowledged_ = history.number() - 1;
  }
  newest_sent_ = history.number();
  count_losses(now);
  apply_acknowledgements();
  const Entries entries = make_entries(history, shared, view);

  const auto agents_in = [](std::span<const compact::Entry> some) {
    return std::ranges::count_if(some, [](const compact::Entry& entry) { return entry.carries_agent(); });
  };
  constexpr double kMaxBytes = 0.75 * kMaxParts * kPartBytes;  // the estimate may be low
  const double allowed_bits = 8 * std::min(congestion_.allowance(now) - kOverheadBytes, kMaxBytes);
  const bool fits = entries.bits <= allowed_bits;
  std::ptrdiff_t deferred = 0;
  if (!fits) {
    deferred = agents_in(entries.by_seat);
    keep_most_needed(entries.by_seat, allowed_bits, interest_.seats(), static_cast<std::uint32_t>(newest_whole_sent_),
                     history, view);
    deferred -= agents_in(entries.by_seat);
  }
  const std::size_t unsent = write_parts(
      {header_, compact::Origin::at(view.center), entries.by_seat, history.newest().agents}, fits, now, parts);
  header_ = entries.tuned;
  return static_cast<std::uint32_t>(deferred + agents_in(entries.by_seat.subspan(unsent)));
}

void DeltaEncoder::acknowledge(const v1::Ack& ack, Time now) {
  const std::uint64_t first = newest_sent_ + ahead_by(ack.frame(), static_cast<std::uint32_t>(newest_sent_));
  for (int i = 0; i < std::min<int>(ack.parts_size(), kFramesKept); ++i) {
    const std::uint64_t frame = first - i;
    // From here back, an acknowledgement can change neither a count of losses nor a baseline.
    if (frame < oldest_uncounted_ && frame < newest_whole_acknowledged_) break;
    SentFrame& sent = log_[frame % kFramesLogged];
    const std::uint64_t newly_acknowledged = sent.frame == frame ? ack.parts(i) & sent.unacknowledged : 0;
    if (newly_acknowledged == 0) continue;
    if (i == 0) congestion_.on_round_trip(now - sent.time);
    sent.unacknowledged ^= newly_acknowledged;
    newest_acknowledged_ = std::max(newest_acknowledged_, sent.frame);
    if (sent.whole && sent.unacknowledged == 0) {
      newest_whole_acknowledged_ = std::max(newest_whole_acknowledged_, sent.frame);
      continue;
    }
    for (const Span& span : sent.spans) {
      if (((newly_acknowledged >> span.part) & 1U) != 0)
        acknowledged_.emplace_back(static_cast<std::uint32_t>(sent.frame), span);
    }
  }
}

void DeltaEncoder::count_losses(Time now) {
  if (newest_sent_ - oldest_uncounted_ > kFramesLogged) oldest_uncounted_ = newest_sent_ - kFramesLogged;
  for (; oldest_uncounted_ < newest_sent_; ++oldest_uncounted_) {
    const SentFrame& sent = log_[oldest_uncounted_ % kFramesLogged];
    if (sent.frame != oldest_uncounted_) continue;
    const auto lost = static_cast<unsigned>(std::popcount(sent.unacknowledged));
    if (lost > 0 && now - sent.time < congestion_.loss_timeout()) return;
    congestion_.on_outcome(sent.parts - lost, lost);
  }
}

}  // namespace drover
