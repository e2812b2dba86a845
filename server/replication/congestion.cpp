#include "server/replication/congestion.h"

namespace drover {
namespace {

using namespace std::chrono_literals;

constexpr Duration kReviewPeriod = 500ms;
constexpr Duration kStandingQueue = 120ms;
/// The least round trip creeps up by this at each review, so that a route that is longer for good is forgiven.
constexpr Duration kForgiveness = 5ms;
constexpr double kHeavyLoss = 0.2;
constexpr unsigned kFewestLosses = 3;
constexpr double kBackOff = 0.7;
constexpr double kRecovery = 0.05;  ///< Of the full budget, at each review.
constexpr double kMinRate = 4000;
/// Enough for a whole new view, as after a teleport, when the budget is enough to keep that view up to date.
constexpr double kBurstSeconds = 0.5;

}  // namespace

Congestion::Congestion(double most_bytes_per_second, std::uint32_t snapshot_rate, Time now)
    : most_(most_bytes_per_second),
      rate_(most_),
      burst_s_(std::max(kBurstSeconds, 1. / snapshot_rate)),
      bucket_(rate_, rate_ * burst_s_, now),
      reviewed_(now) {}

double Congestion::allowance(Time now) {
  if (now - reviewed_ >= kReviewPeriod) review(now);
  return bucket_.available(now);
}

void Congestion::on_round_trip(Duration round_trip) {
  round_trip_ = least_round_trip_ ? round_trip_ + (round_trip - round_trip_) / 8 : round_trip;
  least_round_trip_ = std::min(least_round_trip_.value_or(round_trip), round_trip);
  recent_least_ = std::min(recent_least_.value_or(round_trip), round_trip);
}

void Congestion::on_outcome(unsigned delivered, unsigned lost) {
  delivered_ += delivered;
  lost_ += lost;
  fates_.delivered += delivered;
  fates_.lost += lost;
}

void Congestion::review(Time now) {
  const bool queueing = recent_least_ && least_round_trip_ && *recent_least_ > *least_round_trip_ + kStandingQueue;
  const bool losing = lost_ >= kFewestLosses && lost_ > kHeavyLoss * (delivered_ + lost_);
  rate_ =
      std::clamp(queueing || losing ? rate_ * kBackOff : rate_ + most_ * kRecovery, std::min(kMinRate, most_), most_);
  bucket_.set_rate(rate_, rate_ * burst_s_);
  if (least_round_trip_) *least_round_trip_ += kForgiveness;
  reviewed_ = now;
  recent_least_.reset();
  delivered_ = lost_ = 0;
}

}  // namespace drover
