drover_library(game
  SOURCES admin_commands.cpp live_game.cpp watcher.cpp
  PUBLIC drover_control drover_match drover_replication
  PRIVATE fmt::fmt Threads::Threads)
