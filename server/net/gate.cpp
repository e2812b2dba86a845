#include "server/net/gate.h"

#include <utility>

namespace drover {
namespace {

/// Past an address's limit, this many more of its connections are told why.
constexpr std::size_t kMostBeingRefused = 8;

}  // namespace

Gate::Pass::Pass(Gate& gate, std::string address)
    : gate_(gate),
      address_(std::move(address)),
      one_too_many_(++gate.by_address_[address_] > gate.limits_.per_address && gate.limits_.per_address != 0) {
  ++gate_.total_;
}

Gate::Pass::~Pass() {
  end_handshake();
  --gate_.total_;
  if (const auto held = gate_.by_address_.find(address_); --held->second == 0) gate_.by_address_.erase(held);
}

void Gate::Pass::begin_handshake(std::function<void()> evict) {
  end_handshake();
  evict_ = std::move(evict);
  place_ = gate_.handshakes_.insert(gate_.handshakes_.end(), this);
}

void Gate::Pass::end_handshake() {
  if (std::exchange(evict_, nullptr)) gate_.handshakes_.erase(place_);
}

std::unique_ptr<Gate::Pass> Gate::admit(const std::string& address) {
  const auto held = by_address_.find(address);
  if (limits_.per_address != 0 && held != by_address_.end() && held->second >= limits_.per_address) {
    counters_.count(Rebuff::kTooManyFromAddress);
    const bool has_room = handshakes_.size() < limits_.handshakes && total_ < limits_.total;
    if (!has_room || held->second >= limits_.per_address + kMostBeingRefused) return nullptr;
  } else if (handshakes_.size() >= limits_.handshakes) {
    counters_.count(Rebuff::kTooManyHandshakes);
    evict_oldest();
  } else if (total_ >= limits_.total) {
    counters_.count(Rebuff::kTooManyConnections);
    if (!evict_oldest()) return nullptr;
  }
  return std::make_unique<Pass>(*this, address);
}

bool Gate::evict_oldest() {
  if (handshakes_.empty()) return false;
  Pass& oldest = *handshakes_.front();
  oldest.evict_();
  oldest.end_handshake();
  return true;
}

}  // namespace drover
