#include "client/viewer/window.h"

#include <backends/imgui_impl_opengl2.h>

#include <cstddef>
#include <optional>
#include <utility>

#include "client/viewer/compat/display.h"
#include "client/viewer/compat/imgui_versions.h"
#include "client/viewer/compat/sfml_versions.h"
#include "client/viewer/panels/fonts.h"
#include "client/viewer/panels/theme.h"
#include "common/geometry/trigonometry.h"

namespace drover {
namespace {

static_assert(sizeof(Mesh::Vertex) == sizeof(sf::Vertex) &&
              offsetof(Mesh::Vertex, color) == offsetof(sf::Vertex, color));

struct Binding {
  Key key;
  Shortcut shortcut;
  bool control = false;
  std::optional<Shortcut> shifted;  ///< What the key does with Shift, if that differs.
};

constexpr auto kBindings = std::to_array<Binding>({
    {Key::Escape, Shortcut::kBack},
    {Key::F1, Shortcut::kHelp},
    {Key::N, Shortcut::kNetwork},
    {Key::H, Shortcut::kPanels},
    {Key::Home, Shortcut::kFrameLevel},
    {Key::I, Shortcut::kInspector},
    {Key::P, Shortcut::kPause},
    {Key::O, Shortcut::kStep, false, Shortcut::kStepBack},
    {Key::Comma, Shortcut::kSlower},
    {Key::Period, Shortcut::kFaster},
    {Key::R, Shortcut::kRestart, true},
    {Key::S, Shortcut::kSave, true},
    {Key::Z, Shortcut::kUndo, true, Shortcut::kRedo},
    {Key::Y, Shortcut::kRedo, true},
    {Key::Tab, Shortcut::kNextAgent, false, Shortcut::kPreviousAgent},
    {Key::Delete, Shortcut::kRemoveAgent},
    {Key::C, Shortcut::kCamera},
    {Key::V, Shortcut::kVantage},
    {Key::T, Shortcut::kTrails},
    {Key::G, Shortcut::kVectorFields},
    {Key::F, Shortcut::kFlowField},
});

constexpr auto kEditingKeys = std::to_array<std::pair<ImGuiKey, Key>>({
    {ImGuiKey_Tab, Key::Tab},
    {ImGuiKey_LeftArrow, Key::Left},
    {ImGuiKey_RightArrow, Key::Right},
    {ImGuiKey_UpArrow, Key::Up},
    {ImGuiKey_DownArrow, Key::Down},
    {ImGuiKey_Home, Key::Home},
    {ImGuiKey_End, Key::End},
    {ImGuiKey_Backspace, Key::Backspace},
    {ImGuiKey_Delete, Key::Delete},
    {ImGuiKey_Enter, Key::Enter},
    {ImGuiKey_Escape, Key::Escape},
    {ImGuiKey_A, Key::A},
    {ImGuiKey_C, Key::C},
    {ImGuiKey_V, Key::V},
    {ImGuiKey_X, Key::X},
    {ImGuiKey_Y, Key::Y},
    {ImGuiKey_Z, Key::Z},
});

std::size_t index_of(Key key) { return static_cast<std::size_t>(key); }

/// The keys for up, left, down and right: those that lie where a QWERTY keyboard has W, A, S and D.
std::array<Key, 4> movement_keys_of(const DisplayInfo& display) {
  std::array keys{Key::W, Key::A, Key::S, Key::D};
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const char character = display.movement_keys.at(i);
    if (character >= 'a' && character <= 'z') keys.at(i) = static_cast<Key>(index_of(Key::A) + (character - 'a'));
    if (character == ',') keys.at(i) = Key::Comma;  // Dvorak
  }
  return keys;
}

std::string read_clipboard() {
  const auto utf8 = sf::Clipboard::getString().toUtf8();
  return {utf8.begin(), utf8.end()};
}

void write_clipboard(std::string_view utf8) {
  sf::Clipboard::setString(sf::String::fromUtf8(utf8.begin(), utf8.end()));
}

}  // namespace

struct Window::Impl {
  sf::RenderWindow window;
  float scale = 1;
  std::string title;
  Clipboard clipboard{.read = read_clipboard, .write = write_clipboard};
  std::bitset<sf::Keyboard::KeyCount> held;
  std::bitset<sf::Keyboard::KeyCount> tapped;  ///< Pressed in this frame, even if already let go.
  std::array<bool, 2> buttons{};               ///< Left and right.
  Vec2 pointer;
  bool pointer_inside = false;
  float wheel_steps = 0;  ///< In this frame.
  std::optional<WindowEvent> postponed;
  Letters game_keys;
  std::array<Key, 4> movement_keys{};
  std::optional<Fonts> fonts;

