#include "tests/soak/soak.h"

#include <csignal>
#include <thread>

#include "tests/soak/nuisances.h"
#include "tests/support/workloads.h"

namespace drover {
namespace {

using namespace std::chrono_literals;

void pester(const std::stop_token& stop, const Nuisance& nuisance, Visit visit) {
  visit.stop = stop;
  do {
    try {
      nuisance.round(visit);
    } catch (const std::exception&) {
      continue;  // being hung up on is what it is there for
    }
  } while (rest(stop, 250ms));
}

void sample(RunningServer& server, SoakReport& report) {
  report.resident_mib.push_back(static_cast<double>(server.process().resident_bytes()) / (1 << 20));
  for (const Nuisance& nuisance : nuisances())
    report.evidence[nuisance.name] = std::max(report.evidence[nuisance.name], server.metric(nuisance.evidence));
}

}  // namespace

SoakReport run_soak(const SoakOptions& options) {
  const TemporaryFolder folder;
  const Words secret{"DROVER_TOKEN_SECRET=a secret that only this soak's server knows"};
  const std::string count = std::to_string(options.bots);
  const std::string tokens = run({"drover-server", "token", "--subject", "bot", "--count", count}, secret).out;
  const std::string token = run({"drover-server", "token"}, secret).out;

  RunningServer server(stream_workload(options.agents), {"--shed-load", options.sheds_load ? "on" : "off"}, secret);
  Process bots({"drover-bots", "--connect", server.address(), "--bots", count, "--tokens",
                folder.write("tokens", tokens), "--duration", std::to_string(options.seconds), "--churn",
                std::to_string(options.bots / 50.), "--json", folder.path("bots.json")});
  std::vector<std::jthread> pests;
  for (const Nuisance& nuisance : nuisances())
    pests.emplace_back(pester, nuisance, Visit{server.port(), token.substr(0, token.find('\n'))});

  SoakReport report;
  for (int second = 0; second < options.seconds && !bots.has_ended() && !server.process().has_ended(); ++second) {
    sample(server, report);
    std::this_thread::sleep_for(1s);
  }
  report.bots = {bots.wait(), bots.out(), bots.err()};
  report.bots_json = read_text(folder.path("bots.json"));
  pests.clear();
  server.process().signal(SIGTERM);
  report.server_status = server.process().wait();
  report.log_lines = std::ranges::count(server.process().err(), '\n');
  return report;
}

}  // namespace drover
