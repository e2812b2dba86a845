#include "server/recording/replay_game.h"

#include <algorithm>

namespace drover {

ReplayGame::ReplayGame(RecordingReader recording, const ReplicationSettings& settings, Execution execution)
    : playhead_(std::move(recording)),
      execution_(std::move(execution)),
      replication_(settings, *this, playhead_.world()),
      played_s_(playhead_.seconds()) {
  playhead_.take_changes();
  replication_.admit_only_spectators();
  tell_pace();
  const RecordingReader& file = playhead_.recording();
  if (file.is_cut_short() || file.is_damaged())
    notes_.push_back({LogLevel::kWarning, file.name() + (file.is_damaged() ? ": is damaged" : ": is cut short") +
                                              "; what comes before that will play"});
}

void ReplayGame::command(ConnectionId from, const v1::Command& command) {
  submit(command, [this, from](v1::Reply reply) { replication_.reply(from, std::move(reply)); });
}

void ReplayGame::poll(Time now) {
  now_ = now;
  for (const auto& [command, answer] : std::exchange(pending_, {})) {
    v1::Reply reply;
    reply.set_id(command.id());
    reply.set_error(execute(command));
    reply.set_tick(playhead_.frame().tick);
    if (reply.error().empty()) tell_pace();
    answer(std::move(reply));
  }
}

std::string ReplayGame::execute(const v1::Command& command) {
  const auto seek = [this](double seconds) {
    return move_playhead(now_, [&] { playhead_.seek(played_s_ = std::min(seconds, playhead_.length_s())); });
  };
  switch (command.what_case()) {
    case v1::Command::kPause: paused_ = true; return {};
    case v1::Command::kResume: paused_ = false; return played_s_ < playhead_.length_s() ? "" : seek(0);
    case v1::Command::kRestart: return seek(0);
    case v1::Command::kSeek:
      return command.seek().seconds() >= 0 ? seek(command.seek().seconds()) : "seek.seconds must be 0 or more";
    case v1::Command::kSetTimeScale: {
      const float scale = command.set_time_scale().scale();
      if (std::isnan(scale) || scale < 0.01F || scale > 16) return "set_time_scale.scale must be from 0.01 to 16";
      scale_ = scale;
      return {};
    }
    case v1::Command::kStep: {
      paused_ = true;
      const double seconds =
          playhead_.seconds() + command.step().ticks() / static_cast<double>(playhead_.world().tick_rate);
      if (seconds > played_s_ + 5) return seek(seconds);
      return move_playhead(now_, [&] {
        playhead_.next_frame();
        playhead_.play_to(seconds + 1e-6);
        played_s_ = playhead_.seconds();
      });
    }
    default: return "the command is not one that a replay takes: pause, resume, step, seek, restart or set_time_scale";
  }
}

std::string ReplayGame::move_playhead(Time now, const std::function<void()>& work) {
  std::string damage;
  try {
    work();
  } catch (const RecordingError& error) {
    damage = error.what();
    notes_.push_back({LogLevel::kWarning, damage + "; seek past that to go on"});
    paused_ = true;
  }
  const Playhead::Changes changes = playhead_.take_changes();
  const WorldInfo& world = playhead_.world();
  if (changes.new_world) {
    replication_.begin_epoch(world, now);
  } else if (changes.scenery) {
    replication_.change_kinds(world.kinds, world.view_radius);
    replication_.change_obstacles(world.arena);
  }
  for (const v1::Event& message : changes.messages) replication_.say(0, message);
  return damage;
}

void ReplayGame::advance(Time now, const std::function<bool()>& /*has_time*/) {
  if (paused_ || replication_.status().spectators == 0) return;
  played_s_ = std::min(played_s_ + scale_ / static_cast<double>(playhead_.world().tick_rate), playhead_.length_s());
  move_playhead(now, [this] { playhead_.play_to(played_s_ + 1e-6); });
  paused_ |= played_s_ >= playhead_.length_s();
  if (!paused_ && now < next_pace_) return;
  next_pace_ = now + std::chrono::milliseconds(250);
  tell_pace();
}

void ReplayGame::publish(Time due) {
  replication_.publish([this](Frame& frame) { frame = playhead_.frame(); }, due, execution_.parallel_for);
}

void ReplayGame::send_snapshots(const SendBudget& budget) {
  replication_.send_snapshots(budget, execution_.parallel_for);
}

void ReplayGame::tell_pace() {
  v1::Pace pace;
  pace.set_paused(paused_);
  pace.set_time_scale(scale_);
  pace.set_recording_seconds(playhead_.length_s());
  pace.set_played_seconds(played_s_);
  replication_.change_pace(pace);
}

GameStatus ReplayGame::status() const {
  const Frame& frame = playhead_.frame();
  return {.tick = frame.tick,
          .agents = frame.agents.size() - std::ranges::count(frame.agents, 0U, &AgentState::id),
          .tick_rate = playhead_.world().tick_rate,
          .snapshot_rate = playhead_.world().snapshot_rate,
          .paused = paused_};
}

}  // namespace drover