  [[nodiscard]] bool is_down(Key key) const { return held[index_of(key)] || tapped[index_of(key)]; }
  [[nodiscard]] bool is_down(Key one, Key other) const { return is_down(one) || is_down(other); }

  void on_key_pressed(const WindowEvent& event, Controls& controls) {
    const Key key = event.key;
    const bool repeat = held[index_of(key)];
    tapped[index_of(key)] = true;
    if (key == Key::Equal || key == Key::Add) ++controls.zoom_steps;
    if (key == Key::Hyphen || key == Key::Subtract) --controls.zoom_steps;
    const std::size_t letter = index_of(key) - index_of(Key::A);
    const bool is_taken =
        (letter < game_keys.size() && game_keys[letter]) || std::ranges::count(movement_keys, key) != 0;
    if (is_taken && !event.control) return;
    for (const Binding& binding : kBindings) {
      const bool repeats = binding.shortcut == Shortcut::kStep || binding.shortcut == Shortcut::kNextAgent;
      if (binding.key != key || binding.control != event.control || event.alt || (repeat && !repeats)) continue;
      controls.shortcuts.push_back(event.shift ? binding.shifted.value_or(binding.shortcut) : binding.shortcut);
    }
  }

  void move_pointer(sf::Vector2i real_pixels, Controls& controls) {
    const Vec2 place = Vec2{static_cast<float>(real_pixels.x), static_cast<float>(real_pixels.y)} / scale;
    controls.pointer_moved += place - pointer;
    pointer = place;
    pointer_inside = true;
  }

  /// Dear ImGui is told of the keys and buttons once a frame, and must see the pointer arrive before a click.
  /// So an event that Dear ImGui must not miss ends the frame's input. Returns false for such an event.
  bool on_event(const WindowEvent& event, Controls& controls) {
    using Type = WindowEvent::Type;
    ImGuiIO& io = ImGui::GetIO();
    switch (event.type) {
      case Type::kClosed: controls.closed = true; break;
      case Type::kFocusLost:
        held.reset();
        buttons = {};
        break;
      case Type::kText:
        if (event.character >= ' ' && event.character != 0x7f) io.AddInputCharacter(event.character);
        break;
      case Type::kKey:
        if (event.key == Key::Unknown) break;
        if (event.pressed) on_key_pressed(event, controls);
        held[index_of(event.key)] = event.pressed;
        return !io.WantTextInput;
      case Type::kWheel: wheel_steps += event.wheel_steps; break;
      case Type::kPointerLeft: pointer_inside = buttons[0] || buttons[1]; break;
      case Type::kPointerMoved: move_pointer(event.pointer, controls); break;
      case Type::kButton: return on_button(event, controls);
      case Type::kOther: break;
    }
    return true;
  }

  bool on_button(const WindowEvent& event, Controls& controls) {
    using Button = sf::Mouse::Button;
    if (event.button != Button::Left && event.button != Button::Right) return true;
    move_pointer(event.pointer, controls);
    if (controls.pointer_moved != Vec2{}) {
      postponed = event;
    } else {
      buttons.at(event.button == Button::Left ? 0 : 1) = event.pressed;
    }
    return false;
  }

  void take_events(Controls& controls) {
    tapped.reset();
    wheel_steps = 0;
    std::optional<WindowEvent> event = std::exchange(postponed, {});
    if (!event) event = poll_event(window);
    while (event) {
      const bool frame_takes_more = on_event(*event, controls);
      if (!frame_takes_more) return;
      event = poll_event(window);
    }
  }

  void tell_imgui(Vec2 size, float seconds) const {
    ImGuiIO& io = ImGui::GetIO();
    io.DisplaySize = {size.x, size.y};
    io.DeltaTime = std::max(seconds, 1e-4F);
    std::array<ImguiInput::KeyState, kEditingKeys.size()> keys;
    std::ranges::transform(kEditingKeys, keys.begin(), [this](const auto& names) {
      return ImguiInput::KeyState{names.first, is_down(names.second)};
    });
    send_to_imgui({.keys = keys,
                   .control = is_down(Key::LControl, Key::RControl),
                   .shift = is_down(Key::LShift, Key::RShift),
                   .pointer = pointer_inside ? ImVec2(pointer.x, pointer.y) : ImVec2(-FLT_MAX, -FLT_MAX),
                   .buttons = buttons,
                   .wheel_steps = wheel_steps});
  }

