#include "server/recording/recorder.h"

#include "common/program/command_line.h"
#include "server/control/capture.h"
#include "server/sim/state/revision.h"
#include "server/storage/saved_messages.h"
#include "server/storage/tree.h"

namespace drover {
namespace {

constexpr double kSecondsBetweenKeyframes = 5;
/// A hash costs about as much as a tick, so a world with more agents than this is not hashed on every tick.
constexpr std::uint64_t kAgentsHashedPerTick = 2000;

v1::Record record_at(std::uint64_t tick) {
  v1::Record record;
  record.set_tick(tick);
  return record;
}

void write_opening(const std::shared_ptr<const Scenario>& scenario, v1::Record& record) {
  v1::Opening& opening = *record.mutable_opening();
  opening.set_program_version(std::string(version()));
  opening.set_simulation_revision(kSimulationRevision);
  opening.set_name(scenario->name);
  opening.set_toml(to_toml(*scenario));
  for (const auto& [path, content] : scenario->files) {
    v1::RecordedFile& file = *opening.add_files();
    file.set_path(path);
    file.set_content(content);
  }
}

/// The restored world's definition has the script's edits, which the scenario lacks.
void write_restored_opening(const std::shared_ptr<const Scenario>& scenario,
                            const std::shared_ptr<const Definition>& definition,
                            const std::shared_ptr<const SavedWorld>& saved, v1::Record& record) {
  const auto edited = std::make_shared<Scenario>(*scenario);
  edited->definition = *definition;
  write_opening(edited, record);
  to_message(*saved, *record.mutable_opening()->mutable_restored());
}

void write_command(const std::shared_ptr<const Command>& command, v1::Record& record) {
  if (const auto* move = std::get_if<MovePlayer>(command.get())) {
    record.mutable_move()->set_player(move->player);
    record.mutable_move()->set_x(move->wanted.x);
    record.mutable_move()->set_y(move->wanted.y);
    if (move->heading) record.mutable_move()->set_heading(*move->heading);
  } else {
    record.mutable_command()->set_type(std::string(type_name(*command)));
    to_tree(keys_of(*command), *record.mutable_command()->mutable_keys());
  }
}

void write_scenery(WorldInfo& info, bool with_tiles, v1::Record& record) {
  if (!with_tiles) {
    const std::span<const Obstacle> obstacles = info.arena.obstacles();
    info.arena = Arena(info.arena.size(), info.arena.edges(), {obstacles.begin(), obstacles.end()});
  }
  to_wire(info, *record.mutable_scenery());
}

}  // namespace

void Recorder::on_new_match(Match& match) {
  if (const std::shared_ptr<const SavedWorld> saved = match.restored_from()) {
    writer_.add_later(
        {}, std::bind_front(write_restored_opening, match.share_scenario(), match.world().share_definition(), saved));
  } else {
    writer_.add_later({}, std::bind_front(write_opening, match.share_scenario()));
  }
  hashed_tick_ = match.world().tick();
  changed_ = true;
  keyframe_due_ = true;
  tiles_due_ = true;
  match.world().set_journal([this, &world = match.world()](std::shared_ptr<const Command> command) {
    writer_.add_later(record_at(world.tick()), std::bind_front(write_command, std::move(command)));
    changed_ = true;
  });
}

void Recorder::on_tick(const World& world) {
  seconds_ += 1 / static_cast<double>(world.definition().world.tick_rate);
  changed_ = true;
  if ((world.tick() - hashed_tick_) * kAgentsHashedPerTick < world.agent_count()) return;
  hashed_tick_ = world.tick();
  v1::Record record = record_at(world.tick());
  record.set_hash(world.hash());
  writer_.add(std::move(record));
}

void Recorder::on_frame(const std::shared_ptr<const Frame>& frame, const World& world) {
  if (!changed_) return;
  changed_ = false;
  const bool key = keyframe_due_ || seconds_ >= keyframe_seconds_ + kSecondsBetweenKeyframes;
  if (key) {
    keyframe_due_ = false;
    keyframe_seconds_ = seconds_;
    writer_.add_later(record_at(world.tick()),
                      std::bind_front(write_scenery, describe(world), std::exchange(tiles_due_, false)));
  }
  v1::Record record = record_at(world.tick());
  record.mutable_frame()->set_seconds(seconds_);
  record.mutable_frame()->set_key(key);
  writer_.add(std::move(record), frame);
}

void Recorder::on_message(const v1::Event& event) {
  v1::Record record = record_at(event.tick());
  *record.mutable_event() = event;
  writer_.add(std::move(record));
}

std::optional<std::string> Recorder::failure() const {
  const std::optional<std::string> reason = writer_.failure();
  if (!reason) return std::nullopt;
  return file_ + ": " + *reason;
}

std::unique_ptr<Recorder> make_recorder(const RecordingOptions& options) {
  return options.file.empty() ? nullptr : std::make_unique<Recorder>(options);
}

}  // namespace drover
