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
};

struct SoakReport {
  int server_status = 0;  ///< After SIGTERM.
  Finished bots;
  std::string bots_json;
  std::vector<double> resident_mib;        ///< Of the server, once a second.
  std::map<std::string, double> evidence;  ///< By nuisance: the most that its metric showed.
  std::size_t log_lines = 0;
};

SoakReport run_soak(const SoakOptions& options);

}  // namespace drover
