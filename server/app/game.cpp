#include "server/app/game.h"

#include <fmt/format.h>

#include "server/control/capture.h"
#include "server/control/events.h"
#include "server/sim/definition/problem.h"

namespace drover {

Game::Game(std::unique_ptr<Match> match, GameSettings settings, const ReplicationSettings& replication,
           Execution execution, Hub::Counters first)
    : match_(std::move(match)),
      settings_(std::move(settings)),
      execution_(std::move(execution)),
      hub_(replication, *this, describe(world()), first),
      catalog_(settings_.scenario_folder),
      loader_(execution_) {
  if (!settings_.recording.file.empty()) {
    recorder_ = std::make_unique<Recorder>(settings_.recording);
    recorder_->open(*match_);
    hub_.keep_frames(true);
  }
  if (settings_.watch) watcher_.emplace();
  watch_files();
  match_->start();
  tell_news();
}

void Game::replace_match(std::unique_ptr<Match> match) {
  tempo_.cut_steps_short();
  actions_.clear();
  earlier_script_errors_ += match_->script_errors();
  match_ = std::move(match);
  for (const std::string& warning : match_->scenario().warnings)
    note(Log::Level::kWarning, match_->scenario().name + ": " + warning);
  watch_files();
  if (recorder_) recorder_->open(*match_);
  match_->start();
  hub_.begin_epoch(describe(world()), now_);
  match_->attend();
  tell_news();
}

void Game::attend(Time now) {
  now_ = now;
  match_->attend();
  for (const PlayerAction& action : std::exchange(actions_, {}))
    match_->act({action.player, world().definition().actions[action.index].name, action.aim}, as_seen(action.seen));
  tell_news();
  obey_orders();
  if (watcher_ && loader_.waiting() == 0 && watcher_->take_change()) reload();
  loader_.attend();
}

void Game::advance(Time now, const std::function<bool()>& has_time) {
  now_ = now;
  tempo_.beat([this] { tick(); }, has_time);
}

void Game::tick() {
  match_->step(start_stopwatch());
  if (recorder_) recorder_->note_tick(world());
  ++ticks_run_;
  tell_news();
}

void Game::publish(Time due) {
  const Match::Lap lap = start_stopwatch();
  hub_.publish([this](Frame& frame) { capture(world(), execution_, frame); }, due, execution_.parallel_for);
  if (recorder_) recorder_->note_frame(hub_.history().newest(), world());
  lap("snapshots");
  check_recording();
}

void Game::serve(const Shift& shift) {
  const Match::Lap lap = start_stopwatch();
  hub_.serve(shift, execution_.parallel_for);
  lap("snapshots");
}

void Game::check_recording() {
  const std::optional<std::string> failure = recorder_ ? recorder_->failure() : std::nullopt;
  if (!failure) return;
  notes_.push_back({Log::Level::kError,
                    "the recording has stopped, and the game goes on: " + settings_.recording.file + ": " + *failure});
  world().keep_journal({});
  hub_.keep_frames(false);
  stopped_recorder_ = std::move(recorder_);
}

void Game::say(AgentId player, const std::string& text) {
  const v1::Event event = message_event(text, world());
  hub_.say(player, event);
  if (recorder_ && player == kNobody) recorder_->note_message(event);
}

Match::Lap Game::start_stopwatch() {
  return [this, last = Clock::now()](std::string_view name) mutable {
    auto system = std::ranges::find(systems_, name, &ShowStatus::SystemTime::name);
    if (system == systems_.end()) system = systems_.insert(system, {name});
    const Time now = Clock::now();
    system->seconds += to_seconds(now - std::exchange(last, now));
  };
}

void Game::tell_news() {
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
  if (recorder_ && (obstacles_changed || kinds_changed)) recorder_->note_scenery();
  if (obstacles_changed) hub_.change_obstacles(world().arena());
  if (kinds_changed) hub_.change_kinds(describe(world()).kinds, world().definition().player.view_radius);

  for (Remark& remark : match_->take_remarks()) {
    if (remark.to == Remark::To::kPlayers) {
      say(remark.player, remark.text);
    } else {
      note(remark.to == Remark::To::kLog ? Log::Level::kInfo : Log::Level::kWarning, std::move(remark.text));
    }
  }
  // Most have left of their own accord. One that a command has despawned still has a client.
  for (const AgentId player : gone) hub_.kick(player, "the game has removed your player", now_);
}

void Game::tell(const Event& event) {
  if (const auto* stuck = std::get_if<Stuck>(&event))
    note(Log::Level::kDebug, fmt::format("agent {} is stuck at {}", stuck->agent, to_text(stuck->position)));
  if (const auto* lost = std::get_if<Unreachable>(&event))
    note(Log::Level::kDebug, fmt::format("agent {} cannot reach {}", lost->agent, to_text(lost->destination)));

  const auto* contact = std::get_if<Contact>(&event);
  const std::optional<v1::Event> wire =
      contact != nullptr || hub_.has_subscribers() ? to_wire(event, world()) : std::nullopt;
  if (!wire) return;
  if (contact != nullptr) hub_.tell(contact->player, *wire, now_);
  hub_.report(*wire, now_);
}

void Game::note(Log::Level level, std::string line) {
  constexpr std::size_t kMostNotes = 100;  // far more than the log would write
  if (notes_.size() < (level == Log::Level::kDebug ? kMostNotes / 2 : kMostNotes))
    notes_.push_back({level, std::move(line)});
}

Survey Game::as_seen(Time moment) const {
  return [this, moment](const Box& box) {
    if (hub_.history().aged(0) == nullptr) return world().survey()(box);
    float widest = 0;
    for (std::size_t id = 0; id < world().kind_count(); ++id)
      widest = std::max(widest, world().kind(static_cast<KindId>(id)).radius);
    std::vector<Spot> spots;
    for (const History::Sighting& seen : hub_.history().rewind(moment, box.grown(widest))) {
      const std::optional<Row> row = world().agents().find(seen.id);
      if (!row) continue;
      const KindId kind = world().agents().tags[*row].kind;
      spots.push_back({seen.id, kind, seen.position, world().kind(kind).radius});
    }
    return spots;
  };
}

void Game::watch_files() {
  const Scenario& scenario = match_->scenario();
  if (!watcher_) return;
  if (!scenario.is_file) return watcher_->watch({});
  std::vector<std::string> files{scenario.name};
  for (const auto& entry : scenario.files) files.push_back(entry.first);
  watcher_->watch(std::move(files));
}

void Game::reload() {
  const Scenario& current = match_->scenario();
  if (!current.is_file) return;
  loader_.load([name = current.name] { return load_scenario(name); },
               [this](std::unique_ptr<Match> fresh, const std::string& error) {
                 if (!fresh) return note(Log::Level::kWarning, error + "; the world runs on as it was");
                 const bool in_place = match_->adopt(fresh->scenario());
                 note(Log::Level::kInfo,
                      "reloaded " + in_quotes(fresh->scenario().name) + (in_place ? "" : ", and restarted the world"));
                 in_place ? tell_news() : replace_match(std::move(fresh));
               });
}

ShowStatus Game::status() const {
  const WorldSettings& settings = world().definition().world;
  return {.tick = world().tick(),
          .agents = world().agents().size(),
          .tick_rate = settings.tick_rate,
          .snapshot_rate = settings.snapshots_per_second(),
          .paused = tempo_.is_paused(),
          .systems = systems_,
          .script_errors = earlier_script_errors_ + match_->script_errors(),
          .recording = recorder_ != nullptr};
}

Host::Joined Game::join(const std::string& name) {
  const Outcome outcome = world().apply(Join{name});
  return {outcome.agent, outcome.refusal.value_or("")};
}

void Game::leave(std::uint32_t player) { world().apply(Despawn{player}); }

void Game::move(std::uint32_t player, Vec2 wanted) {
  if (!tempo_.is_paused()) world().apply(MovePlayer{player, wanted});
}

void Game::act(const PlayerAction& action) {
  if (!tempo_.is_paused()) actions_.push_back(action);
}

Vec2 Game::position_of(std::uint32_t player) const { return world().find(player).value_or(Body{}).position; }

}  // namespace drover
