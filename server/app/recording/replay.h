// A recording, played to spectators. Its time stands still while nobody is watching.
#pragma once

#include "common/recording/playhead.h"
#include "server/app/show.h"
#include "server/sim/execution.h"

namespace drover {

class Replay final : public Show, private Host {
 public:
  /// Throws RecordingError.
  Replay(RecordingReader recording, const ReplicationSettings& settings, Execution execution = {});
  Replay(const Replay&) = delete;
  Replay& operator=(const Replay&) = delete;
  ~Replay() override = default;

  Hub& hub() override { return hub_; }
  void submit(v1::Command command, Answer answer) override {
    orders_.emplace_back(std::move(command), std::move(answer));
  }
  void attend(Time now) override;
  void advance(Time now, const std::function<bool()>& has_time) override;
  void publish(Time due) override;
  void serve(const Shift& shift) override;
  [[nodiscard]] ShowStatus status() const override;
  std::vector<ShowNote> take_notes() override { return std::exchange(notes_, {}); }

 private:
  Joined join(const std::string& /*name*/) override { return {.refusal = "a replay has no players"}; }
  void leave(std::uint32_t /*player*/) override {}
  void move(std::uint32_t /*player*/, Vec2 /*wanted*/) override {}
  void act(const PlayerAction& /*action*/) override {}
  void command(ConnectionId from, const v1::Command& command) override;
  [[nodiscard]] Vec2 position_of(std::uint32_t /*player*/) const override { return {}; }

  /// Returns why not, if it refuses.
  std::string obey(const v1::Command& command);
  /// Runs something that moves the playhead, and tells clients. Damage pauses the replay, and is returned.
  std::string move_playhead(Time now, const std::function<void()>& work);
  void tell_pace();

  Playhead playhead_;
  Execution execution_;
  Hub hub_;
  std::vector<std::pair<v1::Command, Answer>> orders_;
  std::vector<ShowNote> notes_;
  Time now_;
  Time next_pace_;
  double played_s_ = 0;
  float scale_ = 1;
  bool paused_ = false;
};

}  // namespace drover
