#include "client/viewer/compat/sfml_versions.h"

namespace drover {
namespace {

using Type = WindowEvent::Type;

WindowEvent key_event(const auto& key, bool pressed) {
  return {.type = Type::kKey,
          .pressed = pressed,
          .key = key.code,
          .control = key.control,
          .shift = key.shift,
          .alt = key.alt};
}

WindowEvent button_event(sf::Mouse::Button button, sf::Vector2i pointer, bool pressed) {
  return {.type = Type::kButton, .pressed = pressed, .button = button, .pointer = pointer};
}

#if SFML_VERSION_MAJOR >= 3

WindowEvent translate(const sf::Event& event) {
  using Event = sf::Event;
  if (event.is<Event::Closed>()) return {.type = Type::kClosed};
  if (event.is<Event::FocusLost>()) return {.type = Type::kFocusLost};
  if (event.is<Event::MouseLeft>()) return {.type = Type::kPointerLeft};
  if (const auto* text = event.getIf<Event::TextEntered>()) return {.type = Type::kText, .character = text->unicode};
  if (const auto* key = event.getIf<Event::KeyPressed>()) return key_event(*key, true);
  if (const auto* key = event.getIf<Event::KeyReleased>()) return key_event(*key, false);
  if (const auto* scroll = event.getIf<Event::MouseWheelScrolled>();
      scroll && scroll->wheel == sf::Mouse::Wheel::Vertical)
    return {.type = Type::kWheel, .wheel_steps = scroll->delta};
  if (const auto* move = event.getIf<Event::MouseMoved>())
    return {.type = Type::kPointerMoved, .pointer = move->position};
  if (const auto* mouse = event.getIf<Event::MouseButtonPressed>())
    return button_event(mouse->button, mouse->position, true);
  if (const auto* mouse = event.getIf<Event::MouseButtonReleased>())
    return button_event(mouse->button, mouse->position, false);
  return {};
}

#else

// NOLINTBEGIN(cppcoreguidelines-pro-type-union-access): an sf::Event is a union
WindowEvent translate(const sf::Event& event) {
  using Event = sf::Event;
  switch (event.type) {
    case Event::Closed: return {.type = Type::kClosed};
    case Event::LostFocus: return {.type = Type::kFocusLost};
    case Event::MouseLeft: return {.type = Type::kPointerLeft};
    case Event::TextEntered: return {.type = Type::kText, .character = event.text.unicode};
    case Event::KeyPressed:
    case Event::KeyReleased: return key_event(event.key, event.type == Event::KeyPressed);
    case Event::MouseWheelScrolled:
      if (event.mouseWheelScroll.wheel != sf::Mouse::VerticalWheel) return {};
      return {.type = Type::kWheel, .wheel_steps = event.mouseWheelScroll.delta};
    case Event::MouseMoved: return {.type = Type::kPointerMoved, .pointer = {event.mouseMove.x, event.mouseMove.y}};
    case Event::MouseButtonPressed:
    case Event::MouseButtonReleased:
      return button_event(event.mouseButton.button, {event.mouseButton.x, event.mouseButton.y},
                          event.type == Event::MouseButtonPressed);
    default: return {};
  }
}
// NOLINTEND(cppcoreguidelines-pro-type-union-access)

#endif

}  // namespace

std::optional<WindowEvent> poll_event(sf::Window& window) {
#if SFML_VERSION_MAJOR >= 3
  if (const std::optional<sf::Event> event = window.pollEvent()) return translate(*event);
#else
  if (sf::Event event{}; window.pollEvent(event)) return translate(event);
#endif
  return std::nullopt;
}

void open_window(sf::RenderWindow& window, sf::Vector2u pixels, const char* title, unsigned antialiasing) {
#if SFML_VERSION_MAJOR >= 3
  window.create(sf::VideoMode(pixels), title, sf::State::Windowed, {.antiAliasingLevel = antialiasing});
#else
  window.create({pixels.x, pixels.y}, title, sf::Style::Default, sf::ContextSettings(0, 0, antialiasing));
#endif
}

sf::View make_view(Vec2 center, Vec2 size, float rotation_degrees) {
  sf::View view({center.x, center.y}, {size.x, size.y});
#if SFML_VERSION_MAJOR >= 3
  view.setRotation(sf::degrees(rotation_degrees));
#else
  view.setRotation(rotation_degrees);
#endif
  return view;
}

}  // namespace drover
