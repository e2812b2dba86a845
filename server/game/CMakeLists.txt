drover_library(game
  SOURCES admin_commands.cpp file_watcher.cpp live_game.cpp recent_frames.cpp reloader.cpp time_control.cpp
  PUBLIC drover_control drover_jobs drover_match drover_tick
  PRIVATE fmt::fmt Threads::Threads)
