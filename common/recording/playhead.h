// A place in a recording, and the world as it looked there. It needs no simulation.
#pragma once

#include <deque>
#include "common/recording/blocks.h"
#include "common/recording/frame_stream.h"

namespace drover {

class Playhead {
 public:
  /// What a client must be told, of all that has been passed since this was last taken.
  struct Changes {
    bool new_world = false;  ///< Or a jump within the same one.
    bool scenery = false;
    std::vector<v1::Event> messages;
  };

  /// Starts at the first frame. This and the moves throw RecordingError where the file is damaged.
  explicit Playhead(RecordingReader recording);

  /// Passes every frame up to that time.
  void play_to(double seconds);
  /// Passes one frame. False at the end.
  bool next_frame();
  /// Goes to the last frame at or before that time, by way of a keyframe.
  void seek(double seconds);

  [[nodiscard]] const RecordingReader& recording() const { return recording_; }
  [[nodiscard]] double length_s() const { return recording_.blocks().back().seconds; }
  [[nodiscard]] double seconds() const { return seconds_; }
  [[nodiscard]] const WorldInfo& world() const { return world_; }
  [[nodiscard]] const Frame& frame() const { return decoder_.frame(); }
  Changes take_changes() { return std::exchange(changes_, {}); }

 private:
  void start_at(std::size_t block);
  /// False if the next frame is later, or there is none.
  bool pass_frame(double latest_s);
  void set_scenery(const v1::Welcome& scenery);
  [[noreturn]] void fail(const std::string& why);

  RecordingReader recording_;
  std::size_t next_block_ = 0;
  std::deque<v1::Record> records_;  ///< Read, and not yet passed.
  bool opening_ = true;
  bool needs_key_ = true;
  std::string scenery_;  ///< As it was last recorded.
  WorldInfo world_;
  FrameDecoder decoder_;
  double seconds_ = 0;
  Changes changes_;
};

}  // namespace drover
