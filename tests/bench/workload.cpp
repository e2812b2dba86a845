#include <map>
#include "common/program/exit_status.h"
#include "tests/support/workloads.h"

int main(int argc, char** argv) {
  return drover::run_program("drover-workload", [&] {
    const std::string name = argc == 3 ? argv[1] : "";
    const std::map<std::string, std::string (*)(int)> workloads{
        {"flock", drover::flock_workload},
        {"stream", drover::stream_workload},
        {"load", drover::load_workload},
        {"town", [](int agents) {
           return drover::town_workload(agents, "steering_rate = 20\nslow_distance = 48\nsleep_distance = 60");
         }}};
    if (!workloads.contains(name)) throw drover::UsageError("usage: drover-workload flock|stream|load|town AGENTS");
    std::cout << workloads.at(name)(std::stoi(argv[2]));
    return drover::kExitSuccess;
  });
}
