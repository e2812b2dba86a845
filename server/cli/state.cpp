#include "server/cli/state.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "common/data/error.h"
#include "common/data/json_text.h"
#include "common/program/exit_status.h"
#include "server/sim/saving/saved_world.h"
#include "server/storage/state_file.h"

namespace drover {
namespace {

struct StateCommandOptions {
  std::string file;
  bool prints_store = false;
  std::string backup;
  bool discards_world = false;
};

void print_populations(const v1::SavedWorld& world) {
  std::vector<std::size_t> counts(world.kinds_size());
  for (const v1::SavedWorld::Column& column : world.columns()) {
    if (column.name() != SavedWorld::kKindColumn) continue;
    for (const std::uint64_t kind : column.wholes()) {
      if (kind < counts.size()) ++counts[kind];
    }
  }
  fmt::print("  agents: {}\n", world.agents_size());
  for (int i = 0; i < world.kinds_size(); ++i) fmt::print("  {:>9} {}\n", counts[i], in_quotes(world.kinds(i).name()));
}

void print_checkpoint(const v1::Checkpoint& checkpoint, const v1::SavedClaims& claims) {
  constexpr double kYear9000 = 2.2e11;
  const v1::SavedWorld& world = checkpoint.world();
  const double taken_at_s = checkpoint.taken_at_seconds();
  fmt::print("  checkpoint: {:%Y-%m-%d %H:%M:%S} UTC, by Drover {}\n",
             fmt::gmtime(static_cast<std::time_t>(taken_at_s > 0 && taken_at_s < kYear9000 ? taken_at_s : 0)),
             in_quotes(checkpoint.program_version()));
  fmt::print("  scenario: {}{}{}\n", in_quotes(checkpoint.scenario()),
             checkpoint.has_loaded() ? ", loaded by an admin" : "",
             checkpoint.edits().tuning_id() != 0 ? ", tuned" : "");
  fmt::print("  tick: {}, at {} Hz\n", world.tick(), world.tick_rate());
  print_populations(world);
  fmt::print("  players who can resume: {}\n", claims.claims_size());
  for (const v1::SavedWorld::Value& value : world.values())
    fmt::print("  value {}: {}\n", in_quotes(value.name()), value.value());
  if (checkpoint.has_script()) fmt::print("  drover.saved: {} bytes\n", checkpoint.script().table().size());
}

void print_summary(const std::string& file, const StateFile::Contents& contents) {
  fmt::print("{} is a sound state file of format {}\n", file, kStateFormat);
  if (contents.checkpoint) {
    print_checkpoint(*contents.checkpoint, contents.claims);
  } else {
    fmt::print("  checkpoint: none\n");
  }
  fmt::print("  store: {} keys\n", contents.store.size());
}

int run_state(const StateCommandOptions& options) {
  StateFile file(options.file, options.discards_world ? StateFile::Use::kChange : StateFile::Use::kRead);
  const StateFile::Contents contents = file.read();
  if (options.prints_store) {
    for (const auto& [key, value] : contents.store)
      fmt::print(R"({{"key":{},"value":{}}}{})", to_json({key}, "a key"), value, '\n');
  } else {
    print_summary(options.file, contents);
  }
  if (!options.backup.empty()) {
    file.copy_to(options.backup);
    fmt::print(stderr, "copied it to {}\n", options.backup);
  }
  if (options.discards_world) {
    file.discard_world();
    fmt::print(stderr, "discarded the world, and kept the store\n");
  }
  return kExitSuccess;
}

}  // namespace

Subcommand::Action declare_state(CommandLine& command) {
  const auto options = std::make_shared<StateCommandOptions>();
  command.text("file", options->file, "", "What `serve --state` has written; it may be in use");
  command.require("file");
  command.flag("--store", options->prints_store,
               "Prints each key and value as a line of JSON, in place of the summary");
  command.text("--backup", options->backup, "FILE", "Also writes a consistent copy to this new file");
  command.flag("--discard-world", options->discards_world,
               "Removes the checkpoint and keeps the store, so that a new world begins");
  return [options] { return run_state(*options); };
}

}  // namespace drover
