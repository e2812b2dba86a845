// Hides the differences between the versions of Dear ImGui from 1.86 to 1.92.
#pragma once

#include <imgui.h>

#include <array>
#include <span>
#include <string>
#include <string_view>

namespace drover {

/// From 1.92, Dear ImGui rasterises its fonts for the screen's scale. Earlier versions need fonts loaded at that scale.
inline constexpr bool kImguiScalesFonts = IMGUI_VERSION_NUM >= 19200;

/// The state of the keyboard and mouse in one frame.
struct ImguiInput {
  struct KeyState {
    ImGuiKey key = ImGuiKey_Tab;
    bool down = false;
  };

  std::span<const KeyState> keys;
  bool control = false;
  bool shift = false;
  ImVec2 pointer;
  std::array<bool, 2> buttons{};  ///< Left and right.
  float wheel_steps = 0;
};

/// Call it before each ImGui::NewFrame.
void send_to_imgui(const ImguiInput& input);

/// The system's clipboard, as UTF-8.
struct Clipboard {
  std::string (*read)() = nullptr;
  void (*write)(std::string_view text) = nullptr;
  std::string last_read;  ///< Dear ImGui keeps a pointer into this text.
};

/// The clipboard must outlive the Dear ImGui context.
void set_imgui_clipboard(Clipboard& clipboard);

bool is_key_pressed(ImGuiKey key);

/// Draws text in the font, at the size that the font was loaded with, until ImGui::PopFont.
void push_font(ImFont* font);

/// Call this between frames, after the fonts have been loaded again.
void renew_font_texture();

/// Draws all text at this multiple of its font's size.
void scale_all_text(float scale);

}  // namespace drover
