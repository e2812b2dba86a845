#include "client/viewer/window.h"

#include <backends/imgui_impl_opengl2.h>
#include <imgui.h>

#include <SFML/Graphics.hpp>
#include <cstddef>
#include <cstdlib>
#include <optional>
#include <stdexcept>

#include "client/viewer/panels/theme.h"
#include "common/geometry/trigonometry.h"

namespace drover {
namespace {

static_assert(sizeof(Mesh::Vertex) == sizeof(sf::Vertex) &&
              offsetof(Mesh::Vertex, color) == offsetof(sf::Vertex, color));

using Key = sf::Keyboard::Key;

struct Binding {
  Key key;
  Shortcut shortcut;
  bool control = false;
};

constexpr auto kBindings = std::to_array<Binding>({
    {Key::Escape, Shortcut::kBack},
    {Key::F1, Shortcut::kHelp},
    {Key::N, Shortcut::kNetwork},
    {Key::H, Shortcut::kPanels},
    {Key::I, Shortcut::kInspector},
    {Key::P, Shortcut::kPause},
    {Key::O, Shortcut::kStep},
    {Key::Comma, Shortcut::kSlower},
    {Key::Period, Shortcut::kFaster},
    {Key::R, Shortcut::kRestart, true},
    {Key::S, Shortcut::kSave, true},
    {Key::Tab, Shortcut::kNextAgent},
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

void connect_clipboard(ImGuiIO& io, std::string& held) {
  io.ClipboardUserData = &held;
  io.SetClipboardTextFn = [](void* /*held*/, const char* text) {
    const std::string_view utf8 = text;
    sf::Clipboard::setString(sf::String::fromUtf8(utf8.begin(), utf8.end()));
  };
  io.GetClipboardTextFn = [](void* data) {
    const auto utf8 = sf::Clipboard::getString().toUtf8();
    return static_cast<std::string*>(data)->assign(utf8.begin(), utf8.end()).c_str();
  };
}

}  // namespace

struct Window::Impl {
  sf::RenderWindow window;
  float scale = 1;
  std::string title;
  std::string clipboard;
  std::bitset<sf::Keyboard::KeyCount> held;
  std::bitset<sf::Keyboard::KeyCount> tapped;  ///< Pressed in this frame, even if already let go.
  std::array<bool, 2> buttons{};               ///< Left and right.
  Vec2 pointer;
  bool pointer_inside = false;
  std::optional<sf::Event> postponed;

  [[nodiscard]] Vec2 to_pixels(int x, int y) const {
    return Vec2{static_cast<float>(x), static_cast<float>(y)} / scale;
  }
  [[nodiscard]] bool is_down(Key one, Key other) const { return (held | tapped)[one] || (held | tapped)[other]; }

  void on_key(const sf::Event::KeyEvent& event, Controls& controls) {
    const Key key = event.code;
    const bool repeat = held[key];
    held[key] = tapped[key] = true;
    if (key == Key::Equal || key == Key::Add) ++controls.zoom_steps;
    if (key == Key::Hyphen || key == Key::Subtract) --controls.zoom_steps;
    for (const Binding& binding : kBindings) {
      const bool repeats = binding.shortcut == Shortcut::kStep || binding.shortcut == Shortcut::kNextAgent;
      if (binding.key != key || binding.control != event.control || event.alt || (repeat && !repeats)) continue;
      controls.shortcuts.push_back(key == Key::Tab && event.shift ? Shortcut::kPreviousAgent : binding.shortcut);
    }
  }

  void move_pointer(int x, int y, Controls& controls) {
    controls.pointer_moved += to_pixels(x, y) - pointer;
    pointer = to_pixels(x, y);
    pointer_inside = true;
  }

  // NOLINTBEGIN(cppcoreguidelines-pro-type-union-access): that is what an sf::Event is

  /// Dear ImGui 1.86 looks at the keys and buttons once a frame, and wants to see the pointer arrive before it clicks.
  /// So an event that it must not miss ends the frame's input, which this says by returning false.
  bool on_event(const sf::Event& event, Controls& controls) {
    ImGuiIO& io = ImGui::GetIO();
    switch (event.type) {
      case sf::Event::Closed: controls.closed = true; return true;
      case sf::Event::LostFocus:
        held.reset();
        buttons = {};
        return true;
      case sf::Event::TextEntered:
        if (event.text.unicode >= ' ' && event.text.unicode != 0x7f) io.AddInputCharacter(event.text.unicode);
        return true;
      case sf::Event::KeyPressed:
      case sf::Event::KeyReleased:
        if (event.key.code < 0) return true;
        if (event.type == sf::Event::KeyPressed) on_key(event.key, controls);
        held[event.key.code] = event.type == sf::Event::KeyPressed;
        return !io.WantTextInput;
      case sf::Event::MouseWheelScrolled:
        if (event.mouseWheelScroll.wheel == sf::Mouse::VerticalWheel) io.MouseWheel += event.mouseWheelScroll.delta;
        return true;
      case sf::Event::MouseLeft: pointer_inside = buttons[0] || buttons[1]; return true;
      case sf::Event::MouseMoved: move_pointer(event.mouseMove.x, event.mouseMove.y, controls); return true;
      case sf::Event::MouseButtonPressed:
      case sf::Event::MouseButtonReleased: return on_button(event, controls);
      default: return true;
    }
  }

  bool on_button(const sf::Event& event, Controls& controls) {
    const sf::Event::MouseButtonEvent& mouse = event.mouseButton;
    if (mouse.button != sf::Mouse::Left && mouse.button != sf::Mouse::Right) return true;
    move_pointer(mouse.x, mouse.y, controls);
    if (controls.pointer_moved != Vec2{}) {
      postponed = event;
    } else {
      buttons.at(mouse.button == sf::Mouse::Left ? 0 : 1) = event.type == sf::Event::MouseButtonPressed;
    }
    return false;
  }

  // NOLINTEND(cppcoreguidelines-pro-type-union-access)

  void take_events(Controls& controls) {
    tapped.reset();
    if (const std::optional<sf::Event> event = std::exchange(postponed, {}); event && !on_event(*event, controls))
      return;
    sf::Event event{};
    while (window.pollEvent(event) && on_event(event, controls)) {
    }
  }

  void tell_imgui(Vec2 size, float seconds) const {
    ImGuiIO& io = ImGui::GetIO();
    io.DisplaySize = {size.x, size.y};
    io.DeltaTime = std::max(seconds, 1e-4F);
    io.MousePos = pointer_inside ? ImVec2(pointer.x, pointer.y) : ImVec2(-FLT_MAX, -FLT_MAX);
    std::ranges::copy(buttons, std::begin(io.MouseDown));
    for (const auto& [name, key] : kEditingKeys) io.KeysDown[key] = is_down(key, key);
    io.KeyCtrl = is_down(Key::LControl, Key::RControl);
    io.KeyShift = is_down(Key::LShift, Key::RShift);
  }

  void read_held_keys(Controls& controls) const {
    if (is_down(Key::LControl, Key::RControl)) return;
    const auto pressure = [this](Key one, Key other) { return is_down(one, other) ? 1.F : 0.F; };
    controls.direction = {pressure(Key::D, Key::Right) - pressure(Key::A, Key::Left),
                          pressure(Key::S, Key::Down) - pressure(Key::W, Key::Up)};
    for (std::size_t i = 0; i < kActionKeys; ++i) {
      const auto digit = static_cast<Key>(Key::Num1 + i);
      controls.actions[i] = is_down(digit, i == 0 ? Key::Space : digit);
    }
  }
};

Window::Window(Vec2 pixels, float scale) {
#ifdef __linux__
  const char* display = std::getenv("DISPLAY");  // NOLINT(concurrency-mt-unsafe): nothing sets variables
  if (display == nullptr || *display == 0) {
    throw std::runtime_error("there is no display to open a window on (DISPLAY is not set); drover-bots needs none");
  }
#endif
  impl_ = std::make_unique<Impl>();
  impl_->scale = scale;
  constexpr unsigned kAntialiasing = 4;
  impl_->window.create({static_cast<unsigned>(pixels.x * scale), static_cast<unsigned>(pixels.y * scale)}, "Drover",
                       sf::Style::Default, sf::ContextSettings(0, 0, kAntialiasing));
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.DisplayFramebufferScale = {scale, scale};
  for (const auto& [name, key] : kEditingKeys) io.KeyMap[name] = key;
  connect_clipboard(io, impl_->clipboard);
  apply_theme(scale);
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

Controls Window::begin_frame(float seconds) {
  Impl& state = *impl_;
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
  sf::View view({center.x, center.y}, {size.x, size.y});
  view.setRotation(to_degrees(angle_of(camera.right)));
  window.clear({0x0e, 0x11, 0x17});
  window.setView(view);
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-reinterpret-cast): the layouts are asserted to be the same
  window.draw(reinterpret_cast<const sf::Vertex*>(mesh.vertices().data()), mesh.vertices().size(), sf::Triangles);

  ImGui::Render();
  window.resetGLStates();
  ImGui_ImplOpenGL2_RenderDrawData(ImGui::GetDrawData());
  window.resetGLStates();
  window.display();
}

}  // namespace drover
