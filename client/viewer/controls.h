// What the user has asked for since the last frame, in terms that need no window.
#pragma once

#include <bitset>
#include <cstdint>
#include <vector>

#include "common/geometry/vec2.h"

namespace drover {

enum class Shortcut : std::uint8_t {
  kBack,
  kHelp,
  kNetwork,
  kPanels,
  kFrameLevel,
  kInspector,
  kPause,
  kStep,
  kStepBack,
  kSlower,
  kFaster,
  kRestart,
  kSave,
  kUndo,
  kRedo,
  kNextAgent,
  kPreviousAgent,
  kRemoveAgent,
  kCamera,
  kVantage,
  kTrails,
  kVectorFields,
  kFlowField,
};

/// The keys A to Z.
using Letters = std::bitset<26>;

/// The keys 1 to 9.
inline constexpr std::size_t kActionKeys = 9;

/// Input that the panels have consumed is left out.
struct Controls {
  struct Button {
    bool pressed = false;  ///< In this frame.
    bool held = false;
  };

  Vec2 window{1280, 720};  ///< Pixels.
  Vec2 direction;          ///< From the keys that are held; each axis is -1, 0 or 1.
  Vec2 pointer;            ///< Pixels.
  Vec2 pointer_moved;
  bool pointing = false;  ///< Whether the pointer is over the world.
  Button left;
  Button right;
  float zoom_steps = 0;
  std::bitset<kActionKeys> actions;  ///< The actions whose keys are held.
  Letters letters;                   ///< Those of the game's own keys that are held.
  std::vector<Shortcut> shortcuts;
  bool closed = false;
};

}  // namespace drover
