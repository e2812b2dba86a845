drover_library(recording SOURCES blocks.cpp frame_stream.cpp playhead.cpp PUBLIC drover_wire PRIVATE ZLIB::ZLIB)
