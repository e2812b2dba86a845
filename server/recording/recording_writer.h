// A recording's file, which a thread of its own encodes and writes.
#pragma once

#include <functional>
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
  /// The memory that may wait for a slow disk. Beyond this, recording stops.
  std::size_t max_waiting_bytes = std::size_t{256} << 20U;
};

class RecordingWriter {
 public:
  /// Throws UsageError if the file cannot be made, or exists and may not be overwritten.
  explicit RecordingWriter(const RecordingOptions& options);
  RecordingWriter(const RecordingWriter&) = delete;
  RecordingWriter& operator=(const RecordingWriter&) = delete;
  /// Waits a short while for the last writes. Removes a file that it created if no frame was ever recorded.
  ~RecordingWriter();

  /// None of these waits for the disk.
  void add(v1::Record record);
  /// `frame` supplies the record's agents.
  void add(v1::Record record, std::shared_ptr<const Frame> frame);
  /// For a record that may be dear to make: `fill` completes it on the writing thread.
  void add_later(v1::Record record, std::function<void(v1::Record&)> fill);
  /// The reason that writing has stopped, if it has.
  [[nodiscard]] std::optional<std::string> failure() const;

 private:
  class Writer;
  std::shared_ptr<Writer> writer_;  ///< Shared with the thread, which outlives this object if the disk is stuck.
  std::thread thread_;
};

}  // namespace drover
