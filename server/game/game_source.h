// What a server serves to its clients: a live game or a replay. Only the tick thread may call it.
#pragma once

#include "server/game/log_level.h"
#include "server/replication/replication_server.h"

namespace drover {

struct GameStatus {
  struct SystemTime {
    std::string_view name;  ///< Points to a string literal.
    double seconds = 0;     ///< Since the server started.
  };

  std::uint64_t tick = 0;
  std::size_t agents = 0;
  /// The two rates change when another scenario is loaded.
  std::int64_t tick_rate = 0;
  std::int64_t snapshot_rate = 0;
  bool paused = false;
  std::vector<SystemTime> systems;
  std::uint64_t script_errors = 0;
  bool recording = false;
};

/// A line for the server's log. Scripts and admins can cause any number of these, so the log limits their rate.
struct GameLogLine {
  LogLevel level = LogLevel::kInfo;
  std::string line;
};

class GameSource {
 public:
  using Answer = std::function<void(v1::Reply)>;

  GameSource() = default;
  GameSource(const GameSource&) = delete;
  GameSource& operator=(const GameSource&) = delete;
  virtual ~GameSource() = default;

  virtual ReplicationServer& replication() = 0;
  /// Queues a command from an admin who has no session. `answer` is called once, unless the game ends first.
  virtual void submit(v1::Command command, Answer answer) = 0;
  /// Carries out what is waiting: commands, actions, and a scenario that has loaded. Call it after
  /// `ReplicationServer::receive`.
  virtual void poll(Time now) = 0;
  /// Advances by one period of the tick rate: one tick, unless the game is paused, stepping, or running slow or fast.
  /// `has_time` is asked before each tick but the first.
  virtual void advance(Time now, const std::function<bool()>& has_time) = 0;
  /// Captures a frame of the world as it is. Every client is then owed a snapshot of that frame.
  virtual void publish(Time due) = 0;
  /// Sends as many of the snapshots that are owed as the budget allows.
  virtual void send_snapshots(const SendBudget& budget) = 0;

  [[nodiscard]] virtual GameStatus status() const = 0;
  virtual std::vector<GameLogLine> take_log_lines() = 0;
};

}  // namespace drover
