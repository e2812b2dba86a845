drover_library(data
  SOURCES data.cpp error.cpp table_reader.cpp
  PUBLIC drover_geometry)
