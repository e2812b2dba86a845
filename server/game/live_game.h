// A match joined to its clients. It has no sockets, and is handed the time, so tests can run it in virtual time.
#pragma once

#include "server/game/file_watcher.h"
#include "server/game/game_source.h"
#include "server/game/match_loader.h"
#include "server/game/recording_sink.h"
#include "server/game/scenario_catalog.h"
#include "server/game/time_control.h"

namespace drover {

struct GameSettings {
  /// Admins may load scenarios from here, and those may read nothing outside it. If empty, no file at all.
  std::string scenario_folder;
  bool watch = false;
};

class LiveGame final : public GameSource, private Host {
 public:
  /// Takes a match that has not started. With a null `recorder`, nothing is recorded.
  LiveGame(std::unique_ptr<Match> match, GameSettings settings, std::unique_ptr<RecordingSink> recorder,
           const ReplicationSettings& replication, Execution execution = {}, ReplicationServer::Counters first = {});
  LiveGame(const LiveGame&) = delete;
  LiveGame& operator=(const LiveGame&) = delete;
  ~LiveGame() override = default;

  ReplicationServer& replication() override { return replication_; }
  void submit(v1::Command command, Answer answer) override;
  void poll(Time now) override;
  void advance(Time now, const std::function<bool()>& has_time) override;
  void publish(Time due) override;
  void send_snapshots(const SendBudget& budget) override;
  [[nodiscard]] GameStatus status() const override;
  std::vector<GameLogLine> take_log_lines() override { return std::exchange(log_lines_, {}); }

  /// Replaces the current match with one that has not started, and begins a new epoch.
  void replace_match(std::unique_ptr<Match> match);

  [[nodiscard]] World& world() { return match_->world(); }
  [[nodiscard]] const World& world() const { return match_->world(); }

 private:
  /// An admin's command that has not been answered yet.
  struct PendingCommand {
    v1::Command command;
    Answer answer;
    ConnectionId from = 0;  ///< 0 if the command came by HTTP.
  };

  class EventHandler;

  Joined join(const std::string& name) override;
  void leave(std::uint32_t player) override;
  void move(std::uint32_t player, Vec2 wanted) override;
  void act(const PlayerAction& action) override;
  void command(ConnectionId from, const v1::Command& command) override;
  [[nodiscard]] Vec2 position_of(std::uint32_t player) const override;

  void tick();
  /// Passes the match's events and its script's output on to clients, the recorder and the log.
  void forward_match_output();
  void forward_script_output();
  /// Answers spatial queries from the frames that a client had on its screen at `moment`: lag compensation.
  [[nodiscard]] SpatialQuery rewound_query(Time moment) const;
  void send_message(AgentId player, const std::string& text);
  void stop_recording_if_failed();
  void watch_files();
  void reload_if_saved();
  void log(LogLevel level, std::string line);
  /// Returns a function that charges the time since its last call to the named system.
  Match::Lap start_stopwatch();

  // In admin_commands.cpp. Those that take a command throw DefinitionError to refuse it.
  void enqueue(PendingCommand pending);
  void execute_pending();
  /// Returns nothing for a step or a load, which is answered when it ends.
  std::optional<v1::Reply> execute(const PendingCommand& pending);
  v1::Reply pause();
  v1::Reply resume();
  v1::Reply set_time_scale(float scale);
  void start_step(const PendingCommand& pending);
  void start_load(const PendingCommand& pending);
  v1::Reply kick(const v1::Kick& command);
  v1::Reply say(const v1::Say& command);
  v1::Reply subscribe(const PendingCommand& pending);
  v1::Reply change_world(const v1::Command& command);
  void write_scenario(v1::ScenarioText& out) const;
  void write_description(v1::Description& out);
  void write_timings(v1::Timings& out) const;
  void send_reply(const PendingCommand& pending, v1::Reply reply) const;

  std::unique_ptr<RecordingSink> recorder_;  ///< Null unless recording. Outlives the match, which reports to it.
  std::unique_ptr<RecordingSink> stopped_recorder_;  ///< Kept, because its destructor would wait for the disk.
  std::unique_ptr<Match> match_;
  GameSettings settings_;
  Execution execution_;
  ReplicationServer replication_;
  TimeControl time_control_;
  Time now_;
  std::deque<PendingCommand> pending_;
  std::vector<PendingCommand> refused_;  ///< Commands for which `pending_` had no room.
  std::vector<PlayerAction> actions_;
  std::vector<GameLogLine> log_lines_;
  std::vector<GameStatus::SystemTime> systems_;
  std::uint64_t ticks_run_ = 0;
  std::uint64_t earlier_script_errors_ = 0;
  std::optional<FileWatcher> watcher_;
  ScenarioCatalog catalog_;
  MatchLoader loader_;
};

}  // namespace drover
