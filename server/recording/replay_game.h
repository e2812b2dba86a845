// A recording, played to spectators. Its time stands still while nobody is watching.
#pragma once

#include "common/recording/playhead.h"
#include "server/game/game_source.h"
#include "server/sim/core/execution.h"

namespace drover {

class ReplayGame final : public GameSource, private Host {
 public:
  /// Throws RecordingError.
  ReplayGame(RecordingReader recording, const ReplicationSettings& settings, Execution execution = {});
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
  std::vector<GameLogLine> take_log_lines() override { return std::exchange(notes_, {}); }

 private:
  Joined join(const std::string& /*name*/) override { return {.refusal = "a replay has no players"}; }
  void leave(std::uint32_t /*player*/) override {}
  void move(std::uint32_t /*player*/, Vec2 /*wanted*/) override {}
  void act(const PlayerAction& /*action*/) override {}
  void command(ConnectionId from, const v1::Command& command) override;
  [[nodiscard]] Vec2 position_of(std::uint32_t /*player*/) const override { return {}; }

  /// Returns why not, if it refuses.
  std::string execute(const v1::Command& command);
  /// Runs something that moves the playhead, and tells clients. Damage pauses the replay, and is returned.
  std::string move_playhead(Time now, const std::function<void()>& work);
  void tell_pace();

  Playhead playhead_;
  Execution execution_;
  ReplicationServer replication_;
  std::vector<std::pair<v1::Command, Answer>> pending_;
  std::vector<GameLogLine> notes_;
  Time now_;
  Time next_pace_;
  double played_s_ = 0;
  float scale_ = 1;
  bool paused_ = false;
};

}  // namespace drover
