drover_library(data
  SOURCES data.cpp error.cpp json_text.cpp parameter.cpp table_reader.cpp table_writer.cpp
  PUBLIC drover_geometry drover_text
  PRIVATE drover_json)
