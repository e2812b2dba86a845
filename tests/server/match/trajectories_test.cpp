// Pins where every agent of every built-in scenario goes. The digests come from positions alone, through the installed
// interface, so they hold across any change to the state hash or to how the world is stored.
#include <gmock/gmock.h>

#include <bit>
#include <map>
#include <sstream>

#include "drover/simulation.h"
#include "server/scenario/built_in.h"
#include "tests/support/process.h"

namespace drover {
namespace {

constexpr std::uint64_t kTicks = 1800;
constexpr std::uint64_t kTicksPerSample = 10;

/// 64-bit FNV-1a, a word at a time.
class Digest {
 public:
  void add(std::uint32_t word) { value_ = (value_ ^ word) * 0x100000001b3; }
  void add(float number) { add(std::bit_cast<std::uint32_t>(number)); }
  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = 0xcbf29ce484222325;
};

/// The nearest NPC's position, or the player's own if there is none.
Point nearest_npc(const Simulation& world, Point player) {
  Point nearest = player;
  float least = std::numeric_limits<float>::infinity();
  for (const Agent& agent : world.agents()) {
    const float dx = agent.position.x - player.x;
    const float dy = agent.position.y - player.y;
    if (agent.kind == 0 || dx * dx + dy * dy >= least) continue;
    least = dx * dx + dy * dy;
    nearest = agent.position;
  }
  return nearest;
}

/// Three players. The tourist walks from corner to corner. The hunter walks at the nearest NPC, and shoots it if the
/// game has weapons. The intruder joins late, appears in front of one NPC after another, and leaves.
class ScriptedPlayers {
 public:
  ScriptedPlayers(Simulation& world, bool armed)
      : world_(world), armed_(armed), tourist_(world.join("tourist")), hunter_(world.join("hunter")) {}

  void play() {
    const std::uint64_t tick = world_.tick();
    const std::uint64_t corner = tick / 240 % 4;
    const Point size = world_.size();
    world_.move_player(tourist_, {size.x * (corner % 3 == 0 ? 0.3F : 0.7F), size.y * (corner < 2 ? 0.3F : 0.7F)});

    if (tick % 15 == 0) prey_ = nearest_npc(world_, world_.find(hunter_).value().position);
    world_.move_player(hunter_, prey_);
    if (armed_ && tick % 15 == 0) world_.act(hunter_, tick % 300 == 0 ? "blast" : "shoot", prey_);

    if (tick == 300) intruder_ = world_.join("intruder");
    if (tick >= 300 && tick < 1500 && tick % 150 == 0) intrude(tick / 150);
    if (tick == 1500) world_.despawn(intruder_);
  }

 private:
  void intrude(std::uint64_t turn) {
    const std::vector<Agent> agents = world_.agents();
    const Agent& host = agents[turn % agents.size()];
    world_.teleport(intruder_, {host.position.x + host.velocity.x, host.position.y + host.velocity.y});
  }

  Simulation& world_;
  bool armed_;
  std::uint32_t tourist_;
  std::uint32_t hunter_;
  std::uint32_t intruder_ = 0;
  Point prey_;
};

struct Playthrough {
  std::uint64_t digest = 0;
  std::map<Simulation::Event::Type, int> events;
  std::vector<std::string> messages;
};

Playthrough play(const std::string& scenario) {
  Simulation world = Simulation::load(scenario);
  ScriptedPlayers players(world, scenario == "horde");
  Playthrough playthrough;
  Digest digest;
  while (world.tick() < kTicks) {
    players.play();
    world.step();
    for (const Simulation::Event& event : world.take_events()) {
      ++playthrough.events[event.type];
      if (event.type == Simulation::Event::Type::kMessage) playthrough.messages.push_back(event.text);
    }
    if (world.tick() % kTicksPerSample != 0) continue;
    for (const Agent& agent : world.agents()) {
      digest.add(agent.id);
      digest.add(agent.position.x);
      digest.add(agent.position.y);
    }
  }
  playthrough.digest = digest.value();
  return playthrough;
}

std::vector<std::string> scenario_names() {
  std::vector<std::string> names;
  for (const BuiltIn& scenario : built_in_scenarios()) names.emplace_back(scenario.name);
  return names;
}

std::string test_name(const testing::TestParamInfo<std::string>& info) {
  std::string name = info.param;
  std::ranges::replace(name, '/', '_');
  return name;
}

using Trajectories = testing::TestWithParam<std::string>;
INSTANTIATE_TEST_SUITE_P(, Trajectories, testing::ValuesIn(scenario_names()), test_name);

TEST_P(Trajectories, AreAsPinned) {
  std::ostringstream line;
  line << '\n' << GetParam() << ' ' << std::hex << play(GetParam()).digest << '\n';
  EXPECT_TRUE(read_text(source_folder() / "tests/vectors/trajectories.txt").find(line.str()) != std::string::npos)
      << "Agents move differently. If they are meant to, raise kSimulationRevision and pin this line:" << line.str();
}

TEST(ScriptedPlayers, AreChasedAndCaught) {
  EXPECT_GT(play("chase").events[Simulation::Event::Type::kContact], 10);
  EXPECT_GT(play("guards").events[Simulation::Event::Type::kStateChanged], 4);
}

TEST(ScriptedPlayers, BringOnAWaveAndFightIt) {
  Playthrough horde = play("horde");
  EXPECT_THAT(horde.messages, testing::Contains("Wave 1"));
  EXPECT_GT(horde.events[Simulation::Event::Type::kDespawned], 10);
  EXPECT_EQ(horde.events[Simulation::Event::Type::kScriptError], 0);
}

}  // namespace
}  // namespace drover
