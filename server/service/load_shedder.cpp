#include "server/service/load_shedder.h"

#include <algorithm>
#include <cmath>

namespace drover {
namespace {

constexpr std::int64_t kWindowsPerSecond = 10;
constexpr ByThread<double> kCeilings{.world = 0.9, .replication = 0.85, .sockets = 0.85};
/// The weight of the newest window. One window that is all stall does not make a half-idle server overloaded.
constexpr double kSmoothing = 0.4;
/// Overload ends when every load is below this share of its ceiling.
constexpr double kRecoveredBelow = 0.95;
constexpr double kSaturated = 0.95;
/// If clients take less than this share of the time, their snapshots are not worth shedding.
constexpr double kWorthShedding = 0.1;
constexpr unsigned kMaxStride = 4;
/// How long a stride is kept, so that the load shows its effect.
constexpr unsigned kMinWindowsAtStride = 3;

/// The highest of the loads, each as a share of its ceiling.
double pressure(const ByThread<double>& load) {
  return std::max(
      {load.world / kCeilings.world, load.replication / kCeilings.replication, load.sockets / kCeilings.sockets});
}

}  // namespace

Time LoadShedder::window_end(std::int64_t snapshot_rate) const {
  const std::int64_t frames = (snapshot_rate + kWindowsPerSecond - 1) / kWindowsPerSecond;
  return last_.now + Duration(std::chrono::seconds(frames)) / snapshot_rate;
}

void LoadShedder::record(const Sample& sample) {
  const auto share = [&](Duration ByThread<Duration>::* thread) {
    return std::clamp(to_seconds(sample.busy.*thread - last_.busy.*thread) / to_seconds(sample.now - last_.now), 0.,
                      1.);
  };
  const ByThread<double> window{share(&ByThread<Duration>::world), share(&ByThread<Duration>::replication),
                                share(&ByThread<Duration>::sockets)};
  load_ = {std::lerp(load_.world, window.world, kSmoothing),
           std::lerp(load_.replication, window.replication, kSmoothing),
           std::lerp(load_.sockets, window.sockets, kSmoothing)};
  adjust_stride(window);
  overloaded_ = stride_ > 1 || pressure(load_) > (overloaded_ ? kRecoveredBelow : 1);

  // The clients who joined during the window have not yet shown their cost, so the load is put down to the others.
  const double worst = std::max({pressure(window), pressure(load_), 0.01});
  const double growth = std::clamp((1 / worst - 1) / 2, 0., 1.);
  const std::size_t measured = std::min(last_.clients, sample.clients);
  const std::size_t target =
      measured + static_cast<std::size_t>(std::ceil(static_cast<double>(measured + kFirstBatch) * growth));
  allowance_ = overloaded_ ? 0 : target - std::min(target, sample.clients);
  last_ = sample;
}

void LoadShedder::adjust_stride(const ByThread<double>& window) {
  ++windows_at_stride_;
  if (windows_at_stride_ < kMinWindowsAtStride) return;
  const double for_clients = load_.replication + load_.sockets;
  const bool is_saturated = std::max(load_.world, load_.sockets) > kSaturated;
  const bool has_room_to_double = pressure({window.world, 0, 2 * window.sockets}) < 1;
  const unsigned before = stride_;
  if (is_saturated && for_clients > kWorthShedding) {
    stride_ = std::min(2 * stride_, kMaxStride);
  } else if (stride_ > 1 && (has_room_to_double || 2 * for_clients < kWorthShedding)) {
    stride_ /= 2;
  }
  if (stride_ != before) windows_at_stride_ = 0;
}

}  // namespace drover
