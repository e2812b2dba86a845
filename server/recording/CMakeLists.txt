drover_library(recorder
  SOURCES mark_search.cpp recorder.cpp recording_writer.cpp replay_game.cpp verify.cpp
  PUBLIC drover_game drover_recording
  PRIVATE drover_program fmt::fmt Threads::Threads)
