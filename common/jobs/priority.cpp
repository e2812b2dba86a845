#include "common/jobs/priority.h"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

namespace drover {

// On Linux each thread has a niceness of its own, and the process's id stands for its first thread.
void set_thread_role(const char* name, Priority priority) {
  pthread_setname_np(pthread_self(), name);
  setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, getpid()) + static_cast<int>(priority));
}

}  // namespace drover
