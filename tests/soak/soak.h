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
  /// Ends as soon as the server has dealt with every kind of bad client, so that `seconds` is only a limit.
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
