#include <fmt/format.h>

#include <iomanip>

#include "client/bots/report.h"
#include "client/bots/swarm.h"
#include "client/connection_options.h"
#include "common/program/exit_status.h"
#include "common/program/file_limit.h"
#include "common/program/output_file.h"
#include "common/program/stop_signal.h"

namespace drover {
namespace {

void declare(CommandLine& command, Thresholds& thresholds) {
  command.number("--max-dropped", thresholds.max_dropped, 0, 1e9, "Fails if more sessions than this are dropped");
  command.number("--min-snapshot-rate", thresholds.min_snapshot_rate, 0, 240,
                 "Fails if bots average fewer snapshots a second");
  command.number("--max-latency", thresholds.max_latency_ms, 0, 1e6,
                 "Fails if the 99th percentile of input latency is more ms");
  command.number("--max-bits", thresholds.max_bits, 0, 1e6, "Fails if an agent update averages more bits");
  command.number("--max-late-ticks", thresholds.max_late_tick_percent, 0, 100,
                 "Fails if more percent of the server's ticks are late");
}

void check_file_limit(const SwarmOptions& options) {
  constexpr std::uint64_t kSpareFiles = 32;
  const std::uint64_t needed = options.bots * (options.client.session.udp ? 2 : 1) + kSpareFiles;
  if (const std::uint64_t limit = raise_file_limit(); limit < needed) {
    throw UsageError(
        fmt::format("{0} bots need {1} open files, and the hard limit is {2}; raise it with `ulimit -Hn {1}` as root, "
                    "or with `--ulimit nofile={1}` in Docker",
                    options.bots, needed, limit));
  }
}

std::vector<std::string> read_tokens(const std::string& path, std::size_t needed) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  constexpr int kMaxTokenBytes = 4096;
  std::ifstream file(path);
  if (!file) throw UsageError("cannot read " + path + ": " + std::generic_category().message(errno));
  std::vector<std::string> tokens;
  for (std::string token; tokens.size() < needed && file >> std::setw(kMaxTokenBytes) >> token;)
    tokens.push_back(token.substr(token.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0));
  if (tokens.size() < needed)
    throw UsageError(fmt::format("{} holds {} tokens, too few for {} bots", path, tokens.size(), needed));
  return tokens;
}

int run(std::span<const char* const> arguments) {
  CommandLine command("drover-bots", "Load-tests a Drover server with real clients.");
  const std::vector<std::string> patterns{"wander", "flee", "gather", "still", "fight"};
  SwarmOptions options;
  Thresholds thresholds;
  Duration ramp = std::chrono::seconds(-1);
  std::string pattern = patterns.front();
  double input_rate = 20;
  std::string json_path;
  std::string tokens_path;

  command.number("--bots", options.bots, 1, 30'000, "How many");
  command.seconds("--duration", options.duration, 0.1, 86'400, "Seconds to run, including the ramp");
  command.seconds("--ramp", ramp, 0, 86'400, "Seconds over which they join; by default, 500 a second");
  command.word("--pattern", pattern, patterns,
               "How they play; gather sends all to the world's centre, and fight keeps away from NPCs and aims the "
               "game's first action at the nearest");
  command.number("--churn", options.churn, 0, 1000, "Bots a second that leave and join anew");
  command.number("--input-rate", input_rate, 1, 240, "Inputs a second from each");
  ConnectionOptions connection(command);
  command.text("--tokens", tokens_path, "FILE", "A token for each bot, one a line");
  declare(command, thresholds);
  command.text("--json", json_path, "FILE", "Also writes the results there");
  if (!command.parse(arguments)) return kExitSuccess;

  if (ramp >= options.duration) throw UsageError("--ramp must be shorter than --duration, which includes it");
  if (ramp >= Duration::zero()) options.ramp = ramp;
  options.pattern = static_cast<Pattern>(std::ranges::find(patterns, pattern) - patterns.begin());
  options.client = connection.take();
  options.client.reconnect = options.client.session.resumable = false;
  options.client.session.input_rate = input_rate;
  if (!tokens_path.empty()) options.tokens = read_tokens(tokens_path, options.bots);
  check_file_limit(options);
  std::optional<OutputFile> json;
  if (!json_path.empty()) json.emplace(json_path);

  const LoadTestResults results = run_swarm(options, watch_for_stop_signal());
  const std::vector<ThresholdCheck> checks = check_thresholds(results, thresholds);
  fmt::print("{}", to_summary(results, checks));
  if (json) {
    json->write(to_json(results, checks));
    json->commit();
  }
  return std::ranges::all_of(checks, &ThresholdCheck::holds) ? kExitSuccess : kExitFailure;
}

}  // namespace
}  // namespace drover

int main(int argc, char** argv) {
  return drover::run_program("drover-bots", [&] { return drover::run({argv, static_cast<std::size_t>(argc)}); });
}
