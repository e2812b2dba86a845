drover_library(net
  SOURCES connection.cpp server.cpp udp_port.cpp
  PUBLIC drover_wire
  PRIVATE Boost::headers Threads::Threads)
