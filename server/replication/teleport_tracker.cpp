#include "server/replication/teleport_tracker.h"

#include "common/wire/messages.h"

namespace drover {

std::uint32_t TeleportTracker::on_frame(const Frame::Player& player, std::uint32_t frame, Time due) {
  constexpr std::uint32_t kMaxPendingInputs = 1024;  // of release 1's SDKs
  const Knowledge facts{player.teleports, player.pushed};
  if (facts != latest_.facts) latest_ = {facts, frame, due, player.position};
  const bool is_unaware = (!counts_teleports_ && known_.teleports != facts.teleports) ||
                          (!follows_knocks_ && known_.pushed != facts.pushed);
  return player.input_sequence + (is_unaware && may_predict_ ? kMaxPendingInputs : 0);
}

TeleportTracker::Knowledge TeleportTracker::on_input(const v1::Input& input, Time arrived) {
  counts_teleports_ = input.has_teleports();
  follows_knocks_ = input.has_pushed();
  // A thin client, which only answers snapshots, has no reason to name the epoch.
  may_predict_ = acknowledged_frame_ || input.epoch() != 0;
  const Vec2 wanted = from_wire(input.position());
  if (known_ != latest_.facts && knows_of_latest(wanted, arrived)) known_ = latest_.facts;
  last_wanted_ = wanted;
  return {counts_teleports_ ? input.teleports() : known_.teleports,
          follows_knocks_ ? from_wire(input.pushed()) : known_.pushed};
}

bool TeleportTracker::knows_of_latest(Vec2 wanted, Time arrived) const {
  if (acknowledged_frame_) return ahead_by(*acknowledged_frame_, latest_.frame) >= 0;
  return distance(wanted, latest_.place) <= distance(wanted, last_wanted_) ||
         arrived - latest_.shown > std::chrono::seconds(1);
}

}  // namespace drover
