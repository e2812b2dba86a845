drover_library(replication
  SOURCES admission.cpp congestion_control.cpp delta_encoder.cpp details_encoder.cpp history.cpp interest_set.cpp
          plain_encoder.cpp priority.cpp replication_server.cpp replication_server_messages.cpp
          replication_server_snapshots.cpp session.cpp shared_deltas.cpp udp_channel.cpp
  PUBLIC drover_wire)
