#include "drover/simulation.h"
#include "common/geometry/trigonometry.h"
#include "server/match/match.h"
#include "server/scenario/toml.h"
#include "server/sim/definition/names.h"

namespace drover {
namespace {

using PublicEvent = Simulation::Event;

Vec2 from_public(Point point) { return {point.x, point.y}; }
Point to_public(Vec2 point) { return {point.x, point.y}; }

/// Turns the project's own errors into the one that the header names.
template <typename Work>
auto guarded(const Work& work) {
  try {
    return work();
  } catch (const std::runtime_error& error) {
    throw Error(error.what());
  }
}

Agent to_public(const AgentInfo& agent) {
  const Body& body = agent.body;
  return {body.id, agent.kind, to_public(body.position), to_public(body.velocity), angle_of(body.heading)};
}

AgentInfo living_agent(const World& world, AgentId id) {
  if (const std::optional<AgentInfo> agent = world.agent(id)) return *agent;
  throw Error("no living agent has the id " + std::to_string(id));
}

Vec2 place_of(Point point) {
  if (!Box::around({}, 1e6F).contains(from_public(point)))
    throw Error("a query needs a finite point, not " + to_text(from_public(point)));
  return from_public(point);
}

struct EventConverter {
  const World& world;
  std::vector<PublicEvent>& events;

  void operator()(const Spawned& event) const {
    for (std::uint32_t i = 0; i < event.count; ++i) events.push_back({PublicEvent::Type::kSpawned, event.first + i});
  }
  void operator()(const Despawned& event) const { events.push_back({PublicEvent::Type::kDespawned, event.agent}); }
  void operator()(const Contact& event) const {
    events.push_back({PublicEvent::Type::kContact, event.agent, event.player, to_public(event.position)});
  }
  void operator()(const Touched& event) const {
    events.push_back({PublicEvent::Type::kTouch, event.agent, event.other, to_public(event.position)});
  }
  void operator()(const Stuck& event) const {
    events.push_back({PublicEvent::Type::kStuck, event.agent, 0, to_public(event.position)});
  }
  void operator()(const Arrived& event) const {
    events.push_back({PublicEvent::Type::kArrived, event.agent, 0, to_public(event.position)});
  }
  void operator()(const Unreachable& event) const {
    events.push_back({PublicEvent::Type::kUnreachable, event.agent, 0, to_public(event.destination)});
  }
  void operator()(const StateChanged& event) const {
    events.push_back({.type = PublicEvent::Type::kStateChanged, .agent = event.agent, .text = event.to});
  }
  void operator()(const ZoneCrossed& event) const {
    events.push_back({.type = event.entered ? PublicEvent::Type::kEntered : PublicEvent::Type::kExited,
                      .agent = event.agent,
                      .text = world.definition().zones[event.zone].name});
  }
  // The installed interface has no form of these.
  void operator()(const Acted& /*event*/) const {}
  void operator()(const PlayerTeleported& /*event*/) const {}
  void operator()(const KindsChanged& /*event*/) const {}
  void operator()(const ObstaclesChanged& /*event*/) const {}
};

PublicEvent::Type type_of(ScriptOutput::To to) {
  switch (to) {
    case ScriptOutput::To::kPlayers: return PublicEvent::Type::kMessage;
    case ScriptOutput::To::kError: return PublicEvent::Type::kScriptError;
    case ScriptOutput::To::kClients: return PublicEvent::Type::kSent;
    case ScriptOutput::To::kAdmins: return PublicEvent::Type::kEmitted;
    case ScriptOutput::To::kKick: return PublicEvent::Type::kKicked;
    case ScriptOutput::To::kRestart: return PublicEvent::Type::kRestart;
    case ScriptOutput::To::kLog:
    case ScriptOutput::To::kWarning: break;
  }
  return PublicEvent::Type::kLog;
}

}  // namespace

struct Simulation::Parts {
  Parts(Scenario scenario, Jobs jobs) : match(std::move(scenario), {.parallel_for = std::move(jobs)}) { match.start(); }

