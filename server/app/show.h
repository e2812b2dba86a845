// What a server puts before its clients: a live game, or a recording. Only the tick thread may call it.
#pragma once

#include "server/app/log.h"
#include "server/replication/hub.h"

namespace drover {

struct ShowStatus {
  struct SystemTime {
    std::string_view name;  ///< A literal.
    double seconds = 0;     ///< Since the server started.
  };

  std::uint64_t tick = 0;
  std::size_t agents = 0;
  /// These change when another scenario is loaded.
  std::int64_t tick_rate = 0;
  std::int64_t snapshot_rate = 0;
  bool paused = false;
  std::vector<SystemTime> systems;
  std::uint64_t script_errors = 0;
  bool recording = false;
};

/// A line for the log, which a script or an admin can cause at will.
struct ShowNote {
  Log::Level level = Log::Level::kInfo;
  std::string line;
};

class Show {
 public:
  using Answer = std::function<void(v1::Reply)>;

  Show() = default;
  Show(const Show&) = delete;
  Show& operator=(const Show&) = delete;
  virtual ~Show() = default;

  virtual Hub& hub() = 0;
  /// Queues a command from an admin who has no session. `answer` is called once, unless the show ends first.
  virtual void submit(v1::Command command, Answer answer) = 0;
  /// Carries out what is waiting: commands, actions, and a scenario that has loaded. Call it after `Hub::receive`.
  virtual void attend(Time now) = 0;
  /// One beat of the tick rate. That is one tick, unless the show is paused, stepping, or running slow or fast.
  /// `has_time` is asked before each tick but the first.
  virtual void advance(Time now, const std::function<bool()>& has_time) = 0;
  /// Makes a frame of things as they are, of which everyone is then owed a snapshot.
  virtual void publish(Time due) = 0;
  virtual void serve(const Shift& shift) = 0;

  [[nodiscard]] virtual ShowStatus status() const = 0;
  virtual std::vector<ShowNote> take_notes() = 0;
};

}  // namespace drover
