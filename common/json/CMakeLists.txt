drover_library(json SOURCES json.cpp PUBLIC Boost::headers)
