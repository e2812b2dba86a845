#include "server/cli/simulate.h"

#include <fmt/format.h>

#include <ctime>

#include "common/data/error.h"
#include "common/jobs/thread_pool.h"
#include "common/program/exit_status.h"
#include "common/program/output_file.h"
#include "common/program/output_paths.h"
#include "common/program/status_line.h"
#include "common/program/stop_signal.h"
#include "server/cli/plot.h"
#include "server/cli/shared_options.h"
#include "server/cli/stand_ins.h"
#include "server/cli/trace.h"
#include "server/match/match.h"

namespace drover {
namespace {

constexpr std::int64_t kMaxTicks = 1'000'000'000'000;

struct SimulateOptions {
  std::string scenario;
  std::int64_t ticks = -1;
  std::int64_t threads = 1;
  std::string simd = "auto";
  std::string trace;
  std::int64_t every = 1;
  std::string plot;
  bool json = false;
  std::int64_t players = 0;
  bool fail_on_script_error = false;
};

double process_cpu_ns() {
  timespec time{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) * 1e9 + static_cast<double>(time.tv_nsec);
}

/// The events that the summary and the plot report. There is no catch-all overload, so a new event does not compile
/// until it is listed here.
struct EventTally {
  void operator()(const Arrived& /*event*/) { ++arrived; }
  void operator()(const Unreachable& /*event*/) { ++unreachable; }
  void operator()(const Stuck& event) {
    ++stuck;
    if (plot != nullptr) plot->mark_stuck(event.position);
  }

  void operator()(const Spawned& /*event*/) {}
  void operator()(const Despawned& /*event*/) {}
  void operator()(const Contact& /*event*/) {}
  void operator()(const Touched& /*event*/) {}
  void operator()(const ObstaclesChanged& /*event*/) {}
  void operator()(const KindsChanged& /*event*/) {}
  void operator()(const StateChanged& /*event*/) {}
  void operator()(const ZoneCrossed& /*event*/) {}
  void operator()(const Acted& /*event*/) {}
  void operator()(const PlayerTeleported& /*event*/) {}

  Plot* plot = nullptr;
  std::int64_t arrived = 0;
  std::int64_t unreachable = 0;
  std::int64_t stuck = 0;
};

/// The files and counts that a run leaves.
class Results {
 public:
  Results(const SimulateOptions& options, const World& world) : every_(options.every) {
    if (!options.trace.empty()) trace_.emplace(options.trace).write(kTraceHeader);
    if (!options.plot.empty()) {
      plot_file_.emplace(options.plot);
      events_.plot = &plot_.emplace(world, options.ticks);
    }
  }

  void record(const World& world) {
    if (trace_ && world.tick() % every_ == 0)
      trace_tick(world, [&file = *trace_](std::string_view rows) { file.write(rows); });
    if (plot_) plot_->record(world);
    for (const Event& event : world.events()) std::visit(events_, event);
  }

  void finish(const World& world) {
    if (trace_) trace_->commit();
    if (!plot_ || !plot_file_) return;
    plot_file_->write(plot_->to_svg(world));
    plot_file_->commit();
  }

  [[nodiscard]] const EventTally& events() const { return events_; }

