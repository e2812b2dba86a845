#include "server/rules/rules.h"

#include <deque>
#include "server/rules/lua_headers.h"

#include "common/data/error.h"
#include "server/rules/api.h"
#include "server/rules/library.h"
#include "server/rules/lua_data.h"

namespace drover {
namespace {

constexpr std::array<std::string_view, 14> kHandlers{
    "on_start", "on_tick",  "on_join",    "on_leave",  "on_action", "on_contact",     "on_enter",
    "on_exit",  "on_spawn", "on_despawn", "on_arrive", "on_stuck",  "on_unreachable", "on_state"};

/// The longest allowed chain of events in which each is caused by handling the one before.
constexpr int kMaxChainDepth = 16;
/// The handlers of one tick may together spend the budgets of this many calls. The remaining events wait a tick.
constexpr std::int64_t kBudgetsPerTick = 4;
constexpr std::size_t kMaxQueuedEvents = 200'000;
/// A handler that overruns its budget this many times in a row is suspended, or it would make every tick late.
constexpr int kMaxOverruns = 3;
constexpr std::uint64_t kSuspensionSeconds = 5;

using Argument = std::variant<Data, Vec2>;

Argument id(AgentId agent) { return Data{std::int64_t{agent}}; }
Argument text(std::string_view words) { return Data{std::string(words)}; }

/// Pushes the global `name`, and returns whether it is set. Bypasses any metamethods that a script gave its globals.
bool push_handler(lua_State* lua, std::string_view name) {
  lua_pushglobaltable(lua);
  lua_pushlstring(lua, name.data(), name.size());
  return lua_rawget(lua, -2) != LUA_TNIL;
}

}  // namespace

class Rules::Runner {
 public:
  Runner(World& world, const std::string& file, std::string_view script)
      : context{.world = world, .spatial_query = world.spatial_query()},
        world_(world),
        budget_(world.definition().world.rules_budget),
        sandbox_(file, static_cast<std::size_t>(world.definition().world.rules_memory_mib) << 20U) {
    auto failure = sandbox_.run(std::numeric_limits<std::int32_t>::max(), [&](lua_State* lua) {
      open_library(lua, world.definition().world.seed);
      open_api(lua, context);
      sandbox_.compile(script);
      lua_setfield(lua, LUA_REGISTRYINDEX, "drover.script");
    });
    if (!failure) {
      failure = sandbox_.run(budget_, [&](lua_State* lua) {
        lua_getfield(lua, LUA_REGISTRYINDEX, "drover.script");
        lua_call(lua, 0, 0);
        warn_of_misspelt_handlers(lua);
      });
    }
    if (failure) throw RulesError(failure->message);
    begin_tick();
  }

  void begin_tick() { tick_limit_ = sandbox_.spent() + kBudgetsPerTick * budget_; }

  /// Calls the handler `name`. Returns false if the script has no such handler, or the handler is suspended.
  bool call(std::string_view name, std::initializer_list<Argument> arguments) {
    HandlerStatus& status = handlers_[name];
    if (world_.tick() < status.suspended_until) return false;
    bool exists = false;
    const bool overran = run([&](lua_State* lua) {
      exists = push_handler(lua, name);
      if (!exists) return;
      for (const Argument& argument : arguments) std::visit([lua](const auto& value) { push(lua, value); }, argument);
      lua_call(lua, static_cast<int>(arguments.size()), 0);
    });
    status.overruns = overran ? status.overruns + 1 : 0;
    if (status.overruns >= kMaxOverruns) {
      status.suspended_until = world_.tick() + kSuspensionSeconds * world_.definition().world.tick_rate;
      report(sandbox_.file() + ": " + std::string(name) + " keeps overrunning, and is not called for 5 seconds");
    }
    return exists;
  }

  void poll() {
    enqueue_new_events(0);
    while (!queue_.empty() && sandbox_.spent() < tick_limit_) {
      const QueuedEvent next = std::move(queue_.front());
      queue_.pop_front();
      depth_ = next.depth;
      std::visit([this](const auto& event) { handle(event); }, next.event);
      enqueue_new_events(next.depth + 1);
    }
  }

  void run_timers() {
    while (!context.schedule.empty() && context.schedule.begin()->first <= world_.tick() &&
           sandbox_.spent() < tick_limit_) {
      const std::int64_t timer_id = context.schedule.extract(context.schedule.begin()).value().second;
      Timer& timer = context.timers.at(timer_id);
      if (timer.period > 0) {
        timer.due = world_.tick() + timer.period;
        context.schedule.emplace(timer.due, timer_id);
      }
      const bool overran = run([&](lua_State* lua) {
        lua_rawgeti(lua, LUA_REGISTRYINDEX, timer.function);
        if (timer.period == 0) context.cancel(lua, timer_id);
        lua_call(lua, 0, 0);
      });
      if (overran) run([&](lua_State* lua) { context.cancel(lua, timer_id); });
    }
  }

  void clear_events() {
    enqueue_new_events(0);
    world_.clear_events();
    enqueued_ = 0;
  }

  Context context;
  std::uint64_t errors = 0;

 private:
  struct QueuedEvent {
    Event event;
    int depth = 0;
  };

  struct HandlerStatus {
    int overruns = 0;
    std::uint64_t suspended_until = 0;
  };

  /// Runs `work` in the sandbox and reports any failure. Returns whether the work overran its budget.
  bool run(const std::function<void(lua_State*)>& work) {
    const std::optional<Sandbox::Failure> failure = sandbox_.run(budget_, work);
    if (failure) report(failure->message);
    return failure && failure->overran;
  }