  AgentId apply(const Command& command) {
    const Outcome outcome = match.world().apply(command);
    if (outcome.refusal) throw Error(*outcome.refusal);
    match.poll();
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

std::vector<PublicEvent> Simulation::take_events() {
  Match& match = parts_->match;
  std::vector<PublicEvent> events;
  for (const drover::Event& event : match.world().events()) std::visit(EventConverter{match.world(), events}, event);
  match.clear_events();
  for (ScriptOutput& output : match.take_script_output()) {
    if (output.to != ScriptOutput::To::kClients) output.players = {output.player};
    for (const AgentId player : output.players)
      events.push_back(
          {type_of(output.to), player, 0, to_public(output.at.value_or(Vec2{})), output.text, output.data});
  }
  return events;
}

void Simulation::stop() { parts_->match.stop(); }

std::string Simulation::call(const std::string& name, const std::string& data) {
  std::string result = guarded([&] { return parts_->match.call(name, data); });
  parts_->match.poll();
  return result;
}

std::uint32_t Simulation::join(const std::string& name, const std::string& claims) {
  Match& match = parts_->match;
  if (const auto refusal = guarded([&] { return match.admit(name, claims); })) throw Error(*refusal);
  const Outcome outcome = match.join(name, claims);
  if (outcome.refusal) throw Error(*outcome.refusal);
  match.poll();
  return outcome.agent;
}

void Simulation::move_player(std::uint32_t player, Point wanted) {
  parts_->apply(MovePlayer{player, from_public(wanted)});
}

void Simulation::act(std::uint32_t player, const std::string& action, Point aim, const std::string& data) {
  const Outcome outcome =
      parts_->match.act({player, action, from_public(aim), data}, parts_->match.world().spatial_query());
  if (outcome.refusal) throw Error(*outcome.refusal);
}

std::uint32_t Simulation::spawn(const std::string& kind, Point at) {
  return parts_->apply(Spawn{{.kind = {kind}, .at = from_public(at)}});
}
void Simulation::despawn(std::uint32_t agent) { parts_->apply(Despawn{{agent}}); }
void Simulation::teleport(std::uint32_t agent, Point to) { parts_->apply(Teleport{agent, from_public(to)}); }
void Simulation::impulse(std::uint32_t agent, Point impulse) { parts_->apply(Impulse{agent, from_public(impulse)}); }
void Simulation::set_goal(std::uint32_t agent, Point goal) { parts_->apply(SetGoal{{agent}, from_public(goal)}); }
void Simulation::set_value(std::uint32_t agent, const std::string& name, float value) {
  parts_->apply(SetValue{agent, name, value});
}

std::uint32_t Simulation::command(std::string_view type, std::string_view keys) {
  return parts_->apply(
      guarded([&] { return read_command(type, parse_toml(keys), parts_->match.world().definition().places.get()); }));
}

std::uint64_t Simulation::tick() const { return parts_->match.world().tick(); }
int Simulation::tick_rate() const { return static_cast<int>(parts_->match.world().definition().world.tick_rate); }
Point Simulation::size() const { return to_public(parts_->match.world().arena().size()); }
std::uint64_t Simulation::hash() const { return parts_->match.world().hash(); }

std::vector<std::string> Simulation::kinds() const {
  std::vector<std::string> names{std::string(kPlayerKindName)};
  for (const KindDefinition& kind : parts_->match.world().definition().kinds) names.push_back(kind.name);
  return names;
}

std::vector<Agent> Simulation::agents() const {
  const World& world = parts_->match.world();
  std::vector<Agent> all;
  all.reserve(world.agent_count());
  world.for_each_agent([&](const AgentInfo& agent) { all.push_back(to_public(agent)); });
  return all;
}

std::optional<Agent> Simulation::find(std::uint32_t agent) const {
  const std::optional<AgentInfo> found = parts_->match.world().agent(agent);
  return found ? std::optional(to_public(*found)) : std::nullopt;
}

std::vector<Agent> Simulation::within(Point center, float radius) const {
  const World& world = parts_->match.world();
  if (std::isnan(radius) || radius < 0) throw Error("a query's radius must be 0 or more");
  std::vector<Agent> found;
  for (const QueryHit& hit :
       find_within(world.spatial_query(), Box::around(place_of(center), radius), from_public(center), radius, {}))
    found.push_back(to_public(living_agent(world, hit.id)));
  return found;
}

Simulation::Hit Simulation::ray(Point from, Point to, std::uint32_t except) const {
  const World& world = parts_->match.world();
  const Vec2 line = place_of(to) - place_of(from);
  const RayHit hit = cast_ray(world.spatial_query(), world.arena(), from_public(from), normalize(line, {1, 0}),
                              length(line), {.except = except});
  return {hit.agent, hit.wall, to_public(hit.position)};
}

std::string Simulation::state(std::uint32_t agent) const {
  const AgentInfo info = living_agent(parts_->match.world(), agent);
  const std::vector<StateDefinition>& states = parts_->match.world().kind(info.kind).states;
  return states.empty() ? "" : states[info.state].name;
}

std::uint32_t Simulation::team(std::uint32_t agent) const {
  return living_agent(parts_->match.world(), agent).allegiance.team;
}
std::uint32_t Simulation::owner(std::uint32_t agent) const {
  return living_agent(parts_->match.world(), agent).allegiance.owner;
}

std::vector<std::uint32_t> Simulation::players_who_see(Point point) const {
  return parts_->match.world().players_who_see(place_of(point));
}

float Simulation::value(std::uint32_t agent, const std::string& name) const {
  const World& world = parts_->match.world();
  return guarded([&] {
    if (agent == kNoAgent) return world.values()[index_named(world.definition().world.values, name, "value", "name")];
    const AgentInfo info = living_agent(world, agent);
    return info.values[index_named(world.kind(info.kind).values, name, "value", "name")];
  });
}

}  // namespace drover
