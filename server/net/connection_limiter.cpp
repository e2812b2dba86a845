#include "server/net/connection_limiter.h"

#include <algorithm>
#include <utility>

namespace drover {
namespace {

/// Past an address's limit, this many more of its connections are told why.
constexpr std::size_t kMaxBeingRefused = 8;

}  // namespace

ConnectionLimiter::Permit::Permit(ConnectionLimiter& limiter, std::string address) : limiter_(limiter) {
  set_address(std::move(address));
  ++limiter_.total_;
}

ConnectionLimiter::Permit::~Permit() {
  end_handshake();
  forget_address();
  --limiter_.total_;
}

void ConnectionLimiter::Permit::set_address(std::string address) {
  forget_address();
  over_address_limit_ = limiter_.is_full(address);
  if (over_address_limit_) limiter_.counters_.count(RejectReason::kTooManyFromAddress);
  address_ = std::move(address);
  if (!address_.empty()) ++limiter_.by_address_[address_];
}

void ConnectionLimiter::Permit::forget_address() {
  const auto counted = limiter_.by_address_.find(std::exchange(address_, {}));
  if (counted == limiter_.by_address_.end()) return;
  --counted->second;
  if (counted->second == 0) limiter_.by_address_.erase(counted);
}

void ConnectionLimiter::Permit::begin_idling(std::function<void()> evict) {
  begin_handshake(std::move(evict));
  is_idle_ = true;
}

void ConnectionLimiter::Permit::begin_handshake(std::function<void()> evict) {
  end_handshake();
  evict_ = std::move(evict);
  position_ = limiter_.handshakes_.insert(limiter_.handshakes_.end(), this);
}

void ConnectionLimiter::Permit::end_handshake() {
  if (!evict_) return;
  evict_ = nullptr;
  is_idle_ = false;
  limiter_.handshakes_.erase(position_);
}

std::unique_ptr<ConnectionLimiter::Permit> ConnectionLimiter::admit(const std::string& address) {
  if (is_full(address)) {
    const bool has_room = handshakes_.size() < limits_.handshakes && total_ < limits_.total;
    if (!has_room || by_address_.at(address) >= limits_.per_address + kMaxBeingRefused) {
      counters_.count(RejectReason::kTooManyFromAddress);
      return nullptr;
    }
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

bool ConnectionLimiter::is_full(const std::string& address) {
  const auto is_at_limit = [&] {
    const auto held = by_address_.find(address);
    return limits_.per_address != 0 && held != by_address_.end() && held->second >= limits_.per_address;
  };
  if (!is_at_limit()) return false;
  const auto idle = std::ranges::find_if(
      handshakes_, [&](const Permit* permit) { return permit->is_idle_ && permit->address_ == address; });
  if (idle != handshakes_.end()) evict(**idle);
  return is_at_limit();
}

void ConnectionLimiter::evict_oldest() {
  if (!handshakes_.empty()) evict(*handshakes_.front());
}

void ConnectionLimiter::evict(Permit& permit) {
  permit.evict_();
  permit.end_handshake();
  permit.forget_address();
}

}  // namespace drover
