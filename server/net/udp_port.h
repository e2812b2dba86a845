// The server's one UDP socket, read and written in batches.
#pragma once

#include <span>

#include "common/wire/traffic.h"
#include "server/net/counters.h"

namespace drover {

/// Replication's thread polls the socket itself. No thread waits on it, so a datagram's arrival wakes nobody: waking a
/// thread costs more than handling the datagram. The kernel notes each arrival's time, so polling adds nothing to a
/// measured round trip.
class UdpPort {
 public:
  /// Takes over a bound socket. One that is bound to every address answers each peer from the address that the peer
  /// sent to, since the peer, or a NAT on the way, drops a reply from any other.
  UdpPort(int descriptor, bool has_many_addresses, NetCounters::Bytes& bytes);
  UdpPort(const UdpPort&) = delete;
  UdpPort& operator=(const UdpPort&) = delete;
  ~UdpPort();

  /// Appends what has arrived, up to a limit. Sets `held_up` if more are left to read, or the kernel has dropped
  /// some because they were not read in time.
  void receive(Inbound& inbound);
  /// What the kernel has no room for is dropped. The uplink is then full, which is real congestion.
  void send(std::span<Datagram> datagrams);

 private:
  static constexpr std::size_t kBatch = 32;

  /// Returns how many datagrams were read.
  std::size_t receive_batch(Inbound& inbound);

  int descriptor_;
  NetCounters::Bytes& bytes_;
  Time drained_ = Clock::now();  ///< When the socket was last found empty.
  std::uint32_t dropped_by_kernel_ = 0;
  bool has_dropped_ = false;
  /// A byte longer than a datagram may be, so that an oversized datagram is not truncated to a valid length.
  std::array<std::array<char, kMaxDatagramBytes + 1>, kBatch> buffers_{};
};

}  // namespace drover
