drover_library(game
  SOURCES admin_commands.cpp file_watcher.cpp live_game.cpp time_control.cpp
  PUBLIC drover_control drover_match drover_replication
  PRIVATE fmt::fmt Threads::Threads)
