// A position in a recording, and the world as it looked there. Playing back decodes frames and runs no simulation.
#pragma once

#include <deque>
#include "common/recording/blocks.h"
#include "common/recording/frame_stream.h"

namespace drover {

/// A copy moves by itself, and shares the file, so both must stay on one thread.
class Playhead {
 public:
  /// What clients must be told about the records played since the last `take_changes`.
  struct Changes {
    bool new_world = false;  ///< A world has begun, or the playhead has jumped within a world.
    bool scenery = false;
    std::vector<v1::Event> messages;
  };

  /// Starts at the first frame. The constructor and the three functions that move the playhead throw RecordingError
  /// where the file is damaged.
  explicit Playhead(RecordingReader recording);

  /// Plays every frame up to the time `seconds`.
  void play_to(double seconds);
  /// Plays one frame. Returns false at the end of the recording.
  bool next_frame();
  /// Goes to the last frame at or before `seconds`, by playing forward from a keyframe.
  void seek(double seconds);

  [[nodiscard]] const RecordingReader& recording() const { return *recording_; }
  [[nodiscard]] double length_s() const { return recording_->blocks().back().seconds; }
  [[nodiscard]] double seconds() const { return seconds_; }
  [[nodiscard]] const WorldInfo& world() const { return world_; }
  [[nodiscard]] const Frame& frame() const { return decoder_.frame(); }
  Changes take_changes() { return std::exchange(changes_, {}); }

 private:
  void start_at(std::size_t block);
  /// Plays the next frame and the records before it. Returns false if that frame is after `latest_s`, or there is none.
  bool play_frame(double latest_s);
  void set_scenery(const v1::Welcome& scenery);
  [[noreturn]] void fail(const std::string& why);

  std::shared_ptr<RecordingReader> recording_;
  std::size_t next_block_ = 0;
  std::deque<v1::Record> records_;  ///< Read from the file, and not yet played.
  bool opening_ = true;
  bool needs_key_ = true;
  std::string scenery_;  ///< The last scenery record, serialised, to tell whether the next differs.
  WorldInfo world_;
  FrameDecoder decoder_;
  double seconds_ = 0;
  Changes changes_;
};

}  // namespace drover