  void read_held_keys(Controls& controls) const {
    if (is_down(Key::LControl, Key::RControl)) return;
    const auto pressure = [this](Key one, Key other) { return is_down(one, other) ? 1.F : 0.F; };
    const auto [up, left, down, right] = movement_keys;
    controls.direction = {pressure(right, Key::Right) - pressure(left, Key::Left),
                          pressure(down, Key::Down) - pressure(up, Key::Up)};
    for (std::size_t i = 0; i < kActionKeys; ++i) {
      const auto digit = static_cast<Key>(index_of(Key::Num1) + i);
      controls.actions[i] = is_down(digit, i == 0 ? Key::Space : digit);
    }
    for (std::size_t i = 0; i < game_keys.size(); ++i)
      controls.letters[i] = game_keys[i] && is_down(static_cast<Key>(index_of(Key::A) + i));
  }
};

Window::Window(Vec2 pixels, float scale) {
  const DisplayInfo display = query_display();  // before SFML's first call, which aborts if there is no display
  impl_ = std::make_unique<Impl>();
  impl_->movement_keys = movement_keys_of(display);
  impl_->scale = scale;
  constexpr unsigned kAntialiasing = 4;
  open_window(impl_->window, {static_cast<unsigned>(pixels.x * scale), static_cast<unsigned>(pixels.y * scale)},
              "Drover", kAntialiasing);
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.DisplayFramebufferScale = {scale, scale};
  set_imgui_clipboard(impl_->clipboard);
  apply_theme();
  impl_->fonts.emplace(scale);
  ImGui_ImplOpenGL2_Init();
}

Window::~Window() {
  ImGui_ImplOpenGL2_Shutdown();
  ImGui::DestroyContext();
}

void Window::set_title(const std::string& title) {
  if (title != impl_->title) impl_->window.setTitle(sf::String::fromUtf8(title.begin(), title.end()));
  impl_->title = title;
}

Controls Window::begin_frame(float seconds, Letters game_keys) {
  Impl& state = *impl_;
  state.game_keys = game_keys;
  const ImGuiIO& io = ImGui::GetIO();
  const bool typing = io.WantTextInput || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  Controls controls;
  state.take_events(controls);
  if (typing) {
    controls = {.pointer_moved = controls.pointer_moved, .closed = controls.closed};
  } else {
    state.read_held_keys(controls);
  }
  const sf::Vector2f size(state.window.getSize());
  controls.window = Vec2{std::max(size.x, 1.F), std::max(size.y, 1.F)} / state.scale;
  controls.pointer = state.pointer;

  state.tell_imgui(controls.window, seconds);
  if (state.fonts && state.fonts->update()) renew_font_texture();
  ImGui_ImplOpenGL2_NewFrame();
  ImGui::NewFrame();
  if (io.WantCaptureMouse) return controls;
  controls.pointing = state.pointer_inside;
  controls.zoom_steps += io.MouseWheel;
  controls.left = {ImGui::IsMouseClicked(ImGuiMouseButton_Left), state.buttons[0]};
  controls.right = {ImGui::IsMouseClicked(ImGuiMouseButton_Right), state.buttons[1]};
  return controls;
}

void Window::end_frame(const Mesh& mesh, const Camera& camera) {
  sf::RenderWindow& window = impl_->window;
  const Vec2 center = camera.to_world(camera.window / 2);
  const Vec2 size = camera.window * camera.metres_per_pixel();
  window.clear({0x0e, 0x11, 0x17});
  window.setView(make_view(center, size, to_degrees(angle_of(camera.right))));
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-reinterpret-cast): the layouts are asserted to be the same
  const auto* vertices = reinterpret_cast<const sf::Vertex*>(mesh.vertices().data());
  window.draw(vertices, mesh.vertices().size(), sf::PrimitiveType::Triangles);

  ImGui::Render();
  window.resetGLStates();
  ImGui_ImplOpenGL2_RenderDrawData(ImGui::GetDrawData());
  window.resetGLStates();
  window.display();
}

}  // namespace drover
