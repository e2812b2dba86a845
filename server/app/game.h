// A world joined to its clients. It has no sockets and no clock, so tests can run it in virtual time.
#pragma once

#include "server/app/show.h"
#include "server/sim/world.h"

namespace drover {

class Game final : public Show, private Host {
 public:
  Game(World world, const ReplicationSettings& settings, Execution execution = {}, Hub::Counters first = {});
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;
  ~Game() override = default;

  /// Steps the world, and tells players what happened to them.
  void step(Time now);
  /// Sends everyone a snapshot of the world as it is.
  void publish(Time due, Time now) override;
  void submit(v1::Command command, Answer answer) override;
  void attend(Time /*now*/) override {}
  void advance(Time now, const std::function<bool()>& /*has_time*/) override { step(now); }
  [[nodiscard]] ShowStatus status() const override;
  std::vector<ShowNote> take_notes() override { return {}; }
  /// Puts another world in this one's place, and starts a new epoch.
  void replace_world(World world, Time now);

  /// Of the last step, and of the commands before it.
  [[nodiscard]] std::span<const Event> events() const { return events_; }
  [[nodiscard]] World& world() { return world_; }
  Hub& hub() override { return hub_; }

 private:
  Joined join(const std::string& name) override;
  void act(const PlayerAction& /*action*/) override {}
  void command(ConnectionId /*from*/, const v1::Command& /*command*/) override {}
  void leave(std::uint32_t player) override;
  void move(std::uint32_t player, Vec2 wanted) override;
  [[nodiscard]] Vec2 position_of(std::uint32_t player) const override;

  World world_;
  Execution execution_;
  Hub hub_;
  std::vector<Event> events_;
};

}  // namespace drover
