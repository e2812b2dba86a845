drover_library(recorder
  SOURCES recorder.cpp recording_writer.cpp replay_game.cpp tree.cpp verify.cpp
  PUBLIC drover_control drover_match drover_recording drover_replication
  PRIVATE drover_program fmt::fmt Threads::Threads)
