// Which threads give way when the cores are short.
#pragma once

#include <cstdint>

namespace drover {

/// The value is the thread's niceness, beyond that of the process. Any user may raise niceness, so the most urgent
/// threads keep the process's own, and the others step back.
enum class Priority : std::uint8_t {
  kWorld = 0,
  kClients = 5,  ///< Gets about a quarter of a core that it shares with the world, and all that the world leaves.
  kBackground = 10,
};

/// Applies to the calling thread, and to threads that it starts later. `name` shows in `top -H`, and has at most 15
/// bytes.
void set_thread_role(const char* name, Priority priority);

}  // namespace drover
