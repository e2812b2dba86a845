// The scenarios that the benchmarks measure, as TOML. docs/performance.md describes them.
#pragma once

#include <string>

namespace drover {

/// Boids spread evenly over a wrapping square, with 20 others within 9 m of each.
std::string flock_workload(int agents);
/// The same at 60 Hz, with one in twenty a wolf that chases players.
std::string stream_workload(int agents);

}  // namespace drover
