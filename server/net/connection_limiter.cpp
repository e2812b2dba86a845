#include "server/net/connection_limiter.h"

#include <utility>

namespace drover {
namespace {

/// Past an address's limit, this many more of its connections are told why.
constexpr std::size_t kMaxBeingRefused = 8;

}  // namespace

ConnectionLimiter::Pass::Pass(ConnectionLimiter& limiter, std::string address)
    : limiter_(limiter),
      address_(std::move(address)),
      one_too_many_(++limiter.by_address_[address_] > limiter.limits_.per_address && limiter.limits_.per_address != 0) {
  ++limiter_.total_;
}

ConnectionLimiter::Pass::~Pass() {
  end_handshake();
  --limiter_.total_;
  if (const auto held = limiter_.by_address_.find(address_); --held->second == 0) limiter_.by_address_.erase(held);
}

void ConnectionLimiter::Pass::begin_handshake(std::function<void()> evict) {
  end_handshake();
  evict_ = std::move(evict);
  place_ = limiter_.handshakes_.insert(limiter_.handshakes_.end(), this);
}

void ConnectionLimiter::Pass::end_handshake() {
  if (std::exchange(evict_, nullptr)) limiter_.handshakes_.erase(place_);
}

std::unique_ptr<ConnectionLimiter::Pass> ConnectionLimiter::admit(const std::string& address) {
  const auto held = by_address_.find(address);
  if (limits_.per_address != 0 && held != by_address_.end() && held->second >= limits_.per_address) {
    counters_.count(RejectReason::kTooManyFromAddress);
    const bool has_room = handshakes_.size() < limits_.handshakes && total_ < limits_.total;
    if (!has_room || held->second >= limits_.per_address + kMaxBeingRefused) return nullptr;
  } else if (handshakes_.size() >= limits_.handshakes) {
    counters_.count(RejectReason::kTooManyHandshakes);
    evict_oldest();
  } else if (total_ >= limits_.total) {
    counters_.count(RejectReason::kTooManyConnections);
    if (!evict_oldest()) return nullptr;
  }
  return std::make_unique<Pass>(*this, address);
}

bool ConnectionLimiter::evict_oldest() {
  if (handshakes_.empty()) return false;
  Pass& oldest = *handshakes_.front();
  oldest.evict_();
  oldest.end_handshake();
  return true;
}

}  // namespace drover
