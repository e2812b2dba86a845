// Hides the differences between SFML 2.5, 2.6 and 3.
#pragma once

#include <SFML/Graphics.hpp>
#include <cstdint>
#include <optional>

#include "common/geometry/vec2.h"

namespace drover {

using Key = sf::Keyboard::Key;

/// The events that the viewer uses, in one form for every version.
struct WindowEvent {
  enum class Type : std::uint8_t {
    kOther,
    kClosed,
    kFocusLost,
    kText,
    kKey,
    kWheel,
    kPointerLeft,
    kPointerMoved,
    kButton
  };

  Type type = Type::kOther;
  bool pressed = false;  ///< Of a key or a button; false if it was released.
  Key key = Key::Unknown;
  bool control = false;
  bool shift = false;
  bool alt = false;
  sf::Mouse::Button button = sf::Mouse::Button::Left;
  sf::Vector2i pointer;  ///< In real pixels.
  float wheel_steps = 0;
  char32_t character = 0;
};

/// Returns nothing once the window's queue is empty.
std::optional<WindowEvent> poll_event(sf::Window& window);

void open_window(sf::RenderWindow& window, sf::Vector2u pixels, const char* title, unsigned antialiasing);

sf::View make_view(Vec2 center, Vec2 size, float rotation_degrees);

}  // namespace drover