 private:
  std::uint64_t every_;
  std::optional<OutputFile> trace_;
  std::optional<OutputFile> plot_file_;
  std::optional<Plot> plot_;
  EventTally events_;
};

/// Empty for what is too frequent to print.
std::string describe(const ScriptOutput& output) {
  switch (output.to) {
    case ScriptOutput::To::kPlayers: return "says " + in_quotes(output.text);
    case ScriptOutput::To::kClients: return {};
    case ScriptOutput::To::kAdmins: return fmt::format("emits {} {}", in_quotes(output.text), output.data);
    case ScriptOutput::To::kKick: return fmt::format("kicks player {}: {}", output.player, in_quotes(output.text));
    case ScriptOutput::To::kRestart: return "asks for a restart, which ends the run";
    case ScriptOutput::To::kLog:
    case ScriptOutput::To::kWarning:
    case ScriptOutput::To::kError: break;
  }
  return output.text;
}

/// Returns false if the script has asked for a restart.
bool print_script_output(Match& match, StatusLine& progress) {
  bool goes_on = true;
  for (const ScriptOutput& output : match.take_script_output()) {
    if (output.to == ScriptOutput::To::kRestart) goes_on = false;
    const std::string line = describe(output);
    if (line.empty()) continue;
    progress.clear();
    fmt::print(stderr, "tick {}: {}\n", match.world().tick(), line);
  }
  return goes_on;
}

void print_summary(const Match& match, const EventTally& events, double cpu_ns, bool json) {
  const World& world = match.world();
  const std::uint32_t agents = world.agent_count();
  const double steps = static_cast<double>(world.tick()) * agents;
  const double cost = steps > 0 ? cpu_ns / steps : 0;
  if (json) {
    fmt::print(
        R"({{"ticks":{},"agents":{},"hash":"{:016x}","cpu_ns_per_agent_tick":{:.2f},"stuck_events":{},"arrived_events":{},"unreachable_events":{},"script_errors":{}}})"
        "\n",
        world.tick(), agents, world.hash(), cost, events.stuck, events.arrived, events.unreachable,
        match.script_errors());
    return;
  }
  fmt::print("{} ticks of {} agents, at {:.1f} ns of CPU per agent-tick\nhash {:016x}\n", world.tick(), agents, cost,
             world.hash());
  if (match.script_errors() > 0) fmt::print("script errors: {}\n", match.script_errors());
  if (events.stuck + events.arrived + events.unreachable == 0) return;
  fmt::print("events: {} arrived, {} unreachable, {} stuck\n", events.arrived, events.unreachable, events.stuck);
}

int simulate(const SimulateOptions& options) {
  const std::unique_ptr<Match> match =
      open_match(load_scenario(options.scenario),
                 {.parallel_for = make_parallel_for(static_cast<int>(options.threads), watch_for_stop_signal()),
                  .simd = options.simd == "scalar" ? Simd::kScalar : Simd::kAuto});
  const World& world = match->world();
  check_outputs({{"--trace", options.trace}, {"--plot", options.plot}}, source_files(match->scenario()));
  check_plot_name(options.plot);
  Results results(options, world);
  StatusLine progress;
  match->start();
  StandIns stand_ins(*match);
  for (std::int64_t i = 0; i < options.players; ++i) {
    if (const std::optional<std::string> refusal = stand_ins.join())
      fmt::print(stderr, "tick 0: a stand-in is refused: {}\n", in_quotes(*refusal));
  }
  bool goes_on = print_script_output(*match, progress);
  results.record(world);

  double cpu_ns = 0;
  for (std::int64_t tick = 1; tick <= options.ticks && goes_on; ++tick) {
    match->clear_events();
    stand_ins.play();
    const double before = process_cpu_ns();
    match->step();
    cpu_ns += process_cpu_ns() - before;
    const bool has_failed = options.fail_on_script_error && match->script_errors() > 0;
    goes_on = print_script_output(*match, progress) && !has_failed;
    results.record(world);
    if (progress.due()) {
      progress.draw(static_cast<double>(tick) / static_cast<double>(options.ticks),
                    fmt::format("tick {} of {}", tick, options.ticks));
    }
  }
  match->stop();
  print_script_output(*match, progress);
  progress.clear();
  results.finish(world);
  print_summary(*match, results.events(), cpu_ns, options.json);
  return options.fail_on_script_error && match->script_errors() > 0 ? kExitFailure : kExitSuccess;
}

}  // namespace

Subcommand::Action declare_simulate(CommandLine& command) {
  const auto options = std::make_shared<SimulateOptions>();
  declare_scenario_argument(command, options->scenario);
  command.number("--ticks", options->ticks, 0, kMaxTicks, "How many ticks to run");
  declare_threads_option(command, options->threads);
  command.word("--simd", options->simd, {"auto", "scalar"}, "The widest vectors to use; the result is the same");
  command.text("--trace", options->trace, "F.csv", "Writes every agent's state");
  command.number("--every", options->every, 1, kMaxTicks, "Traces only the ticks that are multiples of this");
  command.text("--plot", options->plot, "F.svg", "Draws the agents' tracks");
  command.number("--players", options->players, 0, 4096, "Stand-in players, who join, wander and do each action");
  command.flag("--fail-on-script-error", options->fail_on_script_error,
               "Ends the run at a script's error, with the status 1");
  command.flag("--json", options->json, "Prints the summary as JSON");
  command.require("--ticks");
  return [options] { return simulate(*options); };
}

}  // namespace drover
