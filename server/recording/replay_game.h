// A recording, played to spectators. Its time stands still while nobody is watching.
#pragma once

#include "common/jobs/parallel_for.h"
#include "common/recording/playhead.h"
#include "server/game/game_source.h"
#include "server/game/time_control.h"

namespace drover {

class ReplayGame final : public GameSource, private Host {
 public:
  /// Throws RecordingError.
  ReplayGame(RecordingReader recording, const ReplicationSettings& settings, ParallelFor parallel_for = {});
  ReplayGame(const ReplayGame&) = delete;
  ReplayGame& operator=(const ReplayGame&) = delete;
  ~ReplayGame() override = default;

  ReplicationServer& replication() override { return replication_; }
  void submit(v1::Command command, Answer answer) override {
    pending_.emplace_back(std::move(command), std::move(answer));
  }
  void poll(Time now) override;
  void advance(Time now, const std::function<bool()>& has_time) override;
  void publish(Time due) override;
  void send_snapshots(const SendBudget& budget) override;
  [[nodiscard]] GameStatus status() const override;
  std::vector<GameLogLine> take_log_lines() override { return std::exchange(log_lines_, {}); }

 private:
  Joined join(const std::string& /*name*/) override { return {.refusal = "a replay has no players"}; }
  void leave(std::uint32_t /*player*/) override {}
  void move(std::uint32_t /*player*/, Vec2 /*wanted*/) override {}
  void act(const PlayerAction& /*action*/) override {}
  void command(ConnectionId from, const v1::Command& command) override;
  [[nodiscard]] Vec2 position_of(std::uint32_t /*player*/) const override { return {}; }

  // Each of these returns an error for the admin, or an empty string.
  std::string execute(const v1::Command& command);
  std::string resume();
  std::string set_time_scale(float scale);
  std::string step(std::uint32_t ticks);
  std::string seek(double seconds);
  /// Runs `motion`, and sends clients what the playhead has passed. Damage to the file pauses the replay.
  std::string move_playhead(Time now, const std::function<void()>& motion);

  void announce_pace();

  Playhead playhead_;
  ParallelFor parallel_for_;
  ReplicationServer replication_;
  std::vector<std::pair<v1::Command, Answer>> pending_;
  std::vector<GameLogLine> log_lines_;
  Time now_;
  Time next_pace_announcement_;
  TimeControl time_control_;
  double played_s_ = 0;  ///< The position in the recording, which may lie between two frames.
};

}  // namespace drover
