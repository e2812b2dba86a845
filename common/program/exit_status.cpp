#include "common/program/exit_status.h"

#include <cerrno>
#include <cstdio>
#include <system_error>

namespace drover {

// `std::cout` keeps no buffer of its own, so `stdout` has seen every failure.
void flush_standard_output() {
  const std::string what = "cannot write to standard output";
  if (std::fflush(stdout) != 0) throw std::system_error(errno, std::generic_category(), what);
  if (std::ferror(stdout) != 0) throw std::runtime_error(what);
}

}  // namespace drover
