drover_library(wire
  SOURCES agent_state.cpp compact_entry.cpp compact_reader.cpp compact_writer.cpp datagram.cpp messages.cpp plain.cpp
  PUBLIC drover_geometry drover_proto
  PRIVATE PkgConfig::sodium)
