#include "client/viewer/window.h"

#include <backends/imgui_impl_opengl2.h>
#include <imgui.h>

#include <SFML/Graphics.hpp>
#include <bitset>
#include <cstddef>
#include <cstdlib>
#include <stdexcept>

namespace drover {
namespace {

static_assert(sizeof(Mesh::Vertex) == sizeof(sf::Vertex) &&
              offsetof(Mesh::Vertex, color) == offsetof(sf::Vertex, color));

using Key = sf::Keyboard::Key;

Vec2 to_pixels(int x, int y) { return {static_cast<float>(x), static_cast<float>(y)}; }

}  // namespace

struct Window::Impl {
  sf::RenderWindow window;
  std::string title;
  std::bitset<sf::Keyboard::KeyCount> held;
  std::bitset<sf::Keyboard::KeyCount> tapped;  ///< Pressed in this frame, even if already let go.
  Vec2 pointer;
  bool button_held = false;

  void on_key(Key key, Controls& controls) {
    const bool repeat = held[key];
    held[key] = tapped[key] = true;
    controls.quit |= key == Key::Escape;
    if (key == Key::N && !repeat) controls.toggle_graph = !controls.toggle_graph;
    if (key == Key::H && !repeat) controls.toggle_panels = !controls.toggle_panels;
    if (key == Key::Equal || key == Key::Add) ++controls.zoom_steps;
    if (key == Key::Hyphen || key == Key::Subtract) --controls.zoom_steps;
  }

  void on_event(const sf::Event& event, Controls& controls) {
    // NOLINTBEGIN(cppcoreguidelines-pro-type-union-access): that is what an sf::Event is
    switch (event.type) {
      case sf::Event::Closed: controls.quit = true; break;
      case sf::Event::LostFocus: held.reset(); break;
      case sf::Event::KeyPressed:
        if (event.key.code >= 0) on_key(event.key.code, controls);
        break;
      case sf::Event::KeyReleased:
        if (event.key.code >= 0) held[event.key.code] = false;
        break;
      case sf::Event::MouseWheelScrolled: controls.zoom_steps += event.mouseWheelScroll.delta; break;
      case sf::Event::MouseMoved: pointer = to_pixels(event.mouseMove.x, event.mouseMove.y); break;
      case sf::Event::MouseButtonPressed:
      case sf::Event::MouseButtonReleased:
        if (event.mouseButton.button != sf::Mouse::Left) break;
        button_held = event.type == sf::Event::MouseButtonPressed;
        controls.pointer = pointer = to_pixels(event.mouseButton.x, event.mouseButton.y);
        break;
      default: break;
    }
    // NOLINTEND(cppcoreguidelines-pro-type-union-access)
  }

  [[nodiscard]] float pressure(Key one, Key other) const {
    return (held | tapped)[one] || (held | tapped)[other] ? 1 : 0;
  }
};

Window::Window(Vec2 pixels) {
#ifdef __linux__
  const char* display = std::getenv("DISPLAY");  // NOLINT(concurrency-mt-unsafe): nothing sets variables
  if (display == nullptr || *display == 0) {
    throw std::runtime_error("there is no display to open a window on (DISPLAY is not set); drover-bots needs none");
  }
#endif
  impl_ = std::make_unique<Impl>();
  constexpr unsigned kAntialiasing = 4;
  impl_->window.create({static_cast<unsigned>(pixels.x), static_cast<unsigned>(pixels.y)}, "Drover", sf::Style::Default,
                       sf::ContextSettings(0, 0, kAntialiasing));
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui_ImplOpenGL2_Init();
}

Window::~Window() {
  ImGui_ImplOpenGL2_Shutdown();
  ImGui::DestroyContext();
}

Vec2 Window::size() const {
  const sf::Vector2f size(impl_->window.getSize());
  return {std::max(size.x, 1.F), std::max(size.y, 1.F)};
}

void Window::set_title(const std::string& title) {
  if (title != impl_->title) impl_->window.setTitle(sf::String::fromUtf8(title.begin(), title.end()));
  impl_->title = title;
}

Controls Window::begin_frame(float seconds) {
  Impl& state = *impl_;
  Controls controls;
  state.tapped.reset();
  for (sf::Event event{}; state.window.pollEvent(event);) state.on_event(event, controls);
  controls.direction = {state.pressure(Key::D, Key::Right) - state.pressure(Key::A, Key::Left),
                        state.pressure(Key::S, Key::Down) - state.pressure(Key::W, Key::Up)};
  if (state.button_held) controls.pointer = state.pointer;

  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = {size().x, size().y};
  io.DeltaTime = std::max(seconds, 1e-4F);
  ImGui_ImplOpenGL2_NewFrame();
  ImGui::NewFrame();
  return controls;
}

void Window::end_frame(const Mesh& mesh, const Camera& camera) {
  sf::RenderWindow& window = impl_->window;
  const Box view = camera.bounds();
  window.clear({0x0e, 0x11, 0x17});
  window.setView(sf::View({view.min.x, view.min.y, view.size().x, view.size().y}));
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-reinterpret-cast): the layouts are asserted to be the same
  window.draw(reinterpret_cast<const sf::Vertex*>(mesh.vertices().data()), mesh.vertices().size(), sf::Triangles);

  ImGui::Render();
  window.resetGLStates();
  ImGui_ImplOpenGL2_RenderDrawData(ImGui::GetDrawData());
  window.resetGLStates();
  window.display();
}

}  // namespace drover
