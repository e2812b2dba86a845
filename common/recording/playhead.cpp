#include "common/recording/playhead.h"

#include <algorithm>

#include "common/wire/messages.h"

namespace drover {

Playhead::Playhead(RecordingReader recording) : recording_(std::make_shared<RecordingReader>(std::move(recording))) {
  start_at(0);
}

void Playhead::start_at(std::size_t block) {
  next_block_ = block;
  records_.clear();
  if (!next_frame()) fail("it has no frame");
}

void Playhead::play_to(double seconds) {
  while (play_frame(seconds)) {
  }
}

bool Playhead::next_frame() { return play_frame(kUnlimited); }

void Playhead::seek(double seconds) {
  const std::vector<BlockInfo>& blocks = recording_->blocks();
  // A block's time is that of its last frame, so start from the last block that ends at or before the wanted time.
  std::size_t key = std::max<std::ptrdiff_t>(
      std::ranges::upper_bound(blocks, seconds, {}, &BlockInfo::seconds) - blocks.begin() - 1, 0);
  while (blocks[key].starts == BlockInfo::Starts::kMidway) --key;
  std::size_t opening = key;
  while (blocks[opening].starts != BlockInfo::Starts::kWithOpening) --opening;
  start_at(opening);  // only the opening block has the map's tiles
  if (key != opening) start_at(key);
  play_to(seconds);
  changes_ = {.new_world = true};
}

bool Playhead::play_frame(double latest_s) {
  const auto is_frame = [](const v1::Record& record) { return record.has_frame(); };
  bool has_frame = std::ranges::any_of(records_, is_frame);
  while (!has_frame) {
    if (next_block_ == recording_->blocks().size()) return false;
    v1::RecordingBlock block = recording_->read(next_block_++);
    for (v1::Record& record : *block.mutable_records()) {
      has_frame |= record.has_frame();
      if (!record.has_command() && !record.has_move() && !record.has_hash()) records_.push_back(std::move(record));
    }
  }
  if (std::ranges::find_if(records_, is_frame)->frame().seconds() > latest_s) return false;

  for (; !records_.front().has_frame(); records_.pop_front()) {
    const v1::Record& record = records_.front();
    opening_ |= record.has_opening();
    if (record.has_scenery()) set_scenery(record.scenery());
    if (record.event().has_message() || record.event().has_custom()) changes_.messages.push_back(record.event());
  }
  const v1::Record record = std::move(records_.front());
  records_.pop_front();
  const double seconds = record.frame().seconds();
  const bool follows = !opening_ && seconds >= 0 && seconds <= length_s() && (record.frame().key() || !needs_key_);
  needs_key_ = false;
  if (!follows || !decoder_.read(record.frame(), record.tick(), world_)) fail("a frame cannot be decoded");
  seconds_ = seconds;
  return true;
}

void Playhead::set_scenery(const v1::Welcome& scenery) {
  needs_key_ = true;
  std::string bytes = scenery.SerializeAsString();
  if (bytes == scenery_ && !opening_) return;
  scenery_ = std::move(bytes);
  std::optional<WorldInfo> world = from_wire(scenery);
  if (!world || world->tick_rate > 240 || world->snapshot_rate > world->tick_rate ||
      (!opening_ && world->kinds.size() < world_.kinds.size()))
    fail("it describes no possible world");
  if (!opening_) world->arena = world_.arena.with({world->arena.obstacles().begin(), world->arena.obstacles().end()});
  if (opening_) {
    changes_.new_world = true;
  } else {
    changes_.scenery = true;
  }
  opening_ = false;
  world_ = std::move(*world);
}

void Playhead::fail(const std::string& why) {
  decoder_ = {};  // the decoded agents may be of kinds that `world_` lacks
  recording_->fail(next_block_ - 1, why);
}

}  // namespace drover
