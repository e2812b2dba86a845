// Decides what goes into a recording. It runs on the tick thread, and only hands things to the tape.
#pragma once

#include "drover/v1/event.pb.h"
#include "server/match/match.h"
#include "server/recording/recording_writer.h"

namespace drover {

class Recorder {
 public:
  explicit Recorder(const RecordingOptions& options) : writer_(options) {}

  /// Call it before the match starts. From then on its world tells this of every command.
  void open(Match& match);
  void note_tick(const World& world);
  void note_frame(const Frame& frame, const World& world);
  /// Kinds or obstacles have changed.
  void note_scenery() { keyframe_due_ = true; }
  void note_message(const v1::Event& event);

  [[nodiscard]] std::optional<std::string> failure() const { return writer_.failure(); }

 private:
  void note_command(const Command& command, std::uint64_t tick);

  RecordingWriter writer_;
  double seconds_ = 0;
  double keyframe_seconds_ = 0;
  std::uint64_t hashed_tick_ = 0;
  bool changed_ = false;  ///< Since the last frame.
  bool keyframe_due_ = false;
  bool tiles_due_ = false;
};

}  // namespace drover
