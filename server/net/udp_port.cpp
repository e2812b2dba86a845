#include "server/net/udp_port.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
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

/// Room for what the kernel says about a datagram: when it arrived, at which address, and how many have been dropped.
struct alignas(cmsghdr) ControlBuffer {
  std::array<char, CMSG_SPACE(sizeof(timespec)) + CMSG_SPACE(sizeof(in6_pktinfo)) + CMSG_SPACE(sizeof(std::uint32_t))>
      bytes;
};

template <typename Value>
std::optional<Value> control_value(msghdr& message, int level, int type) {
  for (cmsghdr* control = CMSG_FIRSTHDR(&message); control != nullptr; control = CMSG_NXTHDR(&message, control)) {
    if (control->cmsg_level != level || control->cmsg_type != type) continue;
    Value value{};
    std::memcpy(&value, CMSG_DATA(control), sizeof value);
    return value;
  }
  return std::nullopt;
}

template <typename Value>
void set_control_value(msghdr& message, ControlBuffer& buffer, int level, int type, const Value& value) {
  const cmsghdr header{.cmsg_len = CMSG_LEN(sizeof value), .cmsg_level = level, .cmsg_type = type};
  std::memcpy(buffer.bytes.data(), &header, sizeof header);
  std::memcpy(&buffer.bytes[CMSG_LEN(0)], &value, sizeof value);
  message.msg_control = &buffer;
  message.msg_controllen = CMSG_SPACE(sizeof value);
}

// An IPv6 socket gives and takes an IPv4 address in IPv6's form.
void read_local_address(msghdr& message, Address& address) {
  if (const auto v4 = control_value<in_pktinfo>(message, IPPROTO_IP, IP_PKTINFO))
    std::memcpy(address.local.data(), &v4->ipi_spec_dst, sizeof v4->ipi_spec_dst);
  if (const auto v6 = control_value<in6_pktinfo>(message, IPPROTO_IPV6, IPV6_PKTINFO))
    std::memcpy(address.local.data(), &v6->ipi6_addr, sizeof v6->ipi6_addr);
}

void set_local_address(const Address& address, msghdr& message, ControlBuffer& buffer) {
  if (address.local == Address().local) return;
  if (std::bit_cast<sockaddr_in6>(address.bytes).sin6_family == AF_INET6) {
    const in6_pktinfo info{.ipi6_addr = std::bit_cast<in6_addr>(address.local)};
    return set_control_value(message, buffer, IPPROTO_IPV6, IPV6_PKTINFO, info);
  }
  in_pktinfo info{};
  std::memcpy(&info.ipi_spec_dst, address.local.data(), sizeof info.ipi_spec_dst);
  set_control_value(message, buffer, IPPROTO_IP, IP_PKTINFO, info);
}

}  // namespace

UdpPort::UdpPort(int descriptor, bool has_many_addresses, NetCounters::Bytes& bytes)
    : descriptor_(descriptor), bytes_(bytes) {
  const auto set = [descriptor](int option, int value) {
    setsockopt(descriptor, SOL_SOCKET, option, &value, sizeof value);
  };
  constexpr int kBufferBytes = 8 << 20;  // the kernel may grant less
  set(SO_SNDBUF, kBufferBytes);
  set(SO_RCVBUF, kBufferBytes);
  set(SO_TIMESTAMPNS, 1);
  set(SO_RXQ_OVFL, 1);
  const int on = 1;
  if (has_many_addresses && setsockopt(descriptor, IPPROTO_IPV6, IPV6_RECVPKTINFO, &on, sizeof on) != 0)
    setsockopt(descriptor, IPPROTO_IP, IP_PKTINFO, &on, sizeof on);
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
    if (const auto stamp = control_value<timespec>(headers[i].msg_hdr, SOL_SOCKET, SCM_TIMESTAMPNS))
      arrived -= wall_time - std::chrono::seconds(stamp->tv_sec) - std::chrono::nanoseconds(stamp->tv_nsec);
    const auto dropped =
        control_value<std::uint32_t>(headers[i].msg_hdr, SOL_SOCKET, SO_RXQ_OVFL).value_or(dropped_by_kernel_);
    if (dropped != dropped_by_kernel_) has_dropped_ = true;
    dropped_by_kernel_ = dropped;
    read_local_address(headers[i].msg_hdr, addresses[i]);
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
    std::array<ControlBuffer, kBatch> controls{};
    const std::size_t count = std::min(datagrams.size(), kBatch);
    for (std::size_t i = 0; i < count; ++i) {
      payloads[i] = {datagrams[i].bytes.data(), datagrams[i].bytes.size()};
      set_buffers(headers[i], datagrams[i].address, payloads[i]);
      set_local_address(datagrams[i].address, headers[i].msg_hdr, controls[i]);
    }
    const int sent = sendmmsg(descriptor_, headers.data(), static_cast<unsigned>(count), MSG_DONTWAIT);
    std::size_t bytes = 0;
    for (int i = 0; i < sent; ++i) bytes += headers[i].msg_len;
    bytes_.sent += bytes;
    datagrams = datagrams.subspan(std::max(sent, 1));  // a datagram that fails must not hold up the rest
  }
}

}  // namespace drover
