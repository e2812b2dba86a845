// The server's one UDP socket, read and written in batches.
#pragma once

#include <boost/asio/ip/udp.hpp>
#include <span>

#include "server/net/counters.h"
#include "server/net/mailbox.h"

namespace drover {

class UdpPort {
 public:
  /// Takes a bound socket, and starts reading.
  UdpPort(boost::asio::ip::udp::socket socket, Mailbox& mailbox, NetCounters::Bytes& bytes);
  UdpPort(const UdpPort&) = delete;
  UdpPort& operator=(const UdpPort&) = delete;
  ~UdpPort() = default;

  /// What the kernel has no room for is dropped, as the network might have.
  void send(std::span<Datagram> datagrams);

 private:
  static constexpr std::size_t kBatch = 64;

  void wait();
  void receive();
  /// Returns how many datagrams were read.
  std::size_t receive_batch();

  boost::asio::ip::udp::socket socket_;
  Mailbox& mailbox_;
  NetCounters::Bytes& bytes_;
  /// A byte longer than a datagram may be, so that an oversized datagram is not truncated to a valid length.
  std::array<std::array<char, kMaxDatagramBytes + 1>, kBatch> buffers_{};
};

}  // namespace drover
