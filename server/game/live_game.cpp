#include "server/game/live_game.h"

#include <fmt/format.h>

#include "common/data/error.h"
#include "server/control/capture.h"
#include "server/control/events.h"

namespace drover {

LiveGame::LiveGame(std::unique_ptr<Match> match, GameSettings settings, std::unique_ptr<RecordingSink> recorder,
                   const ReplicationSettings& replication, Execution execution, ReplicationServer::Counters first)
    : recorder_(std::move(recorder)),
      match_(std::move(match)),
      settings_(std::move(settings)),
      execution_(std::move(execution)),
      replication_(replication, *this, describe(world()), first),
      catalog_(settings_.scenario_folder),
      loader_(execution_) {
  if (recorder_) {
    recorder_->on_new_match(*match_);
    replication_.keep_frames(true);
  }
  if (settings_.watch) watcher_.emplace();
  watch_files();
  match_->start();
  tell_news();
}

void LiveGame::replace_match(std::unique_ptr<Match> match) {
  time_control_.cut_steps_short();
  actions_.clear();
  earlier_script_errors_ += match_->script_errors();
  match_ = std::move(match);
  for (const std::string& warning : match_->scenario().warnings)
    note(LogLevel::kWarning, match_->scenario().name + ": " + warning);
  watch_files();
  if (recorder_) recorder_->on_new_match(*match_);
  match_->start();
  replication_.begin_epoch(describe(world()), now_);
  match_->poll();
  tell_news();
}

void LiveGame::poll(Time now) {
  now_ = now;
  match_->poll();
  for (const PlayerAction& action : std::exchange(actions_, {}))
    match_->act({action.player, world().definition().actions[action.index].name, action.aim}, as_seen(action.seen));
  tell_news();
  execute_pending();
  if (watcher_ && loader_.waiting() == 0 && watcher_->take_change()) reload();
  loader_.poll();
}

void LiveGame::advance(Time now, const std::function<bool()>& has_time) {
  now_ = now;
  time_control_.beat([this] { tick(); }, has_time);
}

void LiveGame::tick() {
  match_->step(start_stopwatch());
  if (recorder_) recorder_->on_tick(world());
  ++ticks_run_;
  tell_news();
}

void LiveGame::publish(Time due) {
  const Match::Lap lap = start_stopwatch();
  replication_.publish([this](Frame& frame) { capture(world(), execution_, frame); }, due, execution_.parallel_for);
  if (recorder_) recorder_->on_frame(replication_.history().newest(), world());
  lap("snapshots");
  check_recording();
}

void LiveGame::send_snapshots(const SendBudget& budget) {
  const Match::Lap lap = start_stopwatch();
  replication_.send_snapshots(budget, execution_.parallel_for);
  lap("snapshots");
}

void LiveGame::check_recording() {
  const std::optional<std::string> failure = recorder_ ? recorder_->failure() : std::nullopt;
  if (!failure) return;
  notes_.push_back({LogLevel::kError, "the recording has stopped, and the game goes on: " + *failure});
  world().set_journal({});
  replication_.keep_frames(false);
  stopped_recorder_ = std::move(recorder_);
}

void LiveGame::say(AgentId player, const std::string& text) {
  const v1::Event event = message_event(text, world());
  replication_.say(player, event);
  if (recorder_ && player == kNoAgent) recorder_->on_message(event);
}

Match::Lap LiveGame::start_stopwatch() {
  return [this, last = Clock::now()](std::string_view name) mutable {
    auto system = std::ranges::find(systems_, name, &GameStatus::SystemTime::name);
    if (system == systems_.end()) system = systems_.insert(system, {name});
    const Time now = Clock::now();
    system->seconds += to_seconds(now - std::exchange(last, now));
  };
}

void LiveGame::tell_news() {
  bool obstacles_changed = false;
  bool kinds_changed = false;
  std::vector<AgentId> gone;
  for (const Event& event : world().events()) {
    tell(event);
    obstacles_changed |= std::holds_alternative<ObstaclesChanged>(event);
    kinds_changed |= std::holds_alternative<KindsChanged>(event);
    const auto* despawned = std::get_if<Despawned>(&event);
    if (despawned != nullptr && despawned->kind == kPlayerKind) gone.push_back(despawned->agent);
  }
  match_->clear_events();
  if (recorder_ && (obstacles_changed || kinds_changed)) recorder_->on_scenery_changed();
  if (obstacles_changed) replication_.change_obstacles(world().arena());
  if (kinds_changed) replication_.change_kinds(describe(world()).kinds, world().definition().player.view_radius);

  for (ScriptOutput& output : match_->take_script_output()) {
    if (output.to == ScriptOutput::To::kPlayers) {
      say(output.player, output.text);
    } else {
      note(output.to == ScriptOutput::To::kLog ? LogLevel::kInfo : LogLevel::kWarning, std::move(output.text));
    }
  }
  // Most have left of their own accord. One that a command has despawned still has a client.
  for (const AgentId player : gone) replication_.kick(player, "the game has removed your player", now_);
}

void LiveGame::tell(const Event& event) {
  if (const auto* stuck = std::get_if<Stuck>(&event))
    note(LogLevel::kDebug, fmt::format("agent {} is stuck at {}", stuck->agent, to_text(stuck->position)));
  if (const auto* lost = std::get_if<Unreachable>(&event))
    note(LogLevel::kDebug, fmt::format("agent {} cannot reach {}", lost->agent, to_text(lost->destination)));

  const auto* contact = std::get_if<Contact>(&event);
  const std::optional<v1::Event> wire =
      contact != nullptr || replication_.has_subscribers() ? to_wire(event, world()) : std::nullopt;
  if (!wire) return;
  if (contact != nullptr) replication_.tell(contact->player, *wire, now_);
  replication_.report(*wire, now_);
}

void LiveGame::note(LogLevel level, std::string line) {
  constexpr std::size_t kMaxNotes = 100;  // far more than the log would write
  if (notes_.size() < (level == LogLevel::kDebug ? kMaxNotes / 2 : kMaxNotes))
    notes_.push_back({level, std::move(line)});
}

SpatialQuery LiveGame::as_seen(Time moment) const {
  return [this, moment](const Box& box) {
    if (replication_.history().frame_at_age(0) == nullptr) return world().spatial_query()(box);
    float widest = 0;
    for (std::size_t id = 0; id < world().kind_count(); ++id)
      widest = std::max(widest, world().kind(static_cast<KindId>(id)).radius);
    std::vector<QueryHit> hits;
    for (const History::Sighting& seen : replication_.history().rewind(moment, box.grown(widest))) {
      if (const std::optional<AgentInfo> agent = world().agent(seen.id))
        hits.push_back({seen.id, agent->kind, seen.position, world().kind(agent->kind).radius});
    }
    return hits;
  };
}

void LiveGame::watch_files() {
  const Scenario& scenario = match_->scenario();
  if (!watcher_) return;
  if (!scenario.is_file) return watcher_->watch({});
  std::vector<std::string> files{scenario.name};
  for (const auto& entry : scenario.files) files.push_back(entry.first);
  watcher_->watch(std::move(files));
}

void LiveGame::reload() {
  const Scenario& current = match_->scenario();
  if (!current.is_file) return;
  loader_.load([name = current.name] { return load_scenario(name); },
               [this](std::unique_ptr<Match> fresh, const std::string& error) {
                 if (!fresh) return note(LogLevel::kWarning, error + "; the world runs on as it was");
                 const bool in_place = match_->adopt(fresh->scenario());
                 note(LogLevel::kInfo,
                      "reloaded " + in_quotes(fresh->scenario().name) + (in_place ? "" : ", and restarted the world"));
                 in_place ? tell_news() : replace_match(std::move(fresh));
               });
}

GameStatus LiveGame::status() const {
  const WorldSettings& settings = world().definition().world;
  return {.tick = world().tick(),
          .agents = world().agent_count(),
          .tick_rate = settings.tick_rate,
          .snapshot_rate = settings.snapshots_per_second(),
          .paused = time_control_.is_paused(),
          .systems = systems_,
          .script_errors = earlier_script_errors_ + match_->script_errors(),
          .recording = recorder_ != nullptr};
}

Host::Joined LiveGame::join(const std::string& name) {
  const Outcome outcome = world().apply(Join{name});
  return {outcome.agent, outcome.refusal.value_or("")};
}

void LiveGame::leave(std::uint32_t player) { world().apply(Despawn{player}); }

void LiveGame::move(std::uint32_t player, Vec2 wanted) {
  if (!time_control_.is_paused()) world().apply(MovePlayer{player, wanted});
}

void LiveGame::act(const PlayerAction& action) {
  if (!time_control_.is_paused()) actions_.push_back(action);
}

Vec2 LiveGame::position_of(std::uint32_t player) const { return world().find(player).value_or(Body{}).position; }

}  // namespace drover
