#include "server/scenario/maps/tile_data.h"

#include <sodium.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <charconv>
#include <cstring>

#include "common/data/error.h"
#include "common/text/utf8.h"
#include "server/scenario/maps/map_error.h"

namespace drover {
namespace {

using Bytes = std::vector<unsigned char>;

constexpr const char* kTooMuch = "unpacks to more tiles than its width and height allow";

Bytes from_base64(std::string_view text) {
  Bytes bytes(text.size() * 3 / 4 + 1);
  std::size_t size = 0;
  text = text.substr(0, text.find_last_not_of("= \t\n") + 1);
  if (sodium_base642bin(bytes.data(), bytes.size(), text.data(), text.size(), " \t\n", &size, nullptr,
                        sodium_base64_VARIANT_ORIGINAL_NO_PADDING) != 0) {
    throw MapError("has data that is not valid base64");
  }
  bytes.resize(size);
  return bytes;
}

/// Decompresses zlib or gzip data, of at most `max_bytes` bytes once unpacked.
Bytes inflated(Bytes packed, std::size_t max_bytes) {
  constexpr int kEitherHeader = 32;
  Bytes bytes(max_bytes + 1);
  z_stream stream{.next_in = packed.data(),
                  .avail_in = static_cast<uInt>(packed.size()),
                  .next_out = bytes.data(),
                  .avail_out = static_cast<uInt>(bytes.size())};
  const bool ended =
      inflateInit2(&stream, MAX_WBITS + kEitherHeader) == Z_OK && inflate(&stream, Z_FINISH) == Z_STREAM_END;
  inflateEnd(&stream);
  if (stream.total_out > max_bytes) throw MapError(kTooMuch);
  if (!ended) throw MapError("has compressed data that is damaged or cut short");
  bytes.resize(stream.total_out);
  return bytes;
}

Bytes unpacked(Bytes packed, std::string_view compression, std::size_t max_bytes) {
  if (compression.empty()) return packed;
  if (compression == "zlib" || compression == "gzip") return inflated(std::move(packed), max_bytes);
  if (compression != "zstd")
    throw MapError("has the compression " + in_quotes(compression) + "; use zlib, gzip or zstd");
  Bytes bytes(max_bytes);
  const std::size_t size = ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size());
  if (ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall) throw MapError(kTooMuch);
  if (ZSTD_isError(size) != 0) throw MapError("has compressed data that is damaged or cut short");
  bytes.resize(size);
  return bytes;
}

/// Some exporters write a flipped tile's number as a negative one.
std::uint32_t to_tile(std::int64_t number) {
  if (number < std::numeric_limits<std::int32_t>::min() ||
      std::cmp_greater(number, std::numeric_limits<std::uint32_t>::max()))
    throw MapError("has a tile number past 32 bits");
  return static_cast<std::uint32_t>(number);
}

void check_count(std::size_t found, std::size_t count) {
  if (found == count) return;
  throw MapError("has " + std::to_string(found) + " tiles, and its width and height call for " + std::to_string(count));
}

bool is_separator(char letter) { return letter == ',' || letter == ' ' || letter == '\n' || letter == '\t'; }

/// Reads the number at the front of `text`, and removes it.
std::uint32_t take_tile(std::string_view& text) {
  std::int64_t number = 0;
  auto result = std::from_chars(text.begin(), text.end(), number);
  if (result.ec == std::errc() && result.ptr != text.end() && !is_separator(*result.ptr)) {
    double real = 0;  // some exporters write 1.0
    result = std::from_chars(text.begin(), text.end(), real);
    if (real != std::trunc(real) || std::abs(real) > 0x1p40) result.ec = std::errc::invalid_argument;
    if (result.ec == std::errc()) number = static_cast<std::int64_t>(real);
  }
  if (result.ec != std::errc())
    throw MapError("has " + in_quotes(truncate_utf8(text, 12)) + " where a tile's number should be");
  text = {result.ptr, text.end()};
  return to_tile(number);
}

}  // namespace

std::vector<std::uint32_t> read_cell_list(const MapNode& holder, std::string_view key, std::size_t count) {
  std::vector<std::uint32_t> tiles;
  std::string_view csv = holder.text(key);
  tiles.reserve(std::min(count, csv.size()));
  while (!csv.empty()) {
    if (is_separator(csv.front())) {
      csv.remove_prefix(1);
    } else {
      tiles.push_back(take_tile(csv));
    }
  }
  for (const boost::json::value& tile : holder.list(key)) {  // a list that holds a comment is not made into CSV
    boost::system::error_code not_whole;
    const auto number = tile.to_number<std::int64_t>(not_whole);
    if (not_whole) throw MapError("has something other than a tile's number in its data");
    tiles.push_back(to_tile(number));
  }
  check_count(tiles.size(), count);
  return tiles;
}

std::vector<std::uint32_t> read_tile_data(const MapNode& layer, const MapNode& holder, std::size_t count) {
  const std::string_view encoding = layer.text("encoding");
  if (encoding.empty() || encoding == "csv") return read_cell_list(holder, "data", count);
  if (encoding != "base64") throw MapError("has the encoding " + in_quotes(encoding) + "; use csv or base64");
  const Bytes bytes =
      unpacked(from_base64(holder.text("data")), layer.text("compression"), count * sizeof(std::uint32_t));
  if (bytes.size() % sizeof(std::uint32_t) != 0) throw MapError("has data that ends in the middle of a tile");
  check_count(bytes.size() / sizeof(std::uint32_t), count);
  std::vector<std::uint32_t> tiles(count);
  std::memcpy(tiles.data(), bytes.data(), bytes.size());  // little-endian, as every supported processor is
  return tiles;
}

}  // namespace drover
