#include "server/replication/teleport_tracker.h"

#include "common/wire/messages.h"

namespace drover {

std::uint32_t TeleportTracker::on_frame(const Frame::Player& player, std::uint32_t frame, Time due) {
  constexpr std::uint32_t kMaxPendingInputs = 1024;  // of release 1's SDKs
  if (player.teleports != latest_.count) latest_ = {player.teleports, frame, due, player.position};
  const bool must_forget_inputs = known_ != latest_.count && may_predict_ && !counts_teleports_;
  return player.input_sequence + (must_forget_inputs ? kMaxPendingInputs : 0);
}

std::uint32_t TeleportTracker::on_input(const v1::Input& input, Time arrived) {
  counts_teleports_ = input.has_teleports();
  if (counts_teleports_) return input.teleports();
  // A thin client, which only answers snapshots, has no reason to name the epoch.
  may_predict_ = acknowledged_frame_ || input.epoch() != 0;
  const Vec2 wanted = from_wire(input.position());
  if (known_ != latest_.count && knows_of_latest(wanted, arrived)) known_ = latest_.count;
  last_wanted_ = wanted;
  return known_;
}

bool TeleportTracker::knows_of_latest(Vec2 wanted, Time arrived) const {
  if (acknowledged_frame_) return ahead_by(*acknowledged_frame_, latest_.frame) >= 0;
  return distance(wanted, latest_.place) <= distance(wanted, last_wanted_) ||
         arrived - latest_.shown > std::chrono::seconds(1);
}

}  // namespace drover
