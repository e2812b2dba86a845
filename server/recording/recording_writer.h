// A recording's file, which a thread of its own encodes and writes.
#pragma once

#include <memory>
#include <optional>
#include <thread>

#include "common/wire/frame.h"
#include "drover/v1/recording.pb.h"

namespace drover {

struct RecordingOptions {
  std::string file;  ///< Empty for no recording.
  bool overwrite = false;
  std::int64_t limit_mib = 4096;
  /// What may wait for a slow disk.
  std::size_t max_waiting_bytes = std::size_t{256} << 20U;
};

class RecordingWriter {
 public:
  /// Throws UsageError if the file cannot be made, or exists and may not be overwritten.
  explicit RecordingWriter(const RecordingOptions& options);
  RecordingWriter(const RecordingWriter&) = delete;
  RecordingWriter& operator=(const RecordingWriter&) = delete;
  /// Gives the disk a moment to take the rest. It leaves no file if there was never a frame.
  ~RecordingWriter();

  /// These never wait. A record that has a `frame` takes its agents from the second argument.
  void add(v1::Record record, Frame frame = {});
  /// Why it has stopped, if it has.
  [[nodiscard]] std::optional<std::string> failure() const;

 private:
  class Writer;
  std::shared_ptr<Writer> writer_;  ///< Shared with the thread, which a stuck disk may keep.
  std::thread thread_;
};

}  // namespace drover
