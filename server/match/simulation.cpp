#include "drover/simulation.h"
#include "common/geometry/trigonometry.h"
#include "server/match/match.h"
#include "server/scenario/toml.h"
#include "server/sim/definition/names.h"

namespace drover {
namespace {

using Told = Simulation::Event;

Vec2 inward(Point point) { return {point.x, point.y}; }
Point outward(Vec2 point) { return {point.x, point.y}; }

/// Turns the project's own errors into the one that the header names.
template <typename Work>
auto guarded(const Work& work) {
  try {
    return work();
  } catch (const std::runtime_error& error) {
    throw Error(error.what());
  }
}

Agent agent_in(const World& world, Row row) {
  const Body body = world.agents().body(row);
  return {body.id, world.agents().tags[row].kind, outward(body.position), outward(body.velocity),
          angle_of(body.heading)};
}

const Tag& tag_of(const World& world, AgentId id) {
  if (const std::optional<Row> row = world.agents().find(id)) return world.agents().tags[*row];
  throw Error("no living agent has the id " + std::to_string(id));
}

Vec2 place_of(Point point) {
  if (!Box::around({}, 1e6F).contains(inward(point)))
    throw Error("a query needs a finite point, not " + to_text(inward(point)));
  return inward(point);
}

struct Teller {
  const World& world;
  std::vector<Told>& told;

  void operator()(const Spawned& event) const {
    for (std::uint32_t i = 0; i < event.count; ++i) told.push_back({Told::Type::kSpawned, event.first + i});
  }
  void operator()(const Despawned& event) const { told.push_back({Told::Type::kDespawned, event.agent}); }
  void operator()(const Contact& event) const {
    told.push_back({Told::Type::kContact, event.agent, event.player, outward(event.position)});
  }
  void operator()(const Stuck& event) const {
    told.push_back({Told::Type::kStuck, event.agent, 0, outward(event.position)});
  }
  void operator()(const Arrived& event) const {
    told.push_back({Told::Type::kArrived, event.agent, 0, outward(event.position)});
  }
  void operator()(const Unreachable& event) const {
    told.push_back({Told::Type::kUnreachable, event.agent, 0, outward(event.destination)});
  }
  void operator()(const StateChanged& event) const {
    told.push_back({.type = Told::Type::kStateChanged, .agent = event.agent, .text = event.to});
  }
  void operator()(const ZoneCrossed& event) const {
    told.push_back({.type = event.entered ? Told::Type::kEntered : Told::Type::kExited,
                    .agent = event.agent,
                    .text = world.definition().zones[event.zone].name});
  }
  void operator()(const auto& /*unheard_of_outside*/) const {}
};

}  // namespace

struct Simulation::Parts {
  Parts(Scenario scenario, Jobs jobs) : match(std::move(scenario), {.parallel_for = std::move(jobs)}) { match.start(); }

  AgentId apply(const Command& command) {
    const Outcome outcome = match.world().apply(command);
    if (outcome.refusal) throw Error(*outcome.refusal);
    match.attend();
    return outcome.agent;
  }

