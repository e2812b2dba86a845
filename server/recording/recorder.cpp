#include "server/recording/recorder.h"

#include "common/program/command_line.h"
#include "server/control/capture.h"
#include "server/recording/tree.h"
#include "server/sim/state/revision.h"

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

}  // namespace

void Recorder::on_new_match(Match& match) {
  v1::Record record;
  v1::Opening& opening = *record.mutable_opening();
  opening.set_program_version(std::string(version()));
  opening.set_simulation_revision(kSimulationRevision);
  opening.set_name(match.scenario().name);
  opening.set_toml(match.toml());
  for (const auto& [path, content] : match.scenario().files) {
    v1::RecordedFile& file = *opening.add_files();
    file.set_path(path);
    file.set_content(content);
  }
  writer_.add(std::move(record));
  hashed_tick_ = 0;
  changed_ = true;
  keyframe_due_ = true;
  tiles_due_ = true;
  match.world().set_journal(
      [this, &world = match.world()](const Command& command) { on_command(command, world.tick()); });
}

void Recorder::on_command(const Command& command, std::uint64_t tick) {
  v1::Record record = record_at(tick);
  if (const auto* move = std::get_if<MovePlayer>(&command)) {
    record.mutable_move()->set_player(move->player);
    record.mutable_move()->set_x(move->wanted.x);
    record.mutable_move()->set_y(move->wanted.y);
  } else {
    record.mutable_command()->set_type(std::string(type_name(command)));
    to_tree(keys_of(command), *record.mutable_command()->mutable_keys());
  }
  writer_.add(std::move(record));
  changed_ = true;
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

void Recorder::add_scenery(const World& world) {
  WorldInfo info = describe(world);
  if (!tiles_due_) {
    const std::span<const Obstacle> obstacles = info.arena.obstacles();
    info.arena = Arena(info.arena.size(), info.arena.edges(), {obstacles.begin(), obstacles.end()});
  }
  tiles_due_ = false;
  v1::Record record = record_at(world.tick());
  to_wire(info, *record.mutable_scenery());
  writer_.add(std::move(record));
}

void Recorder::on_frame(const Frame& frame, const World& world) {
  if (!changed_) return;
  changed_ = false;
  const bool key = keyframe_due_ || seconds_ >= keyframe_seconds_ + kSecondsBetweenKeyframes;
  if (key) {
    keyframe_due_ = false;
    keyframe_seconds_ = seconds_;
    add_scenery(world);
  }
  v1::Record record = record_at(world.tick());
  record.mutable_frame()->set_seconds(seconds_);
  record.mutable_frame()->set_key(key);
  writer_.add(std::move(record), {.tick = frame.tick, .agents = frame.agents, .details = frame.details});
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
