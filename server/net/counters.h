// What the sockets have carried and turned away since the server started.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string_view>

namespace drover {

enum class RejectReason : std::uint8_t {
  kTooManyConnections,
  kTooManyHandshakes,
  kTooManyFromAddress,
  kOutOfDescriptors,
  kSlowHandshake,
  kTls,
  kOrigin,
  kBadHttp,
};
inline constexpr std::array<std::string_view, 8> kRejectReasonNames{"too_many_connections",
                                                                    "too_many_handshakes",
                                                                    "too_many_from_address",
                                                                    "out_of_descriptors",
                                                                    "slow_handshake",
                                                                    "tls",
                                                                    "origin",
                                                                    "bad_http"};

/// Any thread may read the counters.
struct NetCounters {
  using Count = std::atomic<std::uint64_t>;
  struct Bytes {
    Count sent = 0;
    Count received = 0;
  };

  void count(RejectReason why) { ++rejections.at(static_cast<std::size_t>(why)); }
  [[nodiscard]] std::uint64_t total(RejectReason why) const { return rejections.at(static_cast<std::size_t>(why)); }

  Bytes websocket;  ///< Of messages, without their framing.
  Bytes udp;
  std::array<Count, kRejectReasonNames.size()> rejections{};
};

}  // namespace drover
