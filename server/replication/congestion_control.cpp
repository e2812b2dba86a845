#include "server/replication/congestion_control.h"

namespace drover {
namespace {

using namespace std::chrono_literals;

constexpr Duration kAdjustmentPeriod = 500ms;
constexpr Duration kStandingQueue = 120ms;
/// The shortest known round trip rises by this at each adjustment, so that a route that has become longer for good
/// stops looking like a queue.
constexpr Duration kMinRoundTripDrift = 5ms;
constexpr double kHeavyLoss = 0.2;
constexpr unsigned kMinLosses = 3;
constexpr double kBackOff = 0.7;
constexpr double kRecovery = 0.05;  ///< Of the full budget, at each adjustment.
constexpr double kMinRate = 4000;
/// Enough for a whole new view, as after a teleport, when the budget is enough to keep that view up to date.
constexpr double kBurstSeconds = 0.5;

}  // namespace

CongestionControl::CongestionControl(double max_bytes_per_second, std::uint32_t snapshot_rate, Time now)
    : max_rate_(max_bytes_per_second),
      rate_(max_rate_),
      snapshot_rate_(snapshot_rate),
      burst_s_(std::max(kBurstSeconds, 1. / snapshot_rate)),
      bucket_(rate_, rate_ * burst_s_, now),
      adjusted_(now) {}

double CongestionControl::allowance(Time now) {
  if (now - adjusted_ >= kAdjustmentPeriod) adjust_rate(now);
  return bucket_.available(now);
}

void CongestionControl::on_round_trip(Duration round_trip) {
  round_trip_ = min_round_trip_ ? round_trip_ + (round_trip - round_trip_) / 8 : round_trip;
  min_round_trip_ = std::min(min_round_trip_.value_or(round_trip), round_trip);
  recent_min_round_trip_ = std::min(recent_min_round_trip_.value_or(round_trip), round_trip);
}

void CongestionControl::on_outcome(unsigned delivered, unsigned lost, bool measures_link) {
  part_counts_.delivered += delivered;
  part_counts_.lost += lost;
  if (!measures_link) return;
  delivered_ += delivered;
  lost_ += lost;
}

void CongestionControl::adjust_rate(Time now) {
  const bool queueing =
      recent_min_round_trip_ && min_round_trip_ && *recent_min_round_trip_ > *min_round_trip_ + kStandingQueue;
  const bool losing = lost_ >= kMinLosses && lost_ > kHeavyLoss * (delivered_ + lost_);
  rate_ = std::clamp(queueing || losing ? rate_ * kBackOff : rate_ + max_rate_ * kRecovery,
                     std::min(kMinRate, max_rate_), max_rate_);
  bucket_.set_rate(rate_, rate_ * burst_s_);
  if (min_round_trip_) *min_round_trip_ += kMinRoundTripDrift;
  adjusted_ = now;
  recent_min_round_trip_.reset();
  delivered_ = 0;
  lost_ = 0;
}

}  // namespace drover
