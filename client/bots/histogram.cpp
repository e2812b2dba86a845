#include "client/bots/histogram.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace drover {
namespace {

constexpr double kMinMs = 0.01;
/// Each bucket is 1% wider than the bucket before, so the buckets span 10 microseconds to two hours.
constexpr double kBucketsPerE = 100;

}  // namespace

void Histogram::add(Duration duration) {
  const double bucket = std::log(std::max(to_seconds(duration) * 1000 / kMinMs, 1.)) * kBucketsPerE;
  ++buckets_.at(std::min(static_cast<std::size_t>(bucket), buckets_.size() - 1));
  ++count_;
}

void Histogram::add(const Histogram& other) {
  std::ranges::transform(buckets_, other.buckets_, buckets_.begin(), std::plus());
  count_ += other.count_;
}

double Histogram::percentile_ms(double share) const {
  const double rank = std::max(std::ceil(share * static_cast<double>(count_)), 1.);
  std::uint64_t seen = 0;
  for (std::size_t bucket = 0; bucket < buckets_.size(); ++bucket) {
    seen += buckets_.at(bucket);
    if (static_cast<double>(seen) >= rank) return kMinMs * std::exp((static_cast<double>(bucket) + 0.5) / kBucketsPerE);
  }
  return 0;
}

}  // namespace drover
