#include "server/net/udp_port.h"

#include <sys/socket.h>

#include <boost/asio/post.hpp>

namespace drover {
namespace {

static_assert(sizeof(Address::bytes) == sizeof(sockaddr_in6));

void set_buffers(mmsghdr& header, Address& address, iovec& payload) {
  header.msg_hdr.msg_name = address.bytes.data();
  header.msg_hdr.msg_namelen = sizeof address.bytes;
  header.msg_hdr.msg_iov = &payload;
  header.msg_hdr.msg_iovlen = 1;
}

}  // namespace

UdpPort::UdpPort(boost::asio::ip::udp::socket socket, Mailbox& mailbox, NetCounters::Bytes& bytes)
    : socket_(std::move(socket)), mailbox_(mailbox), bytes_(bytes) {
  constexpr int kBufferBytes = 8 << 20;  // a frame for every client goes out at once; the kernel may grant less
  boost::system::error_code ignored;
  socket_.set_option(boost::asio::socket_base::send_buffer_size(kBufferBytes), ignored);
  socket_.set_option(boost::asio::socket_base::receive_buffer_size(kBufferBytes), ignored);
  wait();
}

void UdpPort::wait() {
  socket_.async_wait(boost::asio::socket_base::wait_read, [this](boost::system::error_code error) {
    if (!error) receive();
  });
}

void UdpPort::receive() {
  // Every WebSocket gets a turn between two calls, so too few batches would starve the socket that all clients share.
  constexpr int kMaxBatches = 64;
  for (int batch = 0; batch < kMaxBatches; ++batch) {
    if (receive_batch() < kBatch) return wait();
  }
  boost::asio::post(socket_.get_executor(), [this] { receive(); });
}

std::size_t UdpPort::receive_batch() {
  std::array<mmsghdr, kBatch> headers{};
  std::array<iovec, kBatch> payloads{};
  std::array<Address, kBatch> addresses{};
  for (std::size_t i = 0; i < kBatch; ++i) {
    payloads[i] = {buffers_[i].data(), buffers_[i].size()};
    set_buffers(headers[i], addresses[i], payloads[i]);
  }
  const int count = recvmmsg(socket_.native_handle(), headers.data(), kBatch, MSG_DONTWAIT, nullptr);
  const Time now = Clock::now();
  for (int i = 0; i < count; ++i) {
    bytes_.received += headers[i].msg_len;
    mailbox_.post(Datagram{addresses[i], {buffers_[i].data(), headers[i].msg_len}, now});
  }
  return std::max(count, 0);
}

void UdpPort::send(std::span<Datagram> datagrams) {
  std::array<mmsghdr, kBatch> headers{};
  std::array<iovec, kBatch> payloads{};
  while (!datagrams.empty()) {
    const std::size_t count = std::min(datagrams.size(), kBatch);
    for (std::size_t i = 0; i < count; ++i) {
      payloads[i] = {datagrams[i].bytes.data(), datagrams[i].bytes.size()};
      set_buffers(headers[i], datagrams[i].address, payloads[i]);
    }
    const int sent = sendmmsg(socket_.native_handle(), headers.data(), static_cast<unsigned>(count), MSG_DONTWAIT);
    for (int i = 0; i < sent; ++i) bytes_.sent += headers[i].msg_len;
    datagrams = datagrams.subspan(std::max(sent, 1));  // a datagram that fails must not hold up the rest
  }
}

}  // namespace drover
