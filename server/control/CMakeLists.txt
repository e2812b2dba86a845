drover_library(control SOURCES capture.cpp PUBLIC drover_sim drover_wire)
