// Boost.JSON, compiled once, so that no program needs Boost's shared libraries.
#include <boost/json/src.hpp>
