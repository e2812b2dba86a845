drover_library(replication
  SOURCES admission.cpp compact_feed.cpp congestion.cpp details_feed.cpp history.cpp hub.cpp hub_news.cpp hub_snapshots.cpp
 plain_feed.cpp priority.cpp seating.cpp session.cpp
          shared_deltas.cpp udp_lane.cpp
  PUBLIC drover_wire)
