#include "tests/soak/soak.h"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <thread>

#include "tests/soak/bad_clients.h"
#include "tests/support/workloads.h"

namespace drover {
namespace {

using namespace std::chrono_literals;

void repeat_rounds(const std::stop_token& stop, const BadClient& bad_client, RoundContext context) {
  context.stop = stop;
  do {
    try {
      bad_client.round(context);
    } catch (const std::exception&) {
      continue;  // the server is right to close such a connection
    }
  } while (sleep_unless_stopped(stop, 250ms));
}

double resident_mib_of(const Process& process) {
  double total_pages = 0;
  double resident_pages = 0;
  std::ifstream("/proc/" + std::to_string(process.id()) + "/statm") >> total_pages >> resident_pages;
  return resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / (1 << 20);
}

void sample(RunningServer& server, SoakReport& report) {
  report.resident_mib.push_back(resident_mib_of(server.process()));
  for (const BadClient& bad_client : bad_clients()) {
    double& peak = report.peak_metrics[bad_client.name];
    peak = std::max(peak, server.metric(bad_client.metric));
  }
}

bool has_met_every_bad_client(const SoakReport& report) {
  return std::ranges::all_of(report.peak_metrics, [](const auto& entry) { return entry.second > 0; });
}

}  // namespace

SoakReport run_soak(const SoakOptions& options) {
  const TemporaryFolder folder;
  const Words secret{"DROVER_TOKEN_SECRET=a secret that only this soak's server knows"};
  const std::string count = std::to_string(options.bots);
  const std::string tokens = run({"drover-server", "token", "--subject", "bot", "--count", count}, secret).out;
  const std::string token = run({"drover-server", "token"}, secret).out;

  // The timeouts are the server's defaults, which RunningServer would otherwise lift.
  RunningServer server(
      stream_workload(options.agents),
      {"--shed-load", options.sheds_load ? "on" : "off", "--hello-timeout", default_of_server_option("--hello-timeout"),
       "--idle-timeout", default_of_server_option("--idle-timeout")},
      secret);
  Process bots({"drover-bots", "--connect", server.address(), "--bots", count, "--tokens",
                folder.write("tokens", tokens), "--duration", std::to_string(options.seconds), "--churn",
                std::to_string(options.bots / 50.), "--json", folder.path("bots.json")});
  std::vector<std::jthread> bad_client_threads;
  for (const BadClient& bad_client : bad_clients())
    bad_client_threads.emplace_back(repeat_rounds, bad_client,
                                    RoundContext{server.port(), token.substr(0, token.find('\n'))});

  SoakReport report;
  double most_bots_playing = 0;
  for (int second = 0; second < options.seconds && !bots.has_ended() && !server.process().has_ended(); ++second) {
    sample(server, report);
    // Only the honest bots use UDP.
    most_bots_playing = std::max(most_bots_playing, server.metric(R"(drover_clients{transport="udp"})"));
    if (options.ends_early && most_bots_playing >= options.bots && has_met_every_bad_client(report)) {
      bots.signal(SIGINT);
      break;
    }
    std::this_thread::sleep_for(1s);
  }
  report.bots = {bots.wait(), bots.out(), bots.err()};
  report.bots_json = read_text(folder.path("bots.json"));
  bad_client_threads.clear();
  server.process().signal(SIGTERM);
  report.server_status = server.process().wait();
  report.log_lines = std::ranges::count(server.process().err(), '\n');
  return report;
}

}  // namespace drover
