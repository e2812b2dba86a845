// The window, the keys and the mouse. SFML, and the glue between SFML and Dear ImGui, stay behind this header.
#pragma once

#include <memory>
#include <string>

#include "client/viewer/camera.h"
#include "client/viewer/controls.h"
#include "client/viewer/mesh.h"

namespace drover {

class Window {
 public:
  /// Outside this class a pixel is `scale` real ones. Throws if there is no display.
  Window(Vec2 pixels, float scale);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  void set_title(const std::string& title);

  /// Starts a frame, after which Dear ImGui may be called. The keys in `game_keys` are no shortcuts.
  Controls begin_frame(float seconds, Letters game_keys);
  /// Draws the mesh as the camera sees it, and Dear ImGui's windows over that.
  void end_frame(const Mesh& mesh, const Camera& camera);

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace drover