  Match match;
};

Simulation::Simulation(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

Simulation Simulation::load(const std::string& scenario, Jobs jobs) {
  return Simulation(guarded([&] { return std::make_unique<Parts>(load_scenario(scenario), std::move(jobs)); }));
}

Simulation Simulation::parse(std::string toml, Jobs jobs) {
  return Simulation(
      guarded([&] { return std::make_unique<Parts>(parse_scenario("scenario", std::move(toml)), std::move(jobs)); }));
}

void Simulation::step() { parts_->match.step(); }

std::vector<Told> Simulation::take_events() {
  Match& match = parts_->match;
  std::vector<Told> told;
  for (const drover::Event& event : match.world().events()) std::visit(Teller{match.world(), told}, event);
  match.clear_events();
  for (Remark& remark : match.take_remarks()) {
    const Told::Type other = remark.to == Remark::To::kError ? Told::Type::kScriptError : Told::Type::kLog;
    told.push_back({.type = remark.to == Remark::To::kPlayers ? Told::Type::kMessage : other,
                    .agent = remark.player,
                    .text = std::move(remark.text)});
  }
  return told;
}

std::uint32_t Simulation::join(const std::string& name) { return parts_->apply(Join{name}); }
void Simulation::move_player(std::uint32_t player, Point wanted) { parts_->apply(MovePlayer{player, inward(wanted)}); }

void Simulation::act(std::uint32_t player, const std::string& action, Point aim) {
  const Outcome outcome = parts_->match.act({player, action, inward(aim)}, parts_->match.world().survey());
  if (outcome.refusal) throw Error(*outcome.refusal);
}

std::uint32_t Simulation::spawn(const std::string& kind, Point at) {
  return parts_->apply(Spawn{{.kind = {kind}, .at = inward(at)}});
}
void Simulation::despawn(std::uint32_t agent) { parts_->apply(Despawn{{agent}}); }
void Simulation::teleport(std::uint32_t agent, Point to) { parts_->apply(Teleport{agent, inward(to)}); }
void Simulation::impulse(std::uint32_t agent, Point impulse) { parts_->apply(Impulse{agent, inward(impulse)}); }
void Simulation::set_goal(std::uint32_t agent, Point goal) { parts_->apply(SetGoal{{agent}, inward(goal)}); }
void Simulation::set_value(std::uint32_t agent, const std::string& name, float value) {
  parts_->apply(SetValue{agent, name, value});
}

std::uint32_t Simulation::command(std::string_view type, std::string_view keys) {
  return parts_->apply(
      guarded([&] { return read_command(type, parse_toml(keys), parts_->match.world().definition().places.get()); }));
}

std::uint64_t Simulation::tick() const { return parts_->match.world().tick(); }
int Simulation::tick_rate() const { return static_cast<int>(parts_->match.world().definition().world.tick_rate); }
Point Simulation::size() const { return outward(parts_->match.world().arena().size()); }
std::uint64_t Simulation::hash() const { return parts_->match.world().hash(); }

std::vector<std::string> Simulation::kinds() const {
  std::vector<std::string> names{std::string(kPlayerKindName)};
  for (const KindDefinition& kind : parts_->match.world().definition().kinds) names.push_back(kind.name);
  return names;
}

std::vector<Agent> Simulation::agents() const {
  const World& world = parts_->match.world();
  std::vector<Agent> all;
  all.reserve(world.agents().size());
  world.agents().for_each_in_id_order([&](Row row) { all.push_back(agent_in(world, row)); });
  return all;
}

std::optional<Agent> Simulation::find(std::uint32_t agent) const {
  const std::optional<Row> row = parts_->match.world().agents().find(agent);
  return row ? std::optional(agent_in(parts_->match.world(), *row)) : std::nullopt;
}

std::vector<Agent> Simulation::within(Point center, float radius) const {
  const World& world = parts_->match.world();
  if (std::isnan(radius) || radius < 0) throw Error("a query's radius must be 0 or more");
  std::vector<Agent> found;
  for (const Spot& spot :
       find_within(world.survey(), Box::around(place_of(center), radius), inward(center), radius, {}))
    found.push_back(agent_in(world, world.agents().row_of(tag_of(world, spot.id).slot)));
  return found;
}

Simulation::Hit Simulation::ray(Point from, Point to, std::uint32_t except) const {
  const World& world = parts_->match.world();
  const Vec2 line = place_of(to) - place_of(from);
  const RayHit hit =
      cast_ray(world.survey(), world.arena(), inward(from), normalize(line, {1, 0}), length(line), {.except = except});
  return {hit.agent, hit.wall, outward(hit.position)};
}

std::string Simulation::state(std::uint32_t agent) const {
  const Tag& tag = tag_of(parts_->match.world(), agent);
  const std::vector<StateDefinition>& states = parts_->match.world().kind(tag.kind).states;
  return states.empty() ? "" : states[tag.state].name;
}

float Simulation::value(std::uint32_t agent, const std::string& name) const {
  const World& world = parts_->match.world();
  return guarded([&] {
    if (agent == kNobody)
      return world.values().world[index_named(world.definition().world.values, name, "value", "name")];
    const Tag& tag = tag_of(world, agent);
    return world.values().of(tag.slot)[index_named(world.kind(tag.kind).values, name, "value", "name")];
  });
}

}  // namespace drover
