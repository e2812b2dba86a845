#include "server/rules/api.h"

#include "common/text/utf8.h"
#include "server/rules/lua_headers.h"

#include "common/data/table_reader.h"
#include "server/rules/library.h"
#include "server/rules/lua_data.h"
#include "server/sim/core/random.h"
#include "server/sim/core/ticks.h"
#include "server/sim/definition/names.h"
#include "server/sim/definition/parameter_check.h"

namespace drover {
namespace {

// What work that is done in C counts as, in instructions.
constexpr std::int64_t kCallCost = 20;
constexpr std::int64_t kEditCost = 20'000;
constexpr std::int64_t kOutputCost = 2'000;

constexpr std::size_t kMaxTimers = 100'000;
constexpr std::size_t kMaxOutputBytes = 1024;

/// A command that reaches many agents costs by their number. It takes no more than a share of the budget, so that a
/// handler can give a few such commands in a world of any size.
std::int64_t cost_of(const Command& command, const World& world) {
  constexpr std::int64_t kFewCommands = 8;
  constexpr std::int64_t kScannedForEach = 8;
  if (traits_of(command).script_use == ScriptUse::kCostly) return kEditCost;
  const auto bulk_cost = [&]<typename Which>([[maybe_unused]] const Which& which) -> std::int64_t {
    if constexpr (std::is_same_v<Which, Spawn>) {
      return std::max<std::int64_t>(which.agents.count, 0);
    } else if constexpr (requires { which.who; }) {
      if (!world.names().has_kind(which.who.kind)) return 0;
      return 2 * std::int64_t{world.population(world.kind_named(which.who.kind, ""))} +
             world.agent_count() / kScannedForEach;
    } else {
      return 0;
    }
  };
  return std::min(std::visit(bulk_cost, command), world.definition().world.rules_budget / kFewCommands);
}

/// One call from Lua. Its members throw DefinitionError, and return how many results they have pushed.
class Call {
 public:
  Call(lua_State* lua, Context& context, std::string name)
      : lua_(lua), context_(context), world_(context.world), name_(std::move(name)) {}

  int command() {
    require(context_.started, "drover." + name_, "cannot be called before on_start");
    const Command command = read_command(name_, data_at(lua_, 1, name_), world_.definition().places.get());
    const std::size_t population = world_.agent_count();
    Sandbox::of(lua_).charge(cost_of(command, world_));
    const Outcome outcome = world_.apply(command);
    if (outcome.refusal) throw std::runtime_error(*outcome.refusal);
    return world_.agent_count() > population ? give({std::int64_t{outcome.agent}}) : 0;
  }

  int say() {
    std::string text;
    AgentId player = kNoAgent;
    Data keys = data_at(lua_, 1, name_);
    if (keys.as<std::string>() != nullptr) keys = {Data::Table{{"text", keys}}};
    TableReader(keys, name_)
        .read({{.key = "text", .value = &text, .help = "What to show", .required = true}, {"player", &player}});
    require(text.size() <= kMaxOutputBytes, "say.text", "is longer than the limit of 1024 bytes");
    if (player != kNoAgent)
      require(world_.living_agent(player, "say.player").kind == kPlayerKind, "say.player", "is an NPC");
    Sandbox::of(lua_).charge(player != kNoAgent ? kOutputCost : 20 * kOutputCost);
    context_.outputs.push_back({ScriptOutput::To::kPlayers, std::move(text), player});
    return 0;
  }

  int log() {
    Sandbox::of(lua_).charge(kOutputCost);
    std::string line;
    for (int i = 1, count = lua_gettop(lua_); i <= count && line.size() < kMaxOutputBytes; ++i, lua_pop(lua_, 1)) {
      push_text_of(lua_, i);
      line.append(i > 1 ? " " : "").append(lua_tostring(lua_, -1));
    }
    std::ranges::replace_if(line, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, ' ');
    context_.outputs.push_back(
        {ScriptOutput::To::kLog, Sandbox::of(lua_).file() + ": " + std::string(truncate_utf8(line, kMaxOutputBytes))});
    return 0;
  }

