// A match joined to its clients. It has no sockets, and is handed the time, so tests can run it in virtual time.
#pragma once

#include "server/game/catalog.h"
#include "server/game/game_source.h"
#include "server/game/loader.h"
#include "server/game/recording_sink.h"
#include "server/game/time_control.h"
#include "server/game/watcher.h"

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
  std::vector<GameLogLine> take_log_lines() override { return std::exchange(notes_, {}); }

  /// Puts a match that has not started in this one's place, and begins a new epoch.
  void replace_match(std::unique_ptr<Match> match);

  [[nodiscard]] World& world() { return match_->world(); }
  [[nodiscard]] const World& world() const { return match_->world(); }

 private:
  /// A command that waits its turn, and then perhaps for a step or a load.
  struct PendingCommand {
    v1::Command command;
    Answer answer;
    ConnectionId from = 0;  ///< 0 if it came by HTTP.
  };

  Joined join(const std::string& name) override;
  void leave(std::uint32_t player) override;
  void move(std::uint32_t player, Vec2 wanted) override;
  void act(const PlayerAction& action) override;
  void command(ConnectionId from, const v1::Command& command) override;
  [[nodiscard]] Vec2 position_of(std::uint32_t player) const override;

  void tick();
  /// Passes on the match's events and remarks.
  void tell_news();
  void tell(const Event& event);
  [[nodiscard]] SpatialQuery as_seen(Time moment) const;
  void say(AgentId player, const std::string& text);
  void check_recording();
  void watch_files();
  void reload();
  void note(LogLevel level, std::string line);
  /// Returns a function that charges the time since its last call to the system that it is told.
  Match::Lap start_stopwatch();

  // In game_orders.cpp.
  void enqueue(PendingCommand pending);
  void execute_pending();
  /// Returns false if the answer will come later. Throws DefinitionError.
  bool execute(const PendingCommand& pending, v1::Reply& reply);
  bool control_time(const PendingCommand& pending);
  /// False if it is not one.
  bool answer_query(const v1::Command& command, v1::Reply& reply);
  void start_load(const PendingCommand& pending);
  void finish(const PendingCommand& pending, v1::Reply reply) const;

  std::unique_ptr<RecordingSink> recorder_;          ///< While it records. It outlives the match that reports to it.
  std::unique_ptr<RecordingSink> stopped_recorder_;  ///< Kept, since ending it would wait for the disk.
  std::unique_ptr<Match> match_;
  GameSettings settings_;
  Execution execution_;
  ReplicationServer replication_;
  TimeControl time_control_;
  Time now_;
  std::deque<PendingCommand> pending_;
  std::vector<PendingCommand> refused_;  ///< For want of room in `pending_`.
  std::vector<PlayerAction> actions_;
  std::vector<GameLogLine> notes_;
  std::vector<GameStatus::SystemTime> systems_;
  std::uint64_t ticks_run_ = 0;
  std::uint64_t earlier_script_errors_ = 0;
  std::optional<Watcher> watcher_;
  Catalog catalog_;
  Loader loader_;
};

}  // namespace drover
