drover_library(storage
  SOURCES checkpointer.cpp database.cpp saved_messages.cpp state_file.cpp tree.cpp
  PUBLIC drover_jobs drover_match drover_tick
  PRIVATE SQLite::SQLite3 ZLIB::ZLIB)