  int after() { return add_timer(false); }
  int every() { return add_timer(true); }

  int cancel() {
    context_.cancel(lua_, argument<std::int64_t>(1, "timer"));
    return 0;
  }

  int tick() { return give({static_cast<std::int64_t>(world_.tick())}); }
  int time() {
    return give({static_cast<double>(world_.tick()) / static_cast<double>(world_.definition().world.tick_rate)});
  }
  int count() {
    return give({std::int64_t{world_.population(world_.kind_named(argument<std::string>(1, "kind"), "count.kind"))}});
  }

  int players() {
    Data::List ids;
    for (const Body& player : world_.players()) ids.emplace_back(std::int64_t{player.id});
    return give({std::move(ids)});
  }

  int agent() {
    const std::optional<AgentInfo> info = world_.agent(argument<AgentId>(1, "id"));
    if (!info) return give({});
    const Body& body = info->body;
    const KindDefinition& kind = world_.kind(info->kind);
    Data agent{Data::Table{{"id", {std::int64_t{body.id}}},
                           {"kind", {kind.name}},
                           {"radius", {kind.radius}},
                           {"heading", {angle_of(body.heading)}},
                           {"detail", {std::string(name_of(info->detail))}}}};
    if (info->kind == kPlayerKind) agent.add("name", {std::string(world_.name_of(body.id))});
    if (!kind.states.empty()) agent.add("state", {kind.states[info->state].name});
    Data values{Data::Table{}};
    for (std::size_t i = 0; i < kind.values.size(); ++i)
      values.add(kind.values[i].name, script_number(info->values[i]));
    agent.add("values", std::move(values));
    push(lua_, agent);
    set_field(lua_, "position", body.position);
    set_field(lua_, "velocity", body.velocity);
    return 1;
  }

  int value() {
    if (lua_gettop(lua_) < 2) {
      const auto name = argument<std::string>(1, "name");
      return give(
          script_number(world_.values()[index_named(world_.definition().world.values, name, "value", "value.name")]));
    }
    const AgentInfo info = world_.living_agent(argument<AgentId>(1, "agent"), "value.agent");
    const auto name = argument<std::string>(2, "name");
    return give(script_number(info.values[index_named(world_.kind(info.kind).values, name, "value", "value.name")]));
  }

  int place() {
    const Box box = argument<std::optional<Box>>(1, "name").value_or(Box{});
    push(lua_, box.center());
    return 1;
  }

  int within() {
    std::optional<Vec2> center;
    std::optional<Box> area;
    float radius = kUnlimited;
    const Filter filter = read_query("center", {{"center", &center, "", "m", kCoordinates},
                                                {"radius", &radius, "", "m", kReaches},
                                                {"area", &area, "", "m", kCoordinates}});
    require(center.has_value() == (radius != kUnlimited), "within", "needs center and radius together");
    const Box box = area.value_or(Box::around(center.value_or(Vec2{}), std::min(radius, 4 * kMaxWorldSide)));
    Data::List ids;
    for (const QueryHit& hit : find_within(charged_query(), box, center.value_or(Vec2{}), radius, filter))
      ids.emplace_back(std::int64_t{hit.id});
    return give({std::move(ids)});
  }

  int nearest() {
    Vec2 to;
    float radius = kUnlimited;
    const Filter filter = read_query("to", {{"to", &to, "A point or an agent's id", "m", kCoordinates, true},
                                            {"radius", &radius, "", "m", kReaches}});
    const std::optional<QueryHit> hit = find_nearest(charged_query(), to, radius, filter);
    if (!hit) return give({});
    push(lua_, Data{std::int64_t{hit->id}});
    return 1 + give({distance(to, hit->position)});
  }

