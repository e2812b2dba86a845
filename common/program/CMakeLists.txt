drover_library(program SOURCES command_line.cpp file_limit.cpp http_get.cpp output_file.cpp status_line.cpp PRIVATE drover_transport CLI11::CLI11 Threads::Threads)
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_DEFINITIONS DROVER_VERSION="${PROJECT_VERSION}")
