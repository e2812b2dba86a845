#include "server/app/log.h"

#include <spdlog/async.h>
#include <spdlog/sinks/stdout_color_sinks.h>

namespace drover {
namespace {

constexpr std::size_t kQueuedLines = 1024;
constexpr double kLinesPerSecond = 10;
constexpr double kLinesInABurst = 100;

spdlog::level::level_enum level_of(Log::Level level) {
  return std::array{spdlog::level::debug, spdlog::level::info, spdlog::level::warn}.at(static_cast<std::size_t>(level));
}

}  // namespace

struct Log::Writer {
  std::shared_ptr<spdlog::details::thread_pool> thread =
      std::make_shared<spdlog::details::thread_pool>(kQueuedLines, 1);
  std::shared_ptr<spdlog::logger> logger =
      std::make_shared<spdlog::async_logger>("drover", std::make_shared<spdlog::sinks::stderr_color_sink_mt>(), thread,
                                             spdlog::async_overflow_policy::overrun_oldest);
};

Log::Log(const std::string& least)
    : writer_(std::make_unique<Writer>()), rate_(kLinesPerSecond, kLinesInABurst, Clock::now()) {
  writer_->logger->set_pattern("%Y-%m-%d %H:%M:%S.%e %^%-7l%$ %v");
  writer_->logger->set_level(spdlog::level::from_str(least));
}

Log::~Log() = default;

bool Log::shows(Level level) const { return writer_->logger->should_log(level_of(level)); }

void Log::write(Level level, const std::string& line) {
  writer_->logger->log(level_of(level), spdlog::string_view_t(line));
}

void Log::write_limited(Level level, const std::string& line, Time now) {
  if (!shows(level)) return;
  if (!rate_.take(now)) {
    ++skipped_;
    return;
  }
  write(level, skipped_ == 0 ? line : line + " (after " + std::to_string(skipped_) + " lines skipped)");
  skipped_ = 0;
}

}  // namespace drover
