drover_library(tick SOURCES tick_channel.cpp PUBLIC drover_wire PRIVATE Threads::Threads)
