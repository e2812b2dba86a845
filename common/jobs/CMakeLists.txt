drover_library(jobs
  SOURCES cpu_quota.cpp thread_pool.cpp
  PRIVATE Boost::headers Threads::Threads)