  /// Counts an error. A repeated message is output the first time, the tenth, the hundredth and so on.
  void report(const std::string& message) {
    constexpr std::size_t kMaxRemembered = 1000;
    ++errors;
    if (repeats_.size() > kMaxRemembered) repeats_.clear();
    const std::string count = std::to_string(++repeats_[message]);
    if (count.front() != '1' || count.find_first_not_of('0', 1) != std::string::npos) return;
    context.outputs.push_back({ScriptOutput::To::kError, count == "1" ? message : message + " (" + count + " times)"});
  }

  void warn_of_misspelt_handlers(lua_State* lua) {
    std::set<std::string> names;
    lua_pushglobaltable(lua);
    for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
      if (lua_type(lua, -2) == LUA_TSTRING) names.emplace(lua_tostring(lua, -2));
    }
    for (const std::string& name : names) {
      if (!name.starts_with("on_") || std::ranges::count(kHandlers, name) > 0) continue;
      context.outputs.push_back({ScriptOutput::To::kWarning, sandbox_.file() + ": no event calls " + in_quotes(name) +
                                                                 "; " + suggest(name, kHandlers)});
    }
  }

  void enqueue_new_events(int depth) {
    const std::span<const Event> fresh = world_.events().subspan(std::exchange(enqueued_, world_.events().size()));
    if (fresh.empty()) return;
    if (depth > kMaxChainDepth)
      return report(sandbox_.file() + ": events have caused events more than 16 deep, and the last are not handled");
    if (queue_.size() > kMaxQueuedEvents)
      return report(sandbox_.file() + ": events come faster than they are handled, and some are dropped");
    for (const Event& event : fresh) queue_.push_back({event, depth});
  }

  /// An agent may die while its event is queued. Its handler is then not called.
  [[nodiscard]] bool is_alive(AgentId agent) const { return world_.find(agent).has_value(); }

  void handle(const Spawned& event) {
    if (event.kind == kPlayerKind) {
      if (is_alive(event.first)) call("on_join", {id(event.first), text(world_.name_of(event.first))});
      return;
    }
    const bool handled =
        !is_alive(event.first) || call("on_spawn", {id(event.first), text(world_.kind(event.kind).name)});
    if (handled && event.count > 1) queue_.push_front({Spawned{event.first + 1, event.count - 1, event.kind}, depth_});
  }

  void handle(const Despawned& event) {
    if (event.kind == kPlayerKind) {
      call("on_leave", {id(event.agent)});
    } else {
      call("on_despawn", {id(event.agent), text(world_.kind(event.kind).name)});
    }
  }

  void handle(const Contact& event) {
    if (is_alive(event.player) && is_alive(event.agent)) call("on_contact", {id(event.player), id(event.agent)});
  }

  void handle(const ZoneCrossed& event) {
    if (is_alive(event.agent))
      call(event.entered ? "on_enter" : "on_exit", {id(event.agent), text(world_.definition().zones[event.zone].name)});
  }

  void handle(const StateChanged& event) {
    if (is_alive(event.agent)) call("on_state", {id(event.agent), text(event.from), text(event.to)});
  }

  void handle(const Arrived& event) {
    if (is_alive(event.agent)) call("on_arrive", {id(event.agent), event.position});
  }

  void handle(const Stuck& event) {
    if (is_alive(event.agent)) call("on_stuck", {id(event.agent), event.position});
  }

  void handle(const Unreachable& event) {
    if (is_alive(event.agent)) call("on_unreachable", {id(event.agent), event.destination});
  }

  // Actions reach the script through `Rules::act`, together with what the player saw.
  void handle(const Acted& /*event*/) {}
  void handle(const PlayerTeleported& /*event*/) {}
  void handle(const ObstaclesChanged& /*event*/) {}
  void handle(const KindsChanged& /*event*/) {}

  World& world_;
  std::int64_t budget_;
  Sandbox sandbox_;
  std::int64_t tick_limit_ = 0;
  std::size_t enqueued_ = 0;
  std::deque<QueuedEvent> queue_;
  int depth_ = 0;  ///< The chain depth of the event that is being handled.
  std::map<std::string_view, HandlerStatus> handlers_;
  std::map<std::string, std::uint64_t> repeats_;
};

Rules::Rules(World& world, const std::string& file, std::string_view text)
    : runner_(std::make_unique<Runner>(world, file, text)) {}

Rules::~Rules() = default;

void Rules::start() {
  runner_->context.started = true;
  runner_->call("on_start", {});
  runner_->poll();
}

void Rules::poll() { runner_->poll(); }

void Rules::finish_tick() {
  runner_->begin_tick();
  runner_->poll();
  runner_->run_timers();
  runner_->call("on_tick", {Data{static_cast<std::int64_t>(runner_->context.world.tick())}});
  runner_->poll();
}

void Rules::act(const Acted& acted, const SpatialQuery& as_seen) {
  Context& context = runner_->context;
  runner_->poll();
  if (!context.world.find(acted.player)) return;
  SpatialQuery present = std::exchange(context.spatial_query, as_seen);
  runner_->call("on_action",
                {id(acted.player), text(context.world.definition().actions[acted.action].name), acted.aim});
  context.spatial_query = std::move(present);
  runner_->poll();
}

void Rules::clear_events() { runner_->clear_events(); }
std::vector<ScriptOutput> Rules::take_script_output() { return std::exchange(runner_->context.outputs, {}); }
std::uint64_t Rules::errors() const { return runner_->errors; }

}  // namespace drover
