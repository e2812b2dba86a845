// The container format of a recording: a file header, and then blocks that can each be found and checked alone.
//
// Each block is a fixed-size header and a payload, which is a serialised v1::RecordingBlock. The header holds the
// payload's size and CRC, a time, how the block starts, and a CRC of the header itself. The file has no index, so that
// a writer only ever appends and a crash loses only the unfinished block. A reader builds its own index by hopping from
// header to header, and checks a payload only when it reads that block.
//
// Invariants, which the reader checks:
// - The first block starts with an Opening record.
// - The blocks' times never decrease, so seeking is a binary search and then a walk back to a keyframe.
//
// docs/recordings.md gives the bytes.
#pragma once

#include <istream>
#include <memory>
#include <stdexcept>
#include <vector>

#include "drover/v1/recording.pb.h"

namespace drover {

inline constexpr std::uint32_t kRecordingFormat = 1;

/// The error's message starts with the file's name.
class RecordingError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct BlockInfo {
  enum class Starts : std::uint8_t { kMidway, kWithKeyframe, kWithOpening };

  Starts starts = Starts::kMidway;
  double seconds = 0;  ///< The time of the block's last frame. A block with no frames has the previous frame's time.
};

std::string recording_header();
std::string to_bytes(const v1::RecordingBlock& block, const BlockInfo& info);

class RecordingReader {
 public:
  /// Reads only the blocks' headers. Throws RecordingError if the stream is not a recording or has no whole block.
  RecordingReader(std::unique_ptr<std::istream> stream, std::string name);
  static RecordingReader open(const std::string& file);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::vector<BlockInfo>& blocks() const { return blocks_; }
  /// Whether the file ends in the middle of a block, as after a crash. The earlier blocks can still be read.
  [[nodiscard]] bool is_cut_short() const { return ending_ == Ending::kCutShort; }
  /// Whether a block's header is damaged, so that the later blocks cannot be found.
  [[nodiscard]] bool is_damaged() const { return ending_ == Ending::kDamaged; }

  /// Throws RecordingError if the block is damaged.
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
