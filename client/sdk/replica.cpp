#include "client/sdk/replica.h"

#include "common/wire/plain.h"
#include "common/wire/prefetch.h"

namespace drover {
namespace {

constexpr double kMaxExtrapolationSeconds = 0.25;

using Sample = Replica::Sample;

AgentView extrapolate(const Sample& sample, double time_s, float time_rate) {
  const AgentState& agent = *sample.state;
  const auto lead_s =
      static_cast<float>(std::clamp(time_s - sample.time_s, -kMaxExtrapolationSeconds, kMaxExtrapolationSeconds));
  return {agent.id, agent.kind, agent.position() + agent.velocity() * (lead_s * time_rate), agent.velocity(),
          agent.facing()};
}

AgentView interpolate(const Sample& before, const Sample& after, double time_s, float time_rate) {
  const AgentState& from = *before.state;
  if (!after.is_agent() || after.state->id != from.id || after.state->jumps != from.jumps)
    return extrapolate(before, time_s, time_rate);
  const AgentState& to = *after.state;
  const auto share =
      static_cast<float>(std::clamp((time_s - before.time_s) / std::max(after.time_s - before.time_s, 1e-3), 0., 1.));
  const Vec2 facing = to.facing();
  return {from.id, from.kind, lerp(from.position(), to.position(), share), lerp(from.velocity(), to.velocity(), share),
          normalize(lerp(from.facing(), facing, share), facing)};
}

}  // namespace

const Replica::StoredFrame* Replica::find(std::uint64_t number) const {
  const StoredFrame& frame = frames_[number % kFramesKept];
  return frame.number == number && number != 0 ? &frame : nullptr;
}

Replica::Result Replica::apply(const v1::Snapshot& snapshot, double time_s) {
  constexpr std::uint64_t kHeadroom = std::uint64_t{1} << 32U;  // so that counting back never passes 0
  const std::uint64_t number = newest_ == 0 ? kHeadroom + snapshot.frame()
                                            : newest_ + ahead_by(snapshot.frame(), static_cast<std::uint32_t>(newest_));
  if (snapshot.part() > snapshot.last_part() || snapshot.last_part() >= kMaxParts) return Result::kMalformed;
  const std::uint64_t part = std::uint64_t{1} << snapshot.part();
  StoredFrame& frame = frames_[number % kFramesKept];
  const bool repeated = frame.number == number && (frame.parts & part) != 0;
  if (repeated || number + kFramesKept <= newest_ || (snapshot.has_agents() && number <= newest_))
    return Result::kIgnored;

  const Result result = snapshot.has_agents() ? read_columns(snapshot.agents()) : read_compact(snapshot, number);
  if (result != Result::kApplied) return result;
  began_frame_ = frame.number != number;
  if (began_frame_) {
    evict(frame);
    frame.seats.clear();
    frame = {.number = number, .tick = snapshot.tick(), .time_s = time_s, .seats = std::move(frame.seats)};
  }
  frame.parts |= part;
  newest_ = std::max(newest_, number);
  store(frame);
  update_latest(number);
  return result;
}

Replica::Result Replica::read_compact(const v1::Snapshot& snapshot, std::uint64_t number) {
  prefetch(std::span(frames_));
  compact::Baselines baselines;
  for (std::uint32_t age = 1; age <= kMaxBaselineAge; ++age) {
    if (const StoredFrame* then = find(number - age)) {
      baselines.at(age) = {then->seats, {snapshot.tick() - then->tick, tick_rate_}};
    } else {
      baselines.at(age).forgotten = number - age + kFramesKept <= newest_;
    }
  }
  prefetch(std::span(latest_));
  if (decoded_.states.capacity() < latest_.size()) {
    decoded_.states.clear();
    decoded_.states.reserve(latest_.size() + latest_.size() / 4);
  }
  const auto origin = compact::Origin::at({snapshot.player_position().x(), snapshot.player_position().y()});
  switch (read_part(snapshot.compact(), origin, baselines, kinds_, decoded_)) {
    case compact::ReadResult::kOk: return Result::kApplied;
    case compact::ReadResult::kTooLate: return Result::kIgnored;
    case compact::ReadResult::kMalformed: break;
  }
  return Result::kMalformed;
}

/// Makes seat updates by merging this snapshot's ids with the last snapshot's. Both lists are sorted.
Replica::Result Replica::read_columns(const v1::AgentColumns& columns) {
  thread_local std::vector<AgentState> agents;
  if (!read_plain(columns, kinds_, agents)) return Result::kMalformed;
  SeatUpdates& updates = decoded_;
  updates.first_seat = 0;
  updates.states.assign(latest_.size(), SeatUpdates::kNotMentioned);
  std::vector<SeatAssignment> assignments;
  assignments.reserve(agents.size());
  std::vector<std::uint32_t> freed;
  auto old = assignments_.begin();
  for (const AgentState& agent : agents) {
    for (; old != assignments_.end() && old->id < agent.id; ++old) freed.push_back(old->seat);
    if (old != assignments_.end() && old->id == agent.id) {
      assignments.push_back(*old++);
    } else if (free_seats_.empty()) {
      assignments.push_back({agent.id, static_cast<std::uint32_t>(updates.states.size())});
      updates.states.emplace_back();
    } else {
      assignments.push_back({agent.id, free_seats_.back()});
      free_seats_.pop_back();
    }
    updates.states[assignments.back().seat] = agent;
  }
  for (; old != assignments_.end(); ++old) freed.push_back(old->seat);
  for (const std::uint32_t seat : freed) {
    updates.states[seat] = SeatUpdates::kLeft;
    free_seats_.push_back(seat);
  }
  assignments_ = std::move(assignments);
  return Result::kApplied;
}

void Replica::evict(const StoredFrame& frame) {
  if (frame.number < last_complete_frame_) return;
  for (std::size_t seat = 0; seat < frame.seats.size(); ++seat) {
    if (latest_[seat].id == 0 || latest_[seat].frame != static_cast<std::uint32_t>(frame.number)) continue;
    evicted_.resize(latest_.size());
    evicted_[seat] = {frame.seats[seat], frame.time_s};
  }
}

void Replica::store(StoredFrame& frame) {
  SeatUpdates& updates = decoded_;
  updates_ = updates.states;
  first_updated_seat_ = updates.first_seat;
  // Usually the part is the whole frame, and its memory becomes the frame's.
  if (frame.seats.empty() && updates.first_seat == 0) return frame.seats.swap(updates.states);
  frame.seats.resize(std::max(frame.seats.size(), updates.first_seat + updates.states.size()));
  updates.for_each([&](std::uint32_t seat, const AgentState& state) { frame.seats[seat] = state; });
}

/// A late part is still kept as a baseline, but does not replace the states from a newer frame.
void Replica::update_latest(std::uint64_t frame) {
  removals_.clear();
  latest_.resize(std::max(latest_.size(), first_updated_seat_ + updates_.size()),
                 {.frame = static_cast<std::uint32_t>(newest_ - kFramesKept)});
  const auto number = static_cast<std::uint32_t>(frame);
  const bool is_late = frame != newest_;
  std::size_t agents = updates_.size();
  const auto beyond = std::span(latest_).subspan(first_updated_seat_ + updates_.size());
  bool is_complete =
      first_updated_seat_ == 0 && std::ranges::all_of(beyond, [](const Latest& latest) { return latest.id == 0; });
  const std::span<const AgentState> states = updates_;
  const std::span<Latest> seats = std::span(latest_).subspan(first_updated_seat_);
  for (std::size_t i = 0; i < states.size(); ++i) {
    const AgentState& state = states[i];
    Latest& latest = seats[i];
    if (state.id == latest.id && state.id != 0 && !is_late) [[likely]] {
      latest.frame = number;
      continue;
    }
    if (state.id == 0) --agents;
    if (!SeatUpdates::is_mentioned(state)) {
      if (latest.id != 0) is_complete = false;
    } else if (!is_late || ahead_by(latest.frame, number) < 0) {
      if (latest.id != state.id && latest.id != 0) removals_.push_back({latest.id, state == SeatUpdates::kDied});
      latest = {state.id, number};
    }
  }
  if (is_complete) last_complete_frame_ = std::max(last_complete_frame_, frame);
  agents_updated_ = agents;
}

void Replica::write_ack(v1::Ack& ack) const {
  constexpr std::uint32_t kFramesAcknowledged = 16;
  ack.set_frame(static_cast<std::uint32_t>(newest_));
  ack.clear_parts();
  for (std::uint32_t age = 0; age < kFramesAcknowledged; ++age) {
    const StoredFrame* frame = find(newest_ - age);
    ack.add_parts(frame != nullptr ? frame->parts : 0);
  }
}

void Replica::sample(double time_s, float time_rate, std::vector<AgentView>& agents) const {
  std::vector<const StoredFrame*> frames;  // newest first
  for (std::uint32_t age = 0; age < kFramesKept; ++age) {
    if (const StoredFrame* frame = find(newest_ - age)) frames.push_back(frame);
  }
  const auto now = std::ranges::find_if(frames, [&](const StoredFrame* frame) { return frame->time_s <= time_s; });

  agents.clear();
  for (std::size_t seat = 0; seat < latest_.size(); ++seat) {
    const auto first_mention = [seat](auto from, const auto& end) {
      for (; from != end; ++from) {
        const StoredFrame& frame = **from;
        if (seat < frame.seats.size() && SeatUpdates::is_mentioned(frame.seats[seat]))
          return Sample{&frame.seats[seat], frame.time_s};
      }
      return Sample{};
    };
    const Sample latest = newest_sample(seat);
    const bool settled = latest.time_s <= time_s;
    const Sample before = settled ? latest : first_mention(now, frames.end());
    const Sample after = settled ? Sample{} : first_mention(std::make_reverse_iterator(now), frames.rend());
    if (before.is_agent()) {
      agents.push_back(interpolate(before, after, time_s, time_rate));
    } else if (before.state == nullptr && after.is_agent()) {
      agents.push_back(extrapolate(after, time_s, time_rate));  // new, or last heard of before the oldest frame kept
    }
  }
}

double Replica::tick_at(double time_s, float time_rate) const {
  const StoredFrame* after = nullptr;
  for (std::uint32_t age = 0; age < kFramesKept; ++age) {
    const StoredFrame* frame = find(newest_ - age);
    if (frame == nullptr) continue;
    if (frame->time_s <= time_s) {
      const double ticks_per_second =
          after != nullptr ? static_cast<double>(after->tick - frame->tick) / (after->time_s - frame->time_s)
                           : tick_rate_ * double{time_rate};
      return static_cast<double>(frame->tick) +
             ticks_per_second * std::min(time_s - frame->time_s, after != nullptr ? 1. : kMaxExtrapolationSeconds);
    }
    after = frame;
  }
  return after != nullptr ? static_cast<double>(after->tick) : 0;
}

}  // namespace drover
