// What a server serves to its clients: a live game or a replay. Only the tick thread may call it.
#pragma once

#include <functional>

#include "server/game/log_level.h"
#include "server/storage/checkpoint_status.h"
#include "server/tick/tick_output.h"

namespace drover {

struct GameStatus {
  struct SystemTime {
    std::string_view name;  ///< Points to a string literal.
    double seconds = 0;     ///< Since the server started.
  };

  std::uint64_t tick = 0;
  std::size_t agents = 0;
  std::size_t slow_agents = 0;
  std::size_t sleeping_agents = 0;
  /// The two rates change when another scenario is loaded.
  std::int64_t tick_rate = 0;
  std::int64_t snapshot_rate = 0;
  bool paused = false;
  bool awaits_clients = false;  ///< A new world does not tick until it has had an input of its epoch.
  std::vector<SystemTime> systems;
  std::uint64_t script_errors = 0;
  bool recording = false;
  std::uint64_t shed_frames = 0;                ///< Frames that fell due while clients wanted only some.
  std::optional<CheckpointStatus> checkpoints;  ///< Set if there is a state file.
  std::size_t store_keys = 0;
  std::size_t store_bytes = 0;
};

/// A line for the server's log. Scripts and admins can cause any number of these, so the log limits their rate.
struct GameLogLine {
  LogLevel level = LogLevel::kInfo;
  std::string line;
};

class GameSource {
 public:
  GameSource() = default;
  GameSource(const GameSource&) = delete;
  GameSource& operator=(const GameSource&) = delete;
  virtual ~GameSource() = default;

  /// Applies joins, leaves and moves, and queues actions and commands for `poll`.
  virtual void receive(const TickInput& input) = 0;
  /// Carries out what is waiting: actions, a scenario that has loaded, and commands for at most about `for_commands`.
  virtual void poll(Duration for_commands) = 0;
  /// Advances by one period of the tick rate: one tick, unless the game is paused, stepping, or running slow or fast.
  /// `has_time` is asked before each tick but the first.
  virtual void advance(Time now, const std::function<bool()>& has_time) = 0;
  /// Says that a frame is due. If anyone wants that frame, it captures the world as it is.
  virtual void publish(Time due) = 0;
  /// The server is about to exit. Only `take_output`, `status` and `take_log_lines` may follow.
  virtual void stop() {}
  /// All that has happened since the last call. Call it straight after `publish`, and at any other time.
  virtual TickOutput take_output() = 0;

  [[nodiscard]] virtual GameStatus status() const = 0;
  virtual std::vector<GameLogLine> take_log_lines() = 0;
};

}  // namespace drover
