#include "client/sdk/udp_link.h"

#include <algorithm>

namespace drover {
namespace {

using namespace std::chrono_literals;

constexpr Duration kActivePingInterval = 250ms;
constexpr Duration kIdlePingInterval = 1s;
/// UDP that has been down this long is probed less often.
constexpr Duration kFastProbePeriod = 5s;
/// With no pong for this long, datagrams to the server may be blocked, even if snapshots still arrive.
constexpr Duration kPongTimeout = 2s;
constexpr Duration kSnapshotTimeout = 500ms;
constexpr Duration kMinUdpBackOff = 1s;
constexpr Duration kMaxUdpBackOff = 60s;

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
  // While inputs prove that UDP works, pings are needed only to time the round trip.
  const bool is_in_doubt = in_use_ ? now - input_confirmed_ > kActivePingInterval || now - changed_ < kIdlePingInterval
                                   : now - changed_ < kFastProbePeriod;
  next_ping_ = now + (is_in_doubt ? kActivePingInterval : kIdlePingInterval);
  return true;
}

void UdpLink::on_snapshot(Time now) {
  snapshot_expected_by_ = now + kSnapshotTimeout + 2 * snapshot_interval_;
  back_off_ = {};
}

bool UdpLink::update_in_use(Time now, Duration round_trip) {
  const bool works =
      in_use_ ? now < last_pong_ + kPongTimeout && now < snapshot_expected_by_ : last_pong_ >= changed_ + back_off_;
  if (works == in_use_) return false;
  in_use_ = works;
  changed_ = now;
  snapshot_expected_by_ = now + kSnapshotTimeout + 2 * (snapshot_interval_ + round_trip);
  // Back off, or a path that passes small pongs and drops large snapshots would be retried constantly.
  if (!works) back_off_ = std::clamp(2 * back_off_, kMinUdpBackOff, kMaxUdpBackOff);
  return true;
}

}  // namespace drover
