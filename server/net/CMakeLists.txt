drover_library(net
  SOURCES addresses.cpp connection_limiter.cpp http_connection.cpp http_head.cpp json_reader.cpp origins.cpp
          play_socket.cpp server.cpp trusted_proxies.cpp udp_port.cpp
  PUBLIC drover_wire
  PRIVATE drover_jobs drover_json drover_transport Threads::Threads)
