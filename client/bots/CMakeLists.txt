drover_library(bots
  SOURCES bot.cpp histogram.cpp swarm.cpp
  COLD capacity.cpp chart.cpp html_report.cpp load_test.cpp report.cpp server_status.cpp thresholds.cpp
  PUBLIC drover_program drover_sdk
  PRIVATE drover_jobs drover_json fmt::fmt Threads::Threads)

drover_program(drover-bots SOURCES main.cpp PRIVATE drover_bots fmt::fmt)
