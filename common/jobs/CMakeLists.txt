drover_library(jobs
  SOURCES cpu_quota.cpp priority.cpp thread_pool.cpp worker.cpp
  PRIVATE Boost::headers Threads::Threads)
