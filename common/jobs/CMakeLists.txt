drover_library(jobs
  SOURCES thread_pool.cpp
  PRIVATE Boost::headers Threads::Threads)
