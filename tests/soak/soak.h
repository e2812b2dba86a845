// A bounded run of a real server, with honest bots among clients that misbehave, all on the loopback.
#pragma once

#include <map>

#include "tests/support/process.h"

namespace drover {

struct SoakOptions {
  int bots = 500;
  int seconds = 300;
  int agents = 10'000;
  bool sheds_load = true;
  /// Ends once all the bots have played and the server has dealt with each bad client. `seconds` is then only a limit.
  bool ends_early = false;
};

struct SoakReport {
  int server_status = 0;  ///< After SIGTERM.
  Finished bots;
  std::string bots_json;
  std::vector<double> resident_mib;            ///< Of the server, once a second.
  std::map<std::string, double> peak_metrics;  ///< By the name of each bad client: the most that its metric showed.
  std::size_t log_lines = 0;
};

SoakReport run_soak(const SoakOptions& options);

}  // namespace drover
