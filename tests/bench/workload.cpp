#include "common/program/exit_status.h"
#include "tests/support/workloads.h"

int main(int argc, char** argv) {
  return drover::run_program("drover-workload", [&] {
    const std::string name = argc == 3 ? argv[1] : "";
    if (name != "flock" && name != "stream") throw drover::UsageError("usage: drover-workload flock|stream AGENTS");
    std::cout << (name == "flock" ? drover::flock_workload : drover::stream_workload)(std::stoi(argv[2]));
    return drover::kExitSuccess;
  });
}
