drover_library(control
  SOURCES answers.cpp capture.cpp description.cpp events.cpp translate.cpp
  PUBLIC drover_sim drover_wire)
