drover_library(replication
  SOURCES compact_feed.cpp congestion.cpp history.cpp hub.cpp plain_feed.cpp priority.cpp seating.cpp session.cpp
          shared_deltas.cpp udp_lane.cpp
  PUBLIC drover_wire)
