#include "server/net/udp_port.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

namespace drover {
namespace {

static_assert(sizeof(Address::bytes) == sizeof(sockaddr_in6));

void set_buffers(mmsghdr& header, Address& address, iovec& payload) {
  header.msg_hdr.msg_name = address.bytes.data();
  header.msg_hdr.msg_namelen = sizeof address.bytes;
  header.msg_hdr.msg_iov = &payload;
  header.msg_hdr.msg_iovlen = 1;
}

/// Room for what the kernel says about a datagram: when it arrived, and how many have been dropped so far.
struct alignas(cmsghdr) ControlBuffer {
  std::array<char, CMSG_SPACE(sizeof(timespec)) + CMSG_SPACE(sizeof(std::uint32_t))> bytes;
};

template <typename Value>
std::optional<Value> control_value(msghdr& message, int type) {
  for (cmsghdr* control = CMSG_FIRSTHDR(&message); control != nullptr; control = CMSG_NXTHDR(&message, control)) {
    if (control->cmsg_level != SOL_SOCKET || control->cmsg_type != type) continue;
    Value value{};
    std::memcpy(&value, CMSG_DATA(control), sizeof value);
    return value;
  }
  return std::nullopt;
}

}  // namespace

UdpPort::UdpPort(int descriptor, NetCounters::Bytes& bytes) : descriptor_(descriptor), bytes_(bytes) {
  const auto set = [descriptor](int option, int value) {
    setsockopt(descriptor, SOL_SOCKET, option, &value, sizeof value);
  };
  constexpr int kBufferBytes = 8 << 20;  // the kernel may grant less
  set(SO_SNDBUF, kBufferBytes);
  set(SO_RCVBUF, kBufferBytes);
  set(SO_TIMESTAMPNS, 1);
  set(SO_RXQ_OVFL, 1);
}

UdpPort::~UdpPort() { close(descriptor_); }

void UdpPort::receive(Inbound& inbound) {
  constexpr int kMaxBatches = 64;  // so that a flood cannot keep the thread from all else
  const Time began = Clock::now();
  bool is_drained = false;
  for (int batch = 0; batch < kMaxBatches && !is_drained; ++batch) is_drained = receive_batch(inbound) < kBatch;
  if (is_drained) drained_ = began;
  if (has_dropped_ || !is_drained) inbound.held_up = true;
  has_dropped_ = false;
}

std::size_t UdpPort::receive_batch(Inbound& inbound) {
  std::array<mmsghdr, kBatch> headers{};
  std::array<iovec, kBatch> payloads{};
  std::array<Address, kBatch> addresses{};
  std::array<ControlBuffer, kBatch> controls{};
  for (std::size_t i = 0; i < kBatch; ++i) {
    payloads[i] = {buffers_[i].data(), buffers_[i].size()};
    set_buffers(headers[i], addresses[i], payloads[i]);
    headers[i].msg_hdr.msg_control = &controls[i];
    headers[i].msg_hdr.msg_controllen = sizeof controls[i];
  }
  const int count = recvmmsg(descriptor_, headers.data(), kBatch, MSG_DONTWAIT, nullptr);
  if (count <= 0) return 0;

  // The kernel's times are on the wall clock, which can be set, so each is kept within the bounds that are known.
  const Time now = Clock::now();
  const Duration wall_time = std::chrono::system_clock::now().time_since_epoch();
  std::size_t bytes = 0;
  for (int i = 0; i < count; ++i) {
    Time arrived = now;
    if (const auto stamp = control_value<timespec>(headers[i].msg_hdr, SCM_TIMESTAMPNS))
      arrived -= wall_time - std::chrono::seconds(stamp->tv_sec) - std::chrono::nanoseconds(stamp->tv_nsec);
    const auto dropped = control_value<std::uint32_t>(headers[i].msg_hdr, SO_RXQ_OVFL).value_or(dropped_by_kernel_);
    if (dropped != dropped_by_kernel_) has_dropped_ = true;
    dropped_by_kernel_ = dropped;
    inbound.datagrams.push_back(
        {addresses[i], {buffers_[i].data(), headers[i].msg_len}, std::clamp(arrived, drained_, now)});
    bytes += headers[i].msg_len;
  }
  bytes_.received += bytes;
  return count;
}

void UdpPort::send(std::span<Datagram> datagrams) {
  while (!datagrams.empty()) {
    std::array<mmsghdr, kBatch> headers{};
    std::array<iovec, kBatch> payloads{};
    const std::size_t count = std::min(datagrams.size(), kBatch);
    for (std::size_t i = 0; i < count; ++i) {
      payloads[i] = {datagrams[i].bytes.data(), datagrams[i].bytes.size()};
      set_buffers(headers[i], datagrams[i].address, payloads[i]);
    }
    const int sent = sendmmsg(descriptor_, headers.data(), static_cast<unsigned>(count), MSG_DONTWAIT);
    std::size_t bytes = 0;
    for (int i = 0; i < sent; ++i) bytes += headers[i].msg_len;
    bytes_.sent += bytes;
    datagrams = datagrams.subspan(std::max(sent, 1));  // a datagram that fails must not hold up the rest
  }
}

}  // namespace drover
