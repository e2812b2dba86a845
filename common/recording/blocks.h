// The outer format of a recording: a header, and then blocks that can each be found and checked alone.
#pragma once

#include <istream>
#include <memory>
#include <stdexcept>
#include <vector>

#include "drover/v1/recording.pb.h"

namespace drover {

inline constexpr std::uint32_t kRecordingFormat = 1;

/// Its message starts with the file's name.
class RecordingError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct BlockInfo {
  enum class Starts : std::uint8_t { kMidway, kWithKeyframe, kWithOpening };

  Starts starts = Starts::kMidway;
  double seconds = 0;  ///< Of its last frame, or if it has none, of the last before it.
};

std::string recording_header();
std::string to_bytes(const v1::RecordingBlock& block, const BlockInfo& info);

class RecordingReader {
 public:
  /// Reads only the blocks' headers. Throws RecordingError if it is no recording, or has not one whole block.
  RecordingReader(std::unique_ptr<std::istream> stream, std::string name);
  static RecordingReader open(const std::string& file);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::vector<BlockInfo>& blocks() const { return blocks_; }
  /// Whether the file ends in the middle of a block, as after a crash. What comes before is good.
  [[nodiscard]] bool is_cut_short() const { return ending_ == Ending::kCutShort; }
  /// Whether a block's header is damaged, so that what follows it cannot be found.
  [[nodiscard]] bool is_damaged() const { return ending_ == Ending::kDamaged; }

  /// Throws RecordingError if it is damaged.
  v1::RecordingBlock read(std::size_t index);
  [[noreturn]] void fail(std::size_t index, const std::string& why) const;

 private:
  enum class Ending : std::uint8_t { kClean, kCutShort, kDamaged };

  struct Extent {
    std::int64_t offset = 0;
    std::uint32_t size = 0;
    std::uint32_t checksum = 0;
  };

  std::string read_bytes(std::int64_t offset, std::size_t size);
  Ending index_blocks();

  std::unique_ptr<std::istream> stream_;
  std::string name_;
  std::vector<BlockInfo> blocks_;
  std::vector<Extent> extents_;
  Ending ending_ = Ending::kClean;
};

}  // namespace drover
