drover_library(transport SOURCES stream.cpp tls.cpp PUBLIC Boost::headers PRIVATE OpenSSL::SSL Threads::Threads)
