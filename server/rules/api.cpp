#include "server/rules/api.h"

#include "common/geometry/trigonometry.h"
#include "server/rules/call.h"
#include "server/rules/require.h"
#include "server/sim/core/ticks.h"
#include "server/sim/definition/names.h"

namespace drover {
namespace {

constexpr std::int64_t kEditCost = 20'000;

constexpr std::size_t kMaxTimers = 100'000;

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

/// Commands, timers, and what a script reads of the world by name or id.
class WorldCall : public Call {
 public:
  using Call::Call;

  int command() {
    require_started();
    const Command command = read_command(name_, data_at(lua_, 1, name_), world_.definition().places.get());
    const std::size_t population = world_.agent_count();
    Sandbox::of(lua_).charge(cost_of(command, world_));
    const Outcome outcome = world_.apply(command);
    if (outcome.refusal) throw std::runtime_error(*outcome.refusal);
    return world_.agent_count() > population ? give({std::int64_t{outcome.agent}}) : 0;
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
    const std::optional<AgentInfo> info = find_agent(argument<AgentId>(1, "id"));
    if (!info) return give({});
    const Body& body = info->body;
    const KindDefinition& kind = world_.kind(info->kind);
    Data agent{Data::Table{{"id", {std::int64_t{body.id}}},
                           {"kind", {kind.name}},
                           {"radius", {kind.radius}},
                           {"heading", {angle_of(body.heading)}},
                           {"detail", {std::string(name_of(info->detail))}},
                           {"team", {std::int64_t{info->allegiance.team}}},
                           {"speed_scale", script_number(info->speed_scale)}}};
    if (info->kind == kPlayerKind)
      agent.add("name", {is_leaver(body.id) ? context_.leaver->name : std::string(world_.name_of(body.id))});
    if (info->allegiance.owner != kNoAgent) agent.add("owner", {std::int64_t{info->allegiance.owner}});
    if (info->target != kNoAgent) agent.add("target", {std::int64_t{info->target}});
    if (!kind.states.empty()) agent.add("state", {kind.states[info->state].name});
    Data values{Data::Table{}};
    for (std::size_t i = 0; i < std::min(kind.values.size(), info->values.size()); ++i)
      values.add(kind.values[i].name, script_number(info->values[i]));
    agent.add("values", std::move(values));
    push(lua_, agent);
    set_field(lua_, "position", body.position);
    set_field(lua_, "velocity", body.velocity);
    if (info->goal) set_field(lua_, "goal", *info->goal);
    return 1;
  }

  int value() {
    if (lua_gettop(lua_) < 2) {
      const auto name = argument<std::string>(1, "name");
      return give(
          script_number(world_.values()[index_named(world_.definition().world.values, name, "value", "value.name")]));
    }
    const AgentInfo info = known_agent(argument<AgentId>(1, "agent"), "value.agent");
    const auto name = argument<std::string>(2, "name");
    const std::uint32_t index = index_named(world_.kind(info.kind).values, name, "value", "value.name");
    return give(index < info.values.size() ? script_number(info.values[index]) : Data{});
  }

  int place() {
    const Box box = argument<std::optional<Box>>(1, "name").value_or(Box{});
    push(lua_, box.center());
    return 1;
  }

 private:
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
};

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
  for (const Command& command : every_alternative<Command>()) {
    if (traits_of(command).script_use != ScriptUse::kForbidden)
      offer<&WorldCall::command>(lua, context, std::string(type_name(command)));
  }
  offer<&WorldCall::after>(lua, context, "after");
  offer<&WorldCall::every>(lua, context, "every");
  offer<&WorldCall::cancel>(lua, context, "cancel");
  offer<&WorldCall::tick>(lua, context, "tick");
  offer<&WorldCall::time>(lua, context, "time");
  offer<&WorldCall::count>(lua, context, "count");
  offer<&WorldCall::players>(lua, context, "players");
  offer<&WorldCall::agent>(lua, context, "agent");
  offer<&WorldCall::value>(lua, context, "value");
  offer<&WorldCall::place>(lua, context, "place");
  open_query_api(lua, context);
  open_message_api(lua, context);
  open_store_api(lua, context);
  open_require(lua, context.modules);
  lua_getfield(lua, -1, "log");
  lua_setglobal(lua, "print");

  lua_createtable(lua, 0, 1);
  lua_pushvalue(lua, -2);
  lua_pushcclosure(lua, refuse_unknown, 1);
  lua_setfield(lua, -2, "__index");
  lua_setmetatable(lua, -2);
}

}  // namespace drover
