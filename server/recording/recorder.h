// Decides what goes into a recording. It runs on the tick thread, and leaves encoding and writing to RecordingWriter.
#pragma once

#include "drover/v1/event.pb.h"
#include "server/game/recording_sink.h"
#include "server/match/match.h"
#include "server/recording/recording_writer.h"

namespace drover {

class Recorder final : public RecordingSink {
 public:
  /// Throws UsageError if the file cannot be made, or exists and may not be overwritten.
  explicit Recorder(const RecordingOptions& options) : file_(options.file), writer_(options) {}

  void on_new_match(Match& match) override;
  void on_tick(const World& world) override;
  void on_frame(const std::shared_ptr<const Frame>& frame, const World& world) override;
  void on_scenery_changed() override { keyframe_due_ = true; }
  void on_message(const v1::Event& event) override;
  [[nodiscard]] std::optional<std::string> failure() const override;

 private:
  std::string file_;
  RecordingWriter writer_;
  double seconds_ = 0;           ///< Of game time, over all matches.
  double keyframe_seconds_ = 0;  ///< When the last keyframe was recorded.
  std::uint64_t hashed_tick_ = 0;
  bool changed_ = false;  ///< Whether a tick or a command has come since the last frame.
  bool keyframe_due_ = false;
  bool tiles_due_ = false;  ///< A map's tiles never change, so only a match's first keyframe holds them.
};

/// Null if the options name no file.
std::unique_ptr<Recorder> make_recorder(const RecordingOptions& options);

}  // namespace drover
