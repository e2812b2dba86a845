// The part of the game that carries out admins' commands.
#include "server/control/answers.h"
#include "server/game/live_game.h"

#include "common/data/error.h"
#include "server/control/translate.h"
#include "server/scenario/text_file.h"

namespace drover {
namespace {

constexpr std::size_t kMaxPendingCommands = 1024;
constexpr std::size_t kMaxLoads = 4;
constexpr std::uint32_t kLongestStep = 10'000'000;
constexpr std::size_t kLongestText = 1024;
/// Commands that find no time in one turn wait for the next.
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
    refused_.push_back(std::move(pending));  // the hub cannot take an answer just now
  }
}

void LiveGame::finish(const PendingCommand& pending, v1::Reply reply) const {
  reply.set_id(pending.command.id());
  reply.set_tick(world().tick());
  reply.set_error(to_plain_utf8(reply.error()));  // it may quote a file
  pending.answer(std::move(reply));
}

void LiveGame::execute_pending() {
  for (const PendingCommand& pending : std::exchange(refused_, {}))
    finish(pending, refusal("the server has more than the limit of 1024 commands waiting"));
  for (const Time end = Clock::now() + kTimeForCommands; !pending_.empty() && Clock::now() < end;
       pending_.pop_front()) {
    const PendingCommand& pending = pending_.front();
    v1::Reply reply;
    try {
      if (!execute(pending, reply)) continue;
    } catch (const DefinitionError& error) {
      reply = refusal(error.what());
    }
    // The news goes first, so an admin that has the reply has the new kinds and obstacles too.
    match_->poll();
    tell_news();
    finish(pending, std::move(reply));
  }
}

bool LiveGame::execute(const PendingCommand& pending, v1::Reply& reply) {
  const v1::Command& command = pending.command;
  switch (command.what_case()) {
    case v1::Command::kPause:
    case v1::Command::kResume:
    case v1::Command::kStep:
    case v1::Command::kSetTimeScale: return control_time(pending);
    case v1::Command::kRestart:
    case v1::Command::kLoadScenario: start_load(pending); return false;
    case v1::Command::kSeek: throw DefinitionError("seek", "is only for a replay");
    case v1::Command::kKick:
      require_player(world(), command.kick().player(), "kick.player");
      require(command.kick().reason().size() <= kLongestText, "kick.reason", "is longer than the limit of 1024 bytes");
      replication_.kick(command.kick().player(), command.kick().reason(), now_);
      return true;
    case v1::Command::kSay:
      if (command.say().player() != kNoAgent) require_player(world(), command.say().player(), "say.player");
      require(!command.say().text().empty() && command.say().text().size() <= kLongestText, "say.text",
              "must have from 1 to 1024 bytes");
      say(command.say().player(), command.say().text());
      return true;
    case v1::Command::kSubscribe:
      require(pending.from != 0, "subscribe", "works only on the WebSocket");
      replication_.subscribe(pending.from, command.subscribe().events());
      return true;
    default: break;
  }
  if (answer_query(command, reply)) return true;
  const Outcome outcome = match_->tune(from_wire(command, world().definition().places.get()));
  reply.set_error(outcome.refusal.value_or(""));
  if (command.has_spawn()) reply.set_agent(outcome.agent);
  return true;
}

bool LiveGame::control_time(const PendingCommand& pending) {
  const v1::Command& command = pending.command;
  if (command.has_pause()) time_control_.pause();
  if (command.has_resume()) time_control_.resume();
  if (command.has_set_time_scale()) {
    const float scale = command.set_time_scale().scale();
    if (std::isnan(scale) || scale < 0.01F || scale > 16)
      throw DefinitionError("set_time_scale.scale", "must be from 0.01 to 16, not " + to_text(scale));
    time_control_.set_scale(scale);
  }
  if (command.has_step()) {
    require(command.step().ticks() <= kLongestStep, "step.ticks", "must be at most 10000000");
    require(time_control_.steps_waiting() < kMaxPendingCommands, "step",
            "has more than the limit of 1024 others before it");
    time_control_.step(std::max(command.step().ticks(), 1U), [this, pending](bool whole) {
      finish(pending, whole ? v1::Reply() : refusal("step was cut short by a pause, a resume, a restart or a load"));
    });
  }
  replication_.change_pace(time_control_.pace());
  return !command.has_step();
}

bool LiveGame::answer_query(const v1::Command& command, v1::Reply& reply) {
  const Scenario& scenario = match_->scenario();
  if (command.has_find_agents()) answer(command.find_agents(), world(), *reply.mutable_agents());
  if (command.has_explain()) answer(command.explain(), world(), *reply.mutable_explanation());
  if (command.has_sample_field()) answer(command.sample_field(), world(), *reply.mutable_samples());
  if (command.has_sample_flow()) answer(command.sample_flow(), world(), *reply.mutable_samples());
  if (command.has_get_scenario()) {
    v1::ScenarioText& text = *reply.mutable_scenario();
    text.set_toml(match_->toml());
    std::error_code ignored;
    if (scenario.is_file)
      text.set_path(to_plain_utf8(std::filesystem::absolute(scenario.name, ignored).lexically_normal().string()));
    for (const std::string& file : {scenario.definition.world.map, scenario.definition.world.rules}) {
      if (!file.empty()) text.add_files(file);
    }
  }
  if (command.has_describe()) {
    v1::Description& description = *reply.mutable_description();
    describe_settings(world(), description);
    description.set_scenario(
        to_plain_utf8(scenario.is_file ? std::filesystem::path(scenario.name).filename().string() : scenario.name));
    for (const std::string& name : catalog_.names()) description.add_scenarios(to_plain_utf8(name));
  }
  if (command.has_get_timings()) {
    reply.mutable_timings()->set_ticks(ticks_run_);
    for (const GameStatus::SystemTime& system : systems_) {
      v1::SystemTime& wire = *reply.mutable_timings()->add_systems();
      wire.set_name(std::string(system.name));
      wire.set_seconds(system.seconds);
    }
  }
  return reply.answer_case() != v1::Reply::ANSWER_NOT_SET;
}

void LiveGame::start_load(const PendingCommand& pending) {
  const std::string name = name_of(pending.command);
  const v1::LoadScenario& load = pending.command.load_scenario();
  require(loader_.waiting() < kMaxLoads, name, "has more than the limit of 4 loads before it");
  const std::filesystem::path folder = settings_.scenario_folder;
  Loader::Source source;
  if (pending.command.has_restart()) {
    source = [scenario = match_->scenario()] { return scenario; };
  } else if (load.has_toml()) {
    source = [folder, toml = load.toml()] {
      return parse_scenario((folder / "sent").string(), toml, Files::confined_to(folder));
    };
  } else {
    require(!load.name().empty() && load.name().size() < kLongestText, name, "needs name or toml");
    source = [folder, wanted = load.name()] { return load_scenario_within(folder, wanted); };
  }
  const std::string key = pending.command.has_restart() ? name : key_in(name, load.has_toml() ? "toml" : "name");
  loader_.load(std::move(source), [this, pending, key](std::unique_ptr<Match> match, const std::string& error) {
    if (!match) return finish(pending, refusal(key + " cannot be used: " + error));
    note(LogLevel::kInfo, "an admin has started " + in_quotes(match->scenario().name));
    replace_match(std::move(match));
    finish(pending, {});
  });
}

}  // namespace drover
