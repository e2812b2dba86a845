// The panels' colours and spacing.
#pragma once

#include <cstdint>

namespace drover {

inline constexpr std::uint32_t kPanelColor = 0x11151d;
inline constexpr std::uint32_t kFieldColor = 0x212836;
inline constexpr std::uint32_t kHoverColor = 0x2c3547;
inline constexpr std::uint32_t kAccentColor = 0x3b7ddd;
inline constexpr std::uint32_t kTextColor = 0xe4e9f2;
inline constexpr std::uint32_t kFaintColor = 0x939fb3;
inline constexpr std::uint32_t kGoodColor = 0x6fdc9a;
inline constexpr std::uint32_t kWarningColor = 0xf2c14e;
inline constexpr std::uint32_t kBadColor = 0xff8080;

/// Once, on a new Dear ImGui context.
void apply_theme();

}  // namespace drover
