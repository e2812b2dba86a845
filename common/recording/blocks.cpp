#include "common/recording/blocks.h"

#include <zlib.h>
#include <bit>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "common/wire/messages.h"

namespace drover {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kMagic = "DROVREC\n";
constexpr std::size_t kFileHeaderBytes = 12;
/// The payload's size (4 bytes) and checksum (4), BlockInfo's `seconds` (8) and `starts` (1), and the checksum of those
/// fields (4).
constexpr std::size_t kBlockHeaderBytes = 21;
/// Over thirty years.
constexpr double kMaxSeconds = 1e9;

std::uint32_t checksum_of(std::string_view bytes) {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-reinterpret-cast): zlib's bytes are unsigned
  return static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

template <typename Number>
void append(std::string& bytes, Number number) {
  bytes.append(std::bit_cast<std::array<char, sizeof number>>(number).data(), sizeof number);
}

template <typename Number>
Number take(std::string_view& bytes) {
  Number number{};
  std::memcpy(&number, bytes.data(), sizeof number);  // NOLINT(bugprone-suspicious-stringview-data-usage)
  bytes.remove_prefix(sizeof number);
  return number;
}

}  // namespace

std::string recording_header() {
  std::string bytes(kMagic);
  append(bytes, kRecordingFormat);
  return bytes;
}

std::string to_bytes(const v1::RecordingBlock& block, const BlockInfo& info) {
  const std::string payload = block.SerializeAsString();
  std::string bytes;
  append(bytes, static_cast<std::uint32_t>(payload.size()));
  append(bytes, checksum_of(payload));
  append(bytes, info.seconds);
  append(bytes, info.starts);
  append(bytes, checksum_of(bytes));
  return bytes + payload;
}

RecordingReader::RecordingReader(std::unique_ptr<std::istream> stream, std::string name)
    : stream_(std::move(stream)), name_(std::move(name)) {
  const std::string header = read_bytes(0, kFileHeaderBytes);
  if (header.size() < kFileHeaderBytes || !header.starts_with(kMagic))
    throw RecordingError(name_ + ": is not a recording; `drover-server --record FILE` makes one");
  std::string_view rest = std::string_view(header).substr(kMagic.size());
  if (const auto format = take<std::uint32_t>(rest); format != kRecordingFormat)
    throw RecordingError(name_ + ": has recording format " + std::to_string(format) + ", which needs a later Drover");
  ending_ = index_blocks();
  if (blocks_.empty() || blocks_.front().starts != BlockInfo::Starts::kWithOpening)
    throw RecordingError(name_ + (is_damaged() ? ": is damaged at its start" : ": ends before its first frame"));
}

RecordingReader RecordingReader::open(const std::string& file) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(file, error))
    throw RecordingError(file + ": cannot be read: " + (error ? error.message() : "it is not a file"));
  auto stream = std::make_unique<std::ifstream>(file, std::ios::binary);
  if (!*stream) throw RecordingError(file + ": cannot be read: " + std::generic_category().message(errno));
  return {std::move(stream), file};
}

std::string RecordingReader::read_bytes(std::int64_t offset, std::size_t size) {
  std::string bytes(size, 0);
  stream_->clear();
  stream_->seekg(offset).read(bytes.data(), static_cast<std::streamsize>(size));
  bytes.resize(static_cast<std::size_t>(stream_->gcount()));
  return bytes;
}

RecordingReader::Ending RecordingReader::index_blocks() {
  const std::int64_t end = stream_->seekg(0, std::ios::end).tellg();
  for (auto offset = static_cast<std::int64_t>(kFileHeaderBytes); offset < end;
       offset = extents_.back().offset + extents_.back().size) {
    const std::string header = read_bytes(offset, kBlockHeaderBytes);
    if (header.size() < kBlockHeaderBytes) return Ending::kCutShort;
    std::string_view rest = header;
    const Extent extent{offset + std::ssize(header), take<std::uint32_t>(rest), take<std::uint32_t>(rest)};
    const auto seconds = take<double>(rest);
    const auto starts = take<std::uint8_t>(rest);
    const bool in_order = seconds >= (blocks_.empty() ? 0 : blocks_.back().seconds) && seconds < kMaxSeconds;
    if (take<std::uint32_t>(rest) != checksum_of(header.substr(0, kBlockHeaderBytes - 4)) || starts > 2 || !in_order)
      return Ending::kDamaged;
    if (extent.offset + extent.size > end) return Ending::kCutShort;
    blocks_.push_back({static_cast<BlockInfo::Starts>(starts), seconds});
    extents_.push_back(extent);
  }
  return Ending::kClean;
}

v1::RecordingBlock RecordingReader::read(std::size_t index) {
  const std::string payload = read_bytes(extents_[index].offset, extents_[index].size);
  v1::RecordingBlock block;
  if (checksum_of(payload) != extents_[index].checksum) fail(index, "a block's checksum is wrong");
  if (!parse(payload, block)) fail(index, "a block cannot be parsed");
  return block;
}

void RecordingReader::fail(std::size_t index, const std::string& why) const {
  const double seconds = index > 0 ? blocks_[std::min(index, blocks_.size()) - 1].seconds : 0;
  throw RecordingError(name_ + ": is damaged after " + std::to_string(static_cast<std::int64_t>(seconds)) +
                       " s: " + why);
}

}  // namespace drover
