// The server's log, on standard error. Writing a line never waits for it to be read.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "server/replication/token_bucket.h"

namespace drover {

class Log {
 public:
  enum class Level : std::uint8_t { kDebug, kInfo, kWarning };

  /// `least` is "debug", "info", "warn" or "error".
  explicit Log(const std::string& least);
  Log(const Log&) = delete;
  Log& operator=(const Log&) = delete;
  ~Log();

  [[nodiscard]] bool shows(Level level) const;
  void write(Level level, const std::string& line);
  /// For lines that others can cause at will. Past a modest rate they are counted and not written.
  void write_limited(Level level, const std::string& line, Time now);

 private:
  struct Writer;

  std::unique_ptr<Writer> writer_;
  TokenBucket rate_;
  std::uint64_t skipped_ = 0;
};

}  // namespace drover
