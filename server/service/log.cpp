#include "server/service/log.h"

#include <spdlog/async.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include <boost/json/serialize.hpp>

namespace drover {
namespace {

constexpr std::size_t kQueuedLines = 1024;
constexpr std::size_t kMaxLineBytes = 2000;

spdlog::level::level_enum level_of(LogLevel level) {
  switch (level) {
    case LogLevel::kDebug: return spdlog::level::debug;
    case LogLevel::kInfo: return spdlog::level::info;
    case LogLevel::kWarning: return spdlog::level::warn;
    case LogLevel::kError: break;
  }
  return spdlog::level::err;
}

/// The length of the character that starts the text, or 0 if that is not valid UTF-8 or could steer a terminal.
std::size_t printable_prefix(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length == 0) return lead >= ' ' && lead != 0x7f ? 1 : 0;
  if (length == 1 || length > std::min<std::size_t>(4, text.size())) return 0;
  std::uint32_t code = lead & (0x7fU >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if (std::countl_one(static_cast<unsigned char>(byte)) != 1) return 0;
    code = code << 6U | (static_cast<unsigned char>(byte) & 0x3fU);
  }
  const auto within = [code](std::uint32_t first, std::uint32_t last) { return code >= first && code <= last; };
  const bool valid = within(std::array{0xa0U, 0x800U, 0x10000U}.at(length - 2), 0x10ffff) && !within(0xd800, 0xdfff);
  const bool breaks_or_reverses = within(0x2028, 0x202e) || within(0x2066, 0x2069);
  return valid && !breaks_or_reverses ? length : 0;
}

}  // namespace

std::string as_one_line(std::string_view text) {
  std::string line;
  while (!text.empty() && line.size() < kMaxLineBytes) {
    const std::size_t length = printable_prefix(text);
    line += length > 0 ? text.substr(0, length) : fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return text.empty() ? line : line + "...";
}

struct Log::Writer {
  Writer() {
    logger = std::make_shared<spdlog::async_logger>("drover", std::make_shared<spdlog::sinks::stderr_color_sink_mt>(),
                                                    thread, spdlog::async_overflow_policy::overrun_oldest);
  }

  std::shared_ptr<spdlog::logger> logger;
  /// Declared last, so that the thread ends before the logger is destroyed. Otherwise only reference counts inside
  /// spdlog would order the two, and ThreadSanitizer cannot see those.
  std::shared_ptr<spdlog::details::thread_pool> thread =
      std::make_shared<spdlog::details::thread_pool>(kQueuedLines, 1);
};

Log::Log(const std::string& min_level, Format format) : writer_(std::make_unique<Writer>()), format_(format) {
  if (format == Format::kJson) {
    writer_->logger->set_pattern(R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","message":%v})",
                                 spdlog::pattern_time_type::utc);
  } else {
    writer_->logger->set_pattern("%Y-%m-%d %H:%M:%S.%e %^%-7l%$ %v");
  }
  writer_->logger->set_level(spdlog::level::from_str(min_level));
}

Log::~Log() = default;

bool Log::shows(LogLevel level) const { return writer_->logger->should_log(level_of(level)); }

void Log::write(LogLevel level, const std::string& line) {
  std::string text = as_one_line(line);
  if (format_ == Format::kJson) text = boost::json::serialize(boost::json::string_view(text));
  writer_->logger->log(level_of(level), spdlog::string_view_t(text));
}

void Log::write(LogLevel level, const std::string& line, Limit& limit, Time now) {
  if (!shows(level)) return;
  if (!limit.rate.take(now)) {
    ++limit.skipped;
    return;
  }
  const std::uint64_t skipped = std::exchange(limit.skipped, 0);
  write(level, skipped == 0 ? line : fmt::format("{} (after {} lines skipped)", line, skipped));
}

}  // namespace drover