  int ray() {
    Vec2 from;
    Vec2 toward;
    std::optional<float> range;
    const Filter filter = read_query("from", {{"from", &from, "A point or an agent's id", "m", kCoordinates, true},
                                              {"toward", &toward, "A point on its line", "m", kCoordinates, true},
                                              {"range", &range, "", "m", kReaches}});
    const Vec2 direction = normalize(toward - from, {1, 0});
    const RayHit hit =
        cast_ray(charged_query(), world_.arena(), from, direction, range.value_or(distance(from, toward)), filter);
    push(lua_, Data{Data::Table{{"wall", {hit.wall}}, {"distance", {hit.distance}}}});
    if (hit.agent != kNoAgent) set_field(lua_, "agent", Data{std::int64_t{hit.agent}});
    set_field(lua_, "position", hit.position);
    set_field(lua_, "direction", direction);
    return 1;
  }

  int hidden_spot() {
    constexpr int kDraws = 200;
    std::optional<Box> area;
    HidingPlace wanted{.distance = world_.definition().player.view_radius * 1.15F};
    read_keys(data_at(lua_, 1, name_), {{"area", &area, "", "m", kCoordinates},
                                        {"radius", &wanted.radius, "", "m", {0, 100}},
                                        {"distance", &wanted.distance, "", "m", kDistances},
                                        {"behind_walls", &wanted.behind_walls}});
    const Box box = area.value_or(Box{{}, world_.arena().size()});
    const Random random(static_cast<std::uint64_t>(world_.definition().world.seed), Random::Use::kPlacement, kNoAgent);
    const std::vector<Body> players = world_.players();
    for (int i = 0; i < kDraws; ++i) {
      Sandbox::of(lua_).charge(kCallCost + std::ssize(players));
      const Vec2 share = random.pair(context_.draws++);
      const Vec2 point = box.min + Vec2{share.x * box.size().x, share.y * box.size().y};
      if (!is_hidden_and_free(world_.spatial_query(), world_.arena(), players, point, wanted)) continue;
      push(lua_, point);
      return 1;
    }
    return give({});
  }

 private:
  int give(const Data& data) {
    push(lua_, data);
    return 1;
  }

  template <typename Value>
  Value argument(int index, const char* key) {
    Value value{};
    read_value(data_at(lua_, index, key_in(name_, key)), key_in(name_, key), &value, world_.definition().places.get());
    return value;
  }

  void read_keys(const Data& keys, const Parameters& declared) const {
    TableReader(keys, name_, world_.definition().places.get()).read(declared);
    check_values(declared, world_.names(), name_);
  }

  /// Adds `kind` and `except` to the keys. The one called `origin` may be an agent's id, and that agent is left out.
  Filter read_query(const char* origin, Parameters declared) {
    Filter filter;
    std::vector<Reference> kinds;
    Data keys = data_at(lua_, 1, name_);
    if (const Data* id = keys.find(origin); id != nullptr && id->as<std::int64_t>() != nullptr) {
      read_value(*id, key_in(name_, origin), &filter.except);
      const Vec2 place = world_.living_agent(filter.except, key_in(name_, origin)).body.position;
      merge(keys, {Data::Table{{origin, Data::List{Data(place.x), Data(place.y)}}}});
    }
    declared.insert(declared.end(), {{"kind", &kinds}, {"except", &filter.except}});
    read_keys(keys, declared);
    for (const Reference& kind : kinds) filter.kinds.push_back(static_cast<KindId>(kind.index));
    return filter;
  }

  [[nodiscard]] SpatialQuery charged_query() const {
    return [this](const Box& box) {
      std::vector<QueryHit> hits = context_.spatial_query(box);
      Sandbox::of(lua_).charge(2 * std::ssize(hits));
      return hits;
    };
  }

