// The part of LiveGame that carries out admins' commands.
#include "common/data/error.h"
#include "server/control/answers.h"
#include "server/control/translate.h"
#include "server/game/live_game.h"
#include "server/scenario/text_file.h"

namespace drover {
namespace {

constexpr std::size_t kMaxPendingCommands = 1024;
constexpr std::size_t kMaxLoads = 4;
constexpr std::uint32_t kMaxStepTicks = 10'000'000;
constexpr std::size_t kMaxTextBytes = 1024;
/// The time that one `poll` may spend on commands. The rest wait for the next.
constexpr Duration kTimeForCommands = std::chrono::milliseconds(4);

v1::Reply refusal(const std::string& why) {
  v1::Reply reply;
  reply.set_error(why);
  return reply;
}

void require_player(const World& world, AgentId id, const char* key) {
  const std::optional<AgentInfo> agent = world.agent(id);
  if (agent && agent->kind == kPlayerKind) return;
  throw DefinitionError(key, "is " + std::to_string(id) + ", and no player has that id");
}

}  // namespace

void LiveGame::submit(v1::Command command, Answer answer) { enqueue({std::move(command), std::move(answer)}); }

void LiveGame::command(ConnectionId from, const v1::Command& command) {
  enqueue({command, [this, from](v1::Reply reply) { replication_.reply(from, std::move(reply)); }, from});
}

void LiveGame::enqueue(PendingCommand pending) {
  if (pending_.size() < kMaxPendingCommands) {
    pending_.push_back(std::move(pending));
  } else {
    refused_.push_back(std::move(pending));  // answered later, because a Host must not call back into replication
  }
}

void LiveGame::send_reply(const PendingCommand& pending, v1::Reply reply) const {
  reply.set_id(pending.command.id());
  reply.set_tick(world().tick());
  reply.set_error(to_plain_utf8(reply.error()));  // the error may quote a file
  pending.answer(std::move(reply));
}

void LiveGame::execute_pending() {
  for (const PendingCommand& pending : std::exchange(refused_, {}))
    send_reply(pending, refusal("the server has more than the limit of 1024 commands waiting"));
  const Time deadline = Clock::now() + kTimeForCommands;
  while (!pending_.empty() && Clock::now() < deadline) {
    const PendingCommand pending = std::move(pending_.front());
    pending_.pop_front();
    std::optional<v1::Reply> reply;
    try {
      reply = execute(pending);
    } catch (const DefinitionError& error) {
      reply = refusal(error.what());
    }
    if (!reply) continue;
    // The command's effects are sent first, so an admin who has the reply has the new kinds and obstacles too.
    match_->poll();
    forward_match_output();
    send_reply(pending, std::move(*reply));
  }
}

// The switch has no default, so that the compiler points out a command that is added to the protocol and not here.
std::optional<v1::Reply> LiveGame::execute(const PendingCommand& pending) {
  const v1::Command& command = pending.command;
  v1::Reply reply;
  switch (command.what_case()) {
    case v1::Command::kPause: return pause();
    case v1::Command::kResume: return resume();
    case v1::Command::kSetTimeScale: return set_time_scale(command.set_time_scale().scale());
    case v1::Command::kStep: start_step(pending); return std::nullopt;
    case v1::Command::kRestart:
    case v1::Command::kLoadScenario: start_load(pending); return std::nullopt;
    case v1::Command::kSeek: return refusal("seek is only for a replay");

    case v1::Command::kKick: return kick(command.kick());
    case v1::Command::kSay: return say(command.say());
    case v1::Command::kSubscribe: return subscribe(pending);

    case v1::Command::kFindAgents: answer(command.find_agents(), world(), *reply.mutable_agents()); break;
    case v1::Command::kExplain: answer(command.explain(), world(), *reply.mutable_explanation()); break;
    case v1::Command::kSampleField: answer(command.sample_field(), world(), *reply.mutable_samples()); break;
    case v1::Command::kSampleFlow: answer(command.sample_flow(), world(), *reply.mutable_samples()); break;
    case v1::Command::kGetScenario: write_scenario(*reply.mutable_scenario()); break;
    case v1::Command::kDescribe: write_description(*reply.mutable_description()); break;
    case v1::Command::kGetTimings: write_timings(*reply.mutable_timings()); break;

    case v1::Command::kSpawn:
    case v1::Command::kDespawn:
    case v1::Command::kTeleport:
    case v1::Command::kImpulse:
    case v1::Command::kSetGoal:
    case v1::Command::kSetTarget:
    case v1::Command::kSetState:
    case v1::Command::kSetValue:
    case v1::Command::kDefineKind:
    case v1::Command::kAddBehavior:
    case v1::Command::kChangeBehavior:
    case v1::Command::kRemoveBehavior:
    case v1::Command::kAddObstacle:
    case v1::Command::kMoveObstacle:
    case v1::Command::kRemoveObstacle:
    case v1::Command::kSetDoor:
    case v1::Command::kDefinePath:
    case v1::Command::kMovePath:
    case v1::Command::kRemovePath:
    case v1::Command::kDefineField:
    case v1::Command::kMoveField:
    case v1::Command::kRemoveField:
    case v1::Command::WHAT_NOT_SET: return change_world(command);  // `from_wire` refuses an empty command
  }
  return reply;
}

v1::Reply LiveGame::pause() {
  time_control_.pause();
  replication_.change_pace(time_control_.pace());
  return {};
}

v1::Reply LiveGame::resume() {
  time_control_.resume();
  replication_.change_pace(time_control_.pace());
  return {};
}

v1::Reply LiveGame::set_time_scale(float scale) {
  if (const std::optional<std::string> error = check_time_scale(scale))
    return refusal(*error + ", not " + to_text(scale));
  time_control_.set_scale(scale);
  replication_.change_pace(time_control_.pace());
  return {};
}

void LiveGame::start_step(const PendingCommand& pending) {
  const std::uint32_t ticks = pending.command.step().ticks();
  require(ticks <= kMaxStepTicks, "step.ticks", "must be at most 10000000");
  require(time_control_.pending_steps() < kMaxPendingCommands, "step",
          "has more than the limit of 1024 others before it");
  time_control_.step(std::max(ticks, 1U), [this, pending](bool completed) {
    send_reply(pending,
               completed ? v1::Reply() : refusal("step was cut short by a pause, a resume, a restart or a load"));
  });
  replication_.change_pace(time_control_.pace());
}

v1::Reply LiveGame::kick(const v1::Kick& command) {
  require_player(world(), command.player(), "kick.player");
  require(command.reason().size() <= kMaxTextBytes, "kick.reason", "is longer than the limit of 1024 bytes");
  replication_.kick(command.player(), command.reason(), now_);
  return {};
}

v1::Reply LiveGame::say(const v1::Say& command) {
  if (command.player() != kNoAgent) require_player(world(), command.player(), "say.player");
  require(!command.text().empty() && command.text().size() <= kMaxTextBytes, "say.text",
          "must have from 1 to 1024 bytes");
  send_message(command.player(), command.text());
  return {};
}

v1::Reply LiveGame::subscribe(const PendingCommand& pending) {
  require(pending.from != 0, "subscribe", "works only on the WebSocket");
  replication_.subscribe(pending.from, pending.command.subscribe().events());
  return {};
}

v1::Reply LiveGame::change_world(const v1::Command& command) {
  const Outcome outcome = match_->tune(from_wire(command, world().definition().places.get()));
  v1::Reply reply;
  reply.set_error(outcome.refusal.value_or(""));
  if (command.has_spawn()) reply.set_agent(outcome.agent);
  return reply;
}

void LiveGame::write_scenario(v1::ScenarioText& out) const {
  const Scenario& scenario = match_->scenario();
  out.set_toml(match_->toml());
  std::error_code ignored;
  if (scenario.is_file)
    out.set_path(to_plain_utf8(std::filesystem::absolute(scenario.name, ignored).lexically_normal().string()));
  for (const std::string& file : {scenario.definition.world.map, scenario.definition.world.rules}) {
    if (!file.empty()) out.add_files(file);
  }
}

void LiveGame::write_description(v1::Description& out) {
  const Scenario& scenario = match_->scenario();
  describe_settings(world(), out);
  out.set_scenario(
      to_plain_utf8(scenario.is_file ? std::filesystem::path(scenario.name).filename().string() : scenario.name));
  for (const std::string& name : catalog_.names()) out.add_scenarios(to_plain_utf8(name));
}

void LiveGame::write_timings(v1::Timings& out) const {
  out.set_ticks(ticks_run_);
  for (const GameStatus::SystemTime& system : systems_) {
    v1::SystemTime& wire = *out.add_systems();
    wire.set_name(std::string(system.name));
    wire.set_seconds(system.seconds);
  }
}

void LiveGame::start_load(const PendingCommand& pending) {
  const std::string name = name_of(pending.command);
  const v1::LoadScenario& load = pending.command.load_scenario();
  require(loader_.pending_loads() < kMaxLoads, name, "has more than the limit of 4 loads before it");
  const std::filesystem::path folder = settings_.scenario_folder;
  MatchLoader::Source source;
  if (pending.command.has_restart()) {
    source = [scenario = match_->scenario()] { return scenario; };
  } else if (load.has_toml()) {
    source = [folder, toml = load.toml()] {
      return parse_scenario((folder / "sent").string(), toml, Files::confined_to(folder));
    };
  } else {
    require(!load.name().empty() && load.name().size() < kMaxTextBytes, name, "needs name or toml");
    source = [folder, wanted = load.name()] { return load_scenario_within(folder, wanted); };
  }
  const std::string key = pending.command.has_restart() ? name : key_in(name, load.has_toml() ? "toml" : "name");
  loader_.load(std::move(source), [this, pending, key](std::unique_ptr<Match> match, const std::string& error) {
    if (!match) return send_reply(pending, refusal(key + " cannot be used: " + error));
    log(LogLevel::kInfo, "an admin has started " + in_quotes(match->scenario().name));
    replace_match(std::move(match));
    send_reply(pending, {});
  });
}

}  // namespace drover
