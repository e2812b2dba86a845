#include "server/scenario/maps/tile_data.h"

#include <sodium.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <charconv>
#include <cstring>

#include "common/data/error.h"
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

std::vector<std::uint32_t> from_csv(std::string_view text) {
  constexpr std::string_view kBetween = ", \t\n";
  std::vector<std::uint32_t> tiles;
  for (std::size_t at = text.find_first_not_of(kBetween); at != std::string_view::npos;
       at = text.find_first_not_of(kBetween, at)) {
    std::int64_t number = 0;
    const auto result = std::from_chars(text.data() + at, text.data() + text.size(), number);
    if (result.ec != std::errc())
      throw MapError("has " + in_quotes(text.substr(at, 12)) + " where a tile's number should be");
    tiles.push_back(to_tile(number));
    at = result.ptr - text.data();
  }
  return tiles;
}

}  // namespace

std::vector<std::uint32_t> read_tile_data(const TiledNode& layer, const TiledNode& holder, std::size_t count) {
  std::vector<std::uint32_t> tiles;
  const std::string_view encoding = layer.text("encoding");
  if (encoding == "base64") {
    const Bytes bytes =
        unpacked(from_base64(holder.text("data")), layer.text("compression"), count * sizeof(std::uint32_t));
    tiles.resize((bytes.size() + 3) / 4);
    if (bytes.size() % 4 != 0) throw MapError("has data that ends in the middle of a tile");
    if (!bytes.empty())
      std::memcpy(tiles.data(), bytes.data(), bytes.size());  // little-endian, as every supported processor is
  } else if (encoding.empty() || encoding == "csv") {
    tiles = from_csv(holder.text("data"));
    for (const boost::json::value& tile : holder.list("data")) {
      boost::system::error_code not_whole;
      const auto number = tile.to_number<std::int64_t>(not_whole);
      if (not_whole) throw MapError("has something other than a tile's number in its data");
      tiles.push_back(to_tile(number));
    }
  } else {
    throw MapError("has the encoding " + in_quotes(encoding) + "; use csv or base64");
  }
  if (tiles.size() != count)
    throw MapError("has " + std::to_string(tiles.size()) + " tiles, and its width and height call for " +
                   std::to_string(count));
  return tiles;
}

}  // namespace drover
