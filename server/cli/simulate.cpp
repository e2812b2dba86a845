#include <fmt/format.h>

#include <ctime>

#include "common/data/error.h"
#include "common/jobs/thread_pool.h"
#include "common/program/exit_status.h"
#include "common/program/output_file.h"
#include "common/program/status_line.h"
#include "common/program/stop_signal.h"
#include "server/cli/plot.h"
#include "server/cli/subcommands.h"
#include "server/cli/trace.h"
#include "server/match/match.h"

namespace drover {
namespace {

double process_cpu_ns() {
  timespec time{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) * 1e9 + static_cast<double>(time.tv_nsec);
}

void check_distinct(const std::string& file, const std::string& other, std::string_view names) {
  std::error_code ignored;
  if (!file.empty() && (file == other || std::filesystem::equivalent(file, other, ignored))) {
    throw UsageError(fmt::format("{} are the same file, {}; one would overwrite the other", names, file));
  }
}

/// The files and counts that a run leaves.
class Results {
 public:
  Results(const SimulateOptions& options, const World& world) : every_(options.every) {
    check_distinct(options.trace, options.scenario, "the scenario and --trace");
    check_plot_name(options.plot, options.scenario);
    check_distinct(options.plot, options.trace, "--trace and --plot");
    if (!options.trace.empty()) trace_.emplace(options.trace).write(kTraceHeader);
    if (!options.plot.empty()) {
      plot_file_.emplace(options.plot);
      plot_.emplace(world, options.ticks);
    }
  }

  void record(const World& world) {
    if (trace_ && world.tick() % every_ == 0)
      trace_tick(world, [&file = *trace_](std::string_view rows) { file.write(rows); });
    if (plot_) plot_->record(world);
    for (const Event& event : world.events()) ++events_.at(event.index());
  }

  void finish(const World& world) {
    if (trace_) trace_->commit();
    if (!plot_ || !plot_file_) return;
    plot_file_->write(plot_->to_svg(world));
    plot_file_->commit();
  }

  template <typename What>
  [[nodiscard]] std::int64_t count() const {
    return events_.at(Event(What{}).index());
  }

 private:
  std::uint64_t every_;
  std::optional<OutputFile> trace_;
  std::optional<OutputFile> plot_file_;
  std::optional<Plot> plot_;
  std::array<std::int64_t, std::variant_size_v<Event>> events_{};
};

void print_script_output(Match& match, StatusLine& progress) {
  for (const ScriptOutput& output : match.take_script_output()) {
    progress.clear();
    fmt::print(stderr, "tick {}: {}\n", match.world().tick(),
               output.to == ScriptOutput::To::kPlayers ? "says " + in_quotes(output.text) : output.text);
  }
}

void print_summary(const Match& match, const Results& results, double cpu_ns, bool json) {
  const World& world = match.world();
  const std::uint32_t agents = world.agent_count();
  const double steps = static_cast<double>(world.tick()) * agents;
  const double cost = steps > 0 ? cpu_ns / steps : 0;
  if (json) {
    fmt::print(
        R"({{"ticks":{},"agents":{},"hash":"{:016x}","cpu_ns_per_agent_tick":{:.2f},"stuck_events":{},"arrived_events":{},"unreachable_events":{},"script_errors":{}}})"
        "\n",
        world.tick(), agents, world.hash(), cost, results.count<Stuck>(), results.count<Arrived>(),
        results.count<Unreachable>(), match.script_errors());
    return;
  }
  fmt::print("{} ticks of {} agents, at {:.1f} ns of CPU per agent-tick\nhash {:016x}\n", world.tick(), agents, cost,
             world.hash());
  if (match.script_errors() > 0) fmt::print("script errors: {}\n", match.script_errors());
  if (results.count<Stuck>() + results.count<Arrived>() + results.count<Unreachable>() == 0) return;
  fmt::print("events: {} arrived, {} unreachable, {} stuck\n", results.count<Arrived>(), results.count<Unreachable>(),
             results.count<Stuck>());
}

}  // namespace

void check_plot_name(const std::string& plot, const std::string& source) {
  check_distinct(plot, source, "the input and --plot");
  for (const std::string_view ending : {".png", ".jpg", ".pdf"}) {
    if (plot.ends_with(ending)) throw UsageError("--plot writes SVG; name the file .svg");
  }
}

int simulate(const SimulateOptions& options) {
  const std::unique_ptr<Match> match = open_match(
      options.scenario, {.parallel_for = make_parallel_for(static_cast<int>(options.threads), watch_for_stop_signal()),
                         .simd = options.simd == "scalar" ? Simd::kScalar : Simd::kAuto});
  const World& world = match->world();
  Results results(options, world);
  StatusLine progress;
  match->start();
  print_script_output(*match, progress);
  results.record(world);

  double cpu_ns = 0;
  for (std::int64_t tick = 1; tick <= options.ticks; ++tick) {
    match->clear_events();
    const double before = process_cpu_ns();
    match->step();
    cpu_ns += process_cpu_ns() - before;
    print_script_output(*match, progress);
    results.record(world);
    if (progress.due()) {
      progress.draw(static_cast<double>(tick) / static_cast<double>(options.ticks),
                    fmt::format("tick {} of {}", tick, options.ticks));
    }
  }
  progress.clear();
  results.finish(world);
  print_summary(*match, results, cpu_ns, options.json);
  return kExitSuccess;
}

}  // namespace drover