  int add_timer(bool repeats) {
    const auto seconds = argument<float>(1, "seconds");
    require(seconds >= 0 && seconds <= 1e9F, key_in(name_, "seconds"), "must be from 0 to 1e9");
    require(lua_isfunction(lua_, 2), name_, "needs a function after the seconds");
    require_at_most(kMaxTimers, context_.timers.size() + 1, "the list of timers");
    const std::uint64_t ticks =
        std::max<std::uint64_t>(ticks_in(seconds, 1 / static_cast<float>(world_.definition().world.tick_rate)), 1);
    lua_settop(lua_, 2);
    const Timer timer{luaL_ref(lua_, LUA_REGISTRYINDEX), repeats ? ticks : 0, world_.tick() + ticks};
    context_.timers[++context_.last_timer] = timer;
    context_.schedule.emplace(timer.due, context_.last_timer);
    return give({context_.last_timer});
  }

  lua_State* lua_;
  Context& context_;
  World& world_;
  std::string name_;
};

/// Its upvalues are the context and its own name.
template <int (Call::*Function)()>
int bridge(lua_State* lua) {
  Sandbox::of(lua).charge(kCallCost);
  auto& context = *static_cast<Context*>(lua_touserdata(lua, lua_upvalueindex(1)));
  try {
    return (Call(lua, context, lua_tostring(lua, lua_upvalueindex(2))).*Function)();
  } catch (const std::exception& error) {
    return luaL_error(lua, "%s", error.what());
  }
}

int refuse_unknown(lua_State* lua) {
  std::vector<std::string_view> known;
  const std::string wanted = luaL_optstring(lua, 2, "");
  for (lua_pushnil(lua); lua_next(lua, lua_upvalueindex(1)) != 0; lua_pop(lua, 1)) {
    if (lua_type(lua, -2) == LUA_TSTRING) known.emplace_back(lua_tostring(lua, -2));
  }
  std::ranges::sort(known);
  return luaL_error(lua, "drover has no %s; %s", in_quotes(wanted).c_str(), suggest(wanted, known).c_str());
}

}  // namespace

void Context::cancel(lua_State* lua, std::int64_t timer) {
  const auto found = timers.find(timer);
  if (found == timers.end()) return;
  const int function = found->second.function;
  schedule.erase({found->second.due, timer});
  timers.erase(found);
  luaL_unref(lua, LUA_REGISTRYINDEX, function);
}

void open_api(lua_State* lua, Context& context) {
  lua_getglobal(lua, "drover");
  const auto offer = [&](const std::string& name, lua_CFunction function) {
    lua_pushlightuserdata(lua, &context);
    lua_pushstring(lua, name.c_str());
    lua_pushcclosure(lua, function, 2);
    lua_setfield(lua, -2, name.c_str());
  };
  for (const Command& command : every_alternative<Command>()) {
    if (traits_of(command).script_use != ScriptUse::kForbidden)
      offer(std::string(type_name(command)), bridge<&Call::command>);
  }
  offer("say", bridge<&Call::say>);
  offer("log", bridge<&Call::log>);
  offer("after", bridge<&Call::after>);
  offer("every", bridge<&Call::every>);
  offer("cancel", bridge<&Call::cancel>);
  offer("tick", bridge<&Call::tick>);
  offer("time", bridge<&Call::time>);
  offer("count", bridge<&Call::count>);
  offer("players", bridge<&Call::players>);
  offer("agent", bridge<&Call::agent>);
  offer("value", bridge<&Call::value>);
  offer("place", bridge<&Call::place>);
  offer("within", bridge<&Call::within>);
  offer("nearest", bridge<&Call::nearest>);
  offer("ray", bridge<&Call::ray>);
  offer("hidden_spot", bridge<&Call::hidden_spot>);
  lua_getfield(lua, -1, "log");
  lua_setglobal(lua, "print");

  lua_createtable(lua, 0, 1);
  lua_pushvalue(lua, -2);
  lua_pushcclosure(lua, refuse_unknown, 1);
  lua_setfield(lua, -2, "__index");
  lua_setmetatable(lua, -2);
}

}  // namespace drover
