// Fog and private values: what a player may not see is nowhere in what it receives.
#include <gmock/gmock.h>

#include "tests/support/agents.h"
#include "tests/support/property.h"
#include "tests/support/rig.h"

namespace drover {
namespace {

using testing::ElementsAre;

/// Every tick is a frame and the links have no delay, so each message can be held against the world as it is.
constexpr const char* kBattle = R"(
  rules = "game.lua"
  world = { size = [120, 120], tick_rate = 20, snapshot_rate = 20, fog = true, values = { round = 1, plan = { initial = 5, visible = "server" } } }
  spawns = [
    { kind = "unit", count = 20, team = 1 }, { kind = "unit", count = 20, team = 2 }, { kind = "unit", count = 20 },
    { kind = "wolf", count = 6, team = 3 },
  ]
  [player]
  spawn = [0, 0, 120, 120]
  sight = 12
  view_radius = 30
  values = { all = 1, team = { initial = 1, visible = "team" }, owner = { initial = 1, visible = "owner" }, server = { initial = 1, visible = "server" } }
  [kinds.unit]
  sight = 6
  max_speed = 12
  behaviors = [{ type = "wander" }]
  values = { all = 1, team = { initial = 1, visible = "team" }, owner = { initial = 1, visible = "owner" }, server = { initial = 1, visible = "server" } }
  [kinds.wolf]
  like = "unit"
  behaviors = [{ type = "pursue", target = "player" }])";

constexpr const char* kUpheaval = R"(
  local names = { "all", "team", "owner", "server" }
  local function any(list) return list[math.random(#list)] end
  local function anywhere() return { math.random() * 120, math.random() * 120 } end
  function on_join(player) drover.set_team { agent = player, team = math.random(0, 2) } end
  function on_tick(tick)
    local players, units = drover.players(), drover.within { kind = "unit" }
    if #players == 0 then return end
    for _, id in ipairs { any(units), any(units), any(players) } do
      drover.set_value { agent = id, name = any(names), value = tick + 1 }
    end
    drover.send { name = "bang", at = anywhere() }
    local turn = tick % 10
    if turn == 0 then drover.despawn { agent = any(units) } end
    if turn == 0 then drover.spawn { kind = "unit", team = math.random(0, 2), at = anywhere() } end
    if turn == 2 then drover.set_team { agent = any(units), team = math.random(0, 2) } end
    if turn == 4 then drover.set_owner { agent = any(units), owner = any(players) } end
    if turn == 6 then drover.teleport { agent = any(units), to = anywhere() } end
    if tick % 30 == 8 then drover.set_team { agent = any(players), team = math.random(0, 2) } end
  end)";

/// The rules of the manual, worked out by looking at every pair.
class FogOracle {
 public:
  FogOracle(const World& world, AgentId player) : world_(world), player_(world.living_agent(player, "test")) {
    std::ranges::copy_if(agents_of(world), std::back_inserter(eyes_), [this](const AgentInfo& agent) {
      const Team team = player_.allegiance.team;
      return agent.allegiance.team == team && (team != kNoTeam || is_owner_of(agent));
    });
  }

  /// `slack` lengthens every sight, or shortens it, to allow for quantised positions.
  [[nodiscard]] bool sees(Vec2 point, float slack) const {
    return std::ranges::any_of(eyes_, [&](const AgentInfo& eye) {
      return distance(eye.body.position, point) <= (eye.kind == kPlayerKind ? 12.F : 6.F) + slack;
    });
  }

  [[nodiscard]] std::set<AgentId> seen(float slack) const {
    std::set<AgentId> ids;
    for (const AgentInfo& agent : agents_of(world_)) {
      if (sees(agent.body.position, slack)) ids.insert(agent.body.id);
    }
    return ids;
  }

  /// The agent's values, with 0 for each that is private from the player.
  [[nodiscard]] std::vector<float> values_of(AgentId id) const {
    const AgentInfo agent = world_.living_agent(id, "test");
    const bool is_ally = agent.allegiance.team != kNoTeam && agent.allegiance.team == player_.allegiance.team;
    return {agent.values[0], is_ally || is_owner_of(agent) ? agent.values[1] : 0,
            is_owner_of(agent) ? agent.values[2] : 0, 0};
  }

 private:
  [[nodiscard]] bool is_owner_of(const AgentInfo& agent) const {
    return agent.body.id == player_.body.id || agent.allegiance.owner == player_.body.id;
  }

  const World& world_;
  AgentInfo player_;
  std::vector<AgentInfo> eyes_;
};

constexpr float kQuantum = 0.05F;

/// Checks all that one client receives.
class FogWitness {
 public:
  FogWitness(Rig& rig, const SessionOptions& options) : rig_(rig), options_(options), peer_(&rig.connect(options)) {}

  void reconnect() {
    rig_.cut(*peer_);
    peer_ = &rig_.connect(options_, {}, peer_->session.resume_secret());
    ticks_played_ = 0;
  }

  void check_tick() {
    if (peer_->session.epoch() == nullptr) return;
    const FogOracle oracle(rig_.world(), peer_->id());
    const std::set<AgentId> before = std::exchange(may_see_, oracle.seen(kQuantum));
    check_snapshots(before);
    if (++ticks_played_ > 2) RC_ASSERT(std::ranges::includes(peer_->ids_in_view(), oracle.seen(-kQuantum)));
    for (const SocketMessage& bytes : rig_.sent.messages) {
      v1::ServerMessage message;
      if (bytes.connection == peer_->connection && parse(bytes.bytes, message)) check(message, oracle);
    }
  }

  [[nodiscard]] int records_checked() const { return records_checked_; }

 private:
  void check_snapshots(const std::set<AgentId>& before) {
    for (const auto& update : std::exchange(peer_->updates, {})) RC_ASSERT(may_see_.contains(update.first));
    for (const Removal& removal : std::exchange(peer_->removals, {})) {
      if (removal.died) RC_ASSERT(before.contains(removal.id));
    }
    RC_ASSERT(std::ranges::includes(may_see_, peer_->ids_in_view()));
    RC_ASSERT(peer_->wrong_states == 0U);
  }

  void check(const v1::ServerMessage& message, const FogOracle& oracle) {
    for (const v1::AgentDetails& agent : message.details().agents()) {
      RC_ASSERT(may_see_.contains(agent.id()));
      RC_ASSERT(std::ranges::equal(agent.values(), oracle.values_of(agent.id())));
      ++records_checked_;
    }
    if (message.details().world_values_size() > 0) RC_ASSERT(message.details().world_values(1) == 0);
    for (const v1::PlayerName& player : message.roster().joined()) RC_ASSERT(may_see_.contains(player.id()));
    const v1::Event& event = message.event();
    if (event.contact().agent_id() != 0) RC_ASSERT(oracle.sees(from_wire(event.contact().position()), 1));
    if (event.has_custom()) RC_ASSERT(oracle.sees(from_wire(event.custom().at()), kQuantum) || is_turmoil(event));
    RC_ASSERT(!message.has_event() || event.has_contact() || event.has_custom());
  }

  /// The script sends its event before it moves anyone, so on these ticks the sight that counted is already gone.
  static bool is_turmoil(const v1::Event& event) { return event.tick() % 2 == 0; }

  Rig& rig_;
  SessionOptions options_;
  Peer* peer_;
  std::set<AgentId> may_see_;
  int ticks_played_ = 0;
  int records_checked_ = 0;
};

TEST(Fog, APlayerReceivesAllThatItsTeamSeesAndNothingElseByAnyRoute) {
  expect_property(4, [] {
    Rig rig(kBattle, {.script = "math.randomseed(" + std::to_string(draw_int(0, 9999)) + ")" + kUpheaval,
                      .threads = draw_int(1, 4)});
    std::vector<FogWitness> witnesses;
    witnesses.emplace_back(rig, SessionOptions{.name = "udp", .names = true});
    witnesses.emplace_back(rig, SessionOptions{.name = "compact", .udp = false, .names = true});
    witnesses.emplace_back(rig, SessionOptions{.name = "plain", .compact = false, .udp = false, .names = true});
    const int drop = draw_int(40, 120);
    for (int tick = 0; tick < 160; ++tick) {
      rig.tick();
      for (FogWitness& witness : witnesses) witness.check_tick();
      if (tick == drop) std::ranges::for_each(witnesses, &FogWitness::reconnect);
    }
    RC_ASSERT(rig.world().population(kPlayerKind) == 3U);
    for (const FogWitness& witness : witnesses) RC_ASSERT(witness.records_checked() > 10);
  });
}

class Fogged : public testing::Test {
 protected:
  Fogged() {
    rig.replication().admitter().set_authenticator(
        [](const v1::Hello& hello) { return Admission{.may_play = hello.token() != "watcher"}; });
  }

  Peer& join(const SessionOptions& options = {}) {
    Peer& peer = rig.connect(options);
    rig.run(0.5);
    return peer;
  }

  Rig rig{R"(
    world = { size = [2000, 100], fog = true }
    player = { spawn = [10, 50], team = 1, sight = 10, view_radius = 40 }
    kinds.scout = { sight = 5, values.gold = { initial = 7, visible = "owner" } }
    spawns = [
      { kind = "scout", at = [1900, 50], team = 1 }, { kind = "scout", at = [1904, 50], team = 2 },
      { kind = "scout", at = [30, 50], team = 2 },
    ])"};
};

TEST_F(Fogged, AFarScoutShowsMoreThanTheViewRadiusDoes) { EXPECT_THAT(join().ids_in_view(), ElementsAre(1, 2, 4)); }

TEST_F(Fogged, AChangeToAPrivateValueSendsOthersNothingAtAll) {
  join({.udp = false});
  rig.command(R"({"set_value":{"agent":2,"name":"gold","value":9}})");
  rig.run(1, [&] {
    for (const SocketMessage& bytes : rig.sent.messages) {
      v1::ServerMessage message;
      EXPECT_TRUE(parse(bytes.bytes, message) && !message.has_details());
    }
  });
}

TEST_F(Fogged, WatchingNeedsATokenThatGrantsIt) {
  const v1::Goodbye refusal = join({.spectator = true}).session.goodbye().value_or(v1::Goodbye());
  EXPECT_EQ(refusal.reason(), v1::GOODBYE_REASON_UNAUTHORIZED);
  EXPECT_THAT(refusal.detail(), testing::HasSubstr("fog"));
  Peer& watcher = join({.token = "watcher", .spectator = true});
  watcher.session.look_at({30, 50}, 20);
  rig.run(0.5);
  EXPECT_THAT(watcher.ids_in_view(), ElementsAre(3));
}

TEST(Fog, ASpectatorIsDismissedWhenAWorldWithFogIsLoaded) {
  Rig rig("world.size = [100, 100]");
  const Peer& watcher = rig.connect({.spectator = true});
  rig.run(0.5);
  ASSERT_EQ(rig.command(R"({"load_scenario":{"toml":"world = { size = [100, 100], fog = true }"}})").error(), "");
  rig.run(0.5);
  EXPECT_EQ(watcher.session.goodbye().value_or(v1::Goodbye()).reason(), v1::GOODBYE_REASON_UNAUTHORIZED);
}

}  // namespace
}  // namespace drover
