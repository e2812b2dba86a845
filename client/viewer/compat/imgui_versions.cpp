#include "client/viewer/compat/imgui_versions.h"

#include <backends/imgui_impl_opengl2.h>

#include <algorithm>

namespace drover {
namespace {

const char* read_text(Clipboard& clipboard) {
  clipboard.last_read = clipboard.read();
  return clipboard.last_read.c_str();
}

}  // namespace

void send_to_imgui(const ImguiInput& input) {
  ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM >= 18900
  io.ConfigInputTrickleEventQueue = false;  // the window already spreads events over frames
  io.AddKeyEvent(ImGuiMod_Ctrl, input.control);
  io.AddKeyEvent(ImGuiMod_Shift, input.shift);
  for (const auto& [key, down] : input.keys) io.AddKeyEvent(key, down);
  io.AddMousePosEvent(input.pointer.x, input.pointer.y);
  io.AddMouseButtonEvent(ImGuiMouseButton_Left, input.buttons[0]);
  io.AddMouseButtonEvent(ImGuiMouseButton_Right, input.buttons[1]);
  io.AddMouseWheelEvent(0, input.wheel_steps);
#else
  io.KeyCtrl = input.control;
  io.KeyShift = input.shift;
  for (int index = 0; const auto& [key, down] : input.keys) {
    io.KeyMap[key] = index;
    io.KeysDown[index++] = down;
  }
  io.MousePos = input.pointer;
  std::ranges::copy(input.buttons, std::begin(io.MouseDown));
  io.MouseWheel += input.wheel_steps;
#endif
}

void set_imgui_clipboard(Clipboard& clipboard) {
#if IMGUI_VERSION_NUM >= 19110
  ImGuiPlatformIO& io = ImGui::GetPlatformIO();
  io.Platform_ClipboardUserData = &clipboard;
  static constexpr auto kCurrent = [] {
    return static_cast<Clipboard*>(ImGui::GetPlatformIO().Platform_ClipboardUserData);
  };
  io.Platform_GetClipboardTextFn = [](ImGuiContext* /*context*/) { return read_text(*kCurrent()); };
  io.Platform_SetClipboardTextFn = [](ImGuiContext* /*context*/, const char* text) { kCurrent()->write(text); };
#else
  ImGuiIO& io = ImGui::GetIO();
  io.ClipboardUserData = &clipboard;
  io.GetClipboardTextFn = [](void* data) { return read_text(*static_cast<Clipboard*>(data)); };
  io.SetClipboardTextFn = [](void* data, const char* text) { static_cast<Clipboard*>(data)->write(text); };
#endif
}

bool is_key_pressed(ImGuiKey key) {
#if IMGUI_VERSION_NUM >= 18900
  return ImGui::IsKeyPressed(key);
#else
  return ImGui::IsKeyPressed(ImGui::GetKeyIndex(key));
#endif
}

void push_font(ImFont* font) {
#if IMGUI_VERSION_NUM >= 19200
  ImGui::PushFont(font, font->LegacySize);
#else
  ImGui::PushFont(font);
#endif
}

void renew_font_texture() {
#if IMGUI_VERSION_NUM < 19200
  ImGui_ImplOpenGL2_DestroyFontsTexture();  // the next frame makes it again
#endif
}

void scale_all_text(float scale) {
#if IMGUI_VERSION_NUM >= 19200
  ImGui::GetStyle().FontScaleMain = scale;
#else
  ImGui::GetIO().FontGlobalScale = scale;
#endif
}

}  // namespace drover
