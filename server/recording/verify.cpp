#include "server/recording/verify.h"

#include <fmt/format.h>

#include "common/data/error.h"
#include "server/scenario/scenario.h"
#include "server/sim/state/revision.h"
#include "server/storage/saved_messages.h"
#include "server/storage/tree.h"

namespace drover {
namespace {

/// The recorder hashes even the largest world more often than this, so a longer gap means damage.
constexpr std::uint64_t kMaxTicksBetweenRecords = 4096;

class Verifier {
 public:
  Verifier(RecordingReader& recording, const Execution& execution) : recording_(recording), execution_(execution) {}

  Verification run() {
    for (block_ = 0; block_ < recording_.blocks().size(); ++block_) {
      const v1::RecordingBlock block = recording_.read(block_);
      for (const v1::Record& record : block.records()) {
        if (std::optional<std::string> fault = check(record)) return {false, std::move(*fault)};
      }
    }
    if (recording_.is_damaged()) recording_.fail(block_, "a block's header is wrong");
    return {true, fmt::format("verified: {} ticks and {} commands give the same {} hashes{}", ticks_, commands_,
                              hashes_, recording_.is_cut_short() ? "; the file is cut short after them" : "")};
  }

 private:
  /// This and the functions that it calls return how the simulation differs from the recording, if it does.
  std::optional<std::string> check(const v1::Record& record) {
    switch (record.what_case()) {
      case v1::Record::kOpening: return open(record.opening());
      case v1::Record::kHash: return compare_hash(record);
      case v1::Record::kCommand:
      case v1::Record::kMove: return apply(record);
      // These are only for playing the recording.
      case v1::Record::kScenery:
      case v1::Record::kFrame:
      case v1::Record::kEvent:
      case v1::Record::WHAT_NOT_SET: break;
    }
    return std::nullopt;
  }

  std::optional<std::string> open(const v1::Opening& opening) {
    if (opening.simulation_revision() != kSimulationRevision) {
      return fmt::format(
          "the simulation's revision has changed: Drover {} recorded revision {}, and this is {}. It can be played, "
          "but not verified",
          in_quotes(opening.program_version()), opening.simulation_revision(), kSimulationRevision);
    }
    Files::Bundle bundle;
    for (const v1::RecordedFile& file : opening.files()) bundle[file.path()] = file.content();
    try {
      const Scenario scenario = parse_scenario(opening.name(), opening.toml(), Files::from(std::move(bundle)));
      std::vector<std::string> dropped;
      world_ = std::make_unique<World>(
          opening.has_restored() ? World(scenario.definition, from_message(opening.restored()), dropped, execution_)
                                 : make_world(scenario, execution_));
    } catch (const ScenarioError& error) {
      recording_.fail(block_, error.what());
    } catch (const DefinitionError& error) {
      recording_.fail(block_, error.what());
    }
    ++worlds_;
    last_matching_tick_ = world_->tick();
    return std::nullopt;
  }

  void simulate_to(std::uint64_t tick) {
    if (!world_ || tick < world_->tick() || tick > world_->tick() + kMaxTicksBetweenRecords)
      recording_.fail(block_, "its ticks are out of order");
    while (world_->tick() < tick) {
      world_->clear_events();
      world_->step();
      ++ticks_;
    }
  }

  std::optional<std::string> compare_hash(const v1::Record& record) {
    simulate_to(record.tick());
    if (record.hash() != world_->hash())
      return describe_difference(fmt::format("its hash is {:016x}, and was {:016x}", world_->hash(), record.hash()));
    last_matching_tick_ = record.tick();
    ++hashes_;
    return std::nullopt;
  }

  std::optional<std::string> apply(const v1::Record& record) {
    simulate_to(record.tick());
    ++commands_;
    try {
      const v1::RecordedMove& move = record.move();
      const std::optional<float> heading = move.has_heading() ? std::optional(move.heading()) : std::nullopt;
      const Outcome outcome =
          world_->apply(record.has_move() ? MovePlayer{move.player(), {move.x(), move.y()}, heading}
                                          : read_command(record.command().type(), from_tree(record.command().keys()),
                                                         world_->definition().places.get()));
      return outcome.refusal ? std::optional(describe_difference("a command is now refused: " + *outcome.refusal))
                             : std::nullopt;
    } catch (const DefinitionError& error) {
      recording_.fail(block_, error.what());
    }
  }

  [[nodiscard]] std::string describe_difference(const std::string& how) const {
    return fmt::format("tick {}{} is the first that differs{}: {}", world_->tick(),
                       worlds_ > 1 ? fmt::format(" of world {}", worlds_) : "",
                       last_matching_tick_ + 1 < world_->tick()
                           ? fmt::format(", of those hashed since tick {}", last_matching_tick_)
                           : "",
                       how);
  }

  RecordingReader& recording_;
  const Execution& execution_;
  std::size_t block_ = 0;
  std::unique_ptr<World> world_;
  std::uint64_t last_matching_tick_ = 0;
  std::uint64_t worlds_ = 0;
  std::uint64_t ticks_ = 0;
  std::uint64_t commands_ = 0;
  std::uint64_t hashes_ = 0;
};

}  // namespace

Verification verify(RecordingReader& recording, const Execution& execution) {
  return Verifier(recording, execution).run();
}

}  // namespace drover
