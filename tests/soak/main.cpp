// The long soak, which also judges snapshot rates and memory.
#include <fmt/format.h>

#include <algorithm>
#include "common/program/command_line.h"
#include "common/program/exit_status.h"
#include "common/program/file_limit.h"
#include "tests/soak/soak.h"

namespace drover {
namespace {

/// The largest sample in one fifth of the run. The fifths are counted from 0.
double peak_in_fifth(std::span<const double> samples, std::size_t fifth) {
  const std::size_t size = samples.size() / 5;
  return size == 0 ? 0 : std::ranges::max(samples.subspan(fifth * size, size));
}

bool print_verdicts(const SoakReport& report) {
  constexpr double kMinSnapshotRate = 19;  // of 20
  constexpr double kMaxGrowth = 1.1;
  bool passed = true;
  const auto verdict = [&passed](bool holds, const std::string& text) {
    fmt::print("{} {}\n", holds ? "✓" : "✗", text);
    passed = passed && holds;
  };
  verdict(report.server_status == 0,
          fmt::format("the server ended with status {}, and {} lines of log", report.server_status, report.log_lines));
  const double early = peak_in_fifth(report.resident_mib, 1);
  const double late = peak_in_fifth(report.resident_mib, 4);
  verdict(late > 0 && late <= early * kMaxGrowth,
          fmt::format("it held {:.1f} MiB in the second fifth of the run, and {:.1f} in the last", early, late));
  const double rate = json_number(report.bots_json, "snapshots_per_second");
  verdict(report.bots.status == 0 && rate >= kMinSnapshotRate,
          fmt::format("honest bots got {:.2f} snapshots a second", rate));
  for (const auto& [name, count] : report.peak_metrics)
    verdict(count > 0, fmt::format("the server dealt with clients that {}: {:.0f}", name, count));
  return passed;
}

int soak(std::span<const char* const> arguments) {
  CommandLine command("drover-soak", "Runs a server on the loopback, with honest bots among clients that misbehave.");
  SoakOptions options;
  command.number("--bots", options.bots, 1, 4000, "Honest ones, of which 2% leave and join anew each second");
  command.number("--seconds", options.seconds, 10, 3000, "How long");
  command.number("--agents", options.agents, 100, 1'000'000, "In the world");
  if (!command.parse(arguments)) return kExitSuccess;
  raise_file_limit();
  fmt::print(stderr, "Soaking for {} s...\n", options.seconds);
  const SoakReport report = run_soak(options);
  fmt::print("{}{}\n", report.bots.out, report.bots.err);
  return print_verdicts(report) ? kExitSuccess : kExitFailure;
}

}  // namespace
}  // namespace drover

int main(int argc, char** argv) {
  return drover::run_program("drover-soak", [&] { return drover::soak({argv, static_cast<std::size_t>(argc)}); });
}
