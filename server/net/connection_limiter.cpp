#include "server/net/connection_limiter.h"

#include <utility>

namespace drover {
namespace {

/// Past an address's limit, this many more of its connections are told why.
constexpr std::size_t kMaxBeingRefused = 8;

}  // namespace

ConnectionLimiter::Permit::Permit(ConnectionLimiter& limiter, std::string address)
    : limiter_(limiter), address_(std::move(address)) {
  std::size_t& from_address = limiter_.by_address_[address_];
  ++from_address;
  over_address_limit_ = limiter_.limits_.per_address != 0 && from_address > limiter_.limits_.per_address;
  ++limiter_.total_;
}

ConnectionLimiter::Permit::~Permit() {
  end_handshake();
  --limiter_.total_;
  std::size_t& from_address = limiter_.by_address_[address_];
  --from_address;
  if (from_address == 0) limiter_.by_address_.erase(address_);
}

void ConnectionLimiter::Permit::begin_handshake(std::function<void()> evict) {
  end_handshake();
  evict_ = std::move(evict);
  position_ = limiter_.handshakes_.insert(limiter_.handshakes_.end(), this);
}

void ConnectionLimiter::Permit::end_handshake() {
  if (!evict_) return;
  evict_ = nullptr;
  limiter_.handshakes_.erase(position_);
}

std::unique_ptr<ConnectionLimiter::Permit> ConnectionLimiter::admit(const std::string& address) {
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
    if (handshakes_.empty()) return nullptr;
    evict_oldest();
  }
  return std::make_unique<Permit>(*this, address);
}

void ConnectionLimiter::evict_oldest() {
  if (handshakes_.empty()) return;
  Permit& oldest = *handshakes_.front();
  oldest.evict_();
  oldest.end_handshake();
}

}  // namespace drover
