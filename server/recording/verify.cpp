#include "server/recording/verify.h"

#include <fmt/format.h>

#include "common/data/error.h"
#include "server/recording/tree.h"
#include "server/scenario/scenario.h"
#include "server/sim/state/revision.h"

namespace drover {
namespace {

/// The recorder hashes even the largest world more often than this.
constexpr std::uint64_t kLongestGap = 4096;

class Verifier {
 public:
  Verifier(RecordingReader& recording, const Execution& execution) : recording_(recording), execution_(execution) {}

  Verification run() {
    for (block_ = 0; block_ < recording_.blocks().size(); ++block_) {
      const v1::RecordingBlock block = recording_.read(block_);
      for (const v1::Record& record : block.records()) {
        if (std::optional<std::string> fault = record.has_opening() ? open(record.opening()) : follow(record))
          return {false, std::move(*fault)};
      }
    }
    if (recording_.is_damaged()) recording_.fail(block_, "a block's header is wrong");
    return {true, fmt::format("verified: {} ticks and {} commands give the same {} hashes{}", ticks_, commands_,
                              hashes_, recording_.is_cut_short() ? "; the file is cut short after them" : "")};
  }

 private:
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
      world_ = std::make_unique<World>(
          make_world(parse_scenario(opening.name(), opening.toml(), Files::from(std::move(bundle))), execution_));
    } catch (const ScenarioError& error) {
      recording_.fail(block_, error.what());
    }
    ++worlds_;
    agreed_ = 0;
    return std::nullopt;
  }

  std::optional<std::string> follow(const v1::Record& record) {
    if (!record.has_hash() && !record.has_command() && !record.has_move()) return std::nullopt;
    if (!world_ || record.tick() < world_->tick() || record.tick() > world_->tick() + kLongestGap)
      recording_.fail(block_, "its ticks are out of order");
    for (; world_->tick() < record.tick(); ++ticks_) {
      world_->clear_events();
      world_->step();
    }
    if (!record.has_hash()) return apply(record);
    if (record.hash() != world_->hash())
      return differs(fmt::format("its hash is {:016x}, and was {:016x}", world_->hash(), record.hash()));
    agreed_ = record.tick();
    ++hashes_;
    return std::nullopt;
  }

  std::optional<std::string> apply(const v1::Record& record) {
    ++commands_;
    try {
      const v1::RecordedMove& move = record.move();
      const Outcome outcome =
          world_->apply(record.has_move() ? MovePlayer{move.player(), {move.x(), move.y()}}
                                          : read_command(record.command().type(), from_tree(record.command().keys()),
                                                         world_->definition().places.get()));
      return outcome.refusal ? std::optional(differs("a command is now refused: " + *outcome.refusal)) : std::nullopt;
    } catch (const DefinitionError& error) {
      recording_.fail(block_, error.what());
    }
  }

  [[nodiscard]] std::string differs(const std::string& how) const {
    return fmt::format("tick {}{} is the first that differs{}: {}", world_->tick(),
                       worlds_ > 1 ? fmt::format(" of world {}", worlds_) : "",
                       agreed_ + 1 < world_->tick() ? fmt::format(", of those hashed since tick {}", agreed_) : "",
                       how);
  }

  RecordingReader& recording_;
  const Execution& execution_;
  std::size_t block_ = 0;
  std::unique_ptr<World> world_;
  std::uint64_t agreed_ = 0;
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
