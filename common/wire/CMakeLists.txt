drover_library(wire
  SOURCES agent_state.cpp compact_entry.cpp compact_reader.cpp compact_writer.cpp datagram.cpp json_writer.cpp
          messages.cpp obstacle_changes.cpp plain.cpp
  PUBLIC drover_geometry drover_proto drover_text
  PRIVATE PkgConfig::sodium)
