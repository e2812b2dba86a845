drover_library(text COLD utf8.cpp PRIVATE Boost::headers)
