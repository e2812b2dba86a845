drover_library(program
  COLD command_line.cpp file_limit.cpp http_get.cpp output_file.cpp status_line.cpp
  PRIVATE drover_transport CLI11::CLI11 Threads::Threads)
target_compile_definitions(drover_program PRIVATE DROVER_VERSION="${PROJECT_VERSION}")
