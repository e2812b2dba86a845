#include "client/sdk/udp_link.h"

#include <algorithm>

namespace drover {
namespace {

using namespace std::chrono_literals;

constexpr Duration kActivePingInterval = 250ms;
constexpr Duration kIdlePingInterval = 1s;
/// UDP that has been down this long is probed less often.
constexpr Duration kEagerness = 5s;
/// Without a pong the way up may be blocked, even though snapshots still come down.
constexpr Duration kPongPatience = 2s;
constexpr Duration kSnapshotPatience = 500ms;
constexpr Duration kMinRest = 1s;
constexpr Duration kMaxRest = 60s;

}  // namespace

UdpLink::UdpLink(const v1::UdpOffer& offer, std::uint32_t snapshot_rate, Time now)
    : port_(static_cast<std::uint16_t>(offer.port())),
      sealer_(offer.lane_id(), offer.client_to_server_key()),
      opener_(offer.server_to_client_key()),
      snapshot_interval_(Duration(1s) / snapshot_rate),
      changed_(now),
      next_ping_(now) {}

bool UdpLink::take_ping(Time now) {
  if (now < next_ping_) return false;
  next_ping_ = now + (in_use_ || now - changed_ < kEagerness ? kActivePingInterval : kIdlePingInterval);
  return true;
}

void UdpLink::on_snapshot(Time now) {
  snapshot_expected_by_ = now + kSnapshotPatience + 2 * snapshot_interval_;
  rest_ = {};
}

bool UdpLink::review(Time now, Duration round_trip) {
  const bool works =
      in_use_ ? now < last_pong_ + kPongPatience && now < snapshot_expected_by_ : last_pong_ >= changed_ + rest_;
  if (works == in_use_) return false;
  in_use_ = works;
  changed_ = now;
  snapshot_expected_by_ = now + kSnapshotPatience + 2 * (snapshot_interval_ + round_trip);
  // A path that passes small pongs and drops large snapshots would otherwise be tried again without end.
  if (!works) rest_ = std::clamp(2 * rest_, kMinRest, kMaxRest);
  return true;
}

}  // namespace drover
