#include "client/viewer/panels/theme.h"

#include <array>
#include <filesystem>

#include "client/viewer/panels/widgets.h"

namespace drover {
namespace {

/// Where distributions keep Roboto, and failing that DejaVu. With neither, Dear ImGui's own font serves.
constexpr std::array kFontFiles{
    "/usr/share/fonts/truetype/roboto/unhinted/RobotoTTF/Roboto-Regular.ttf",
    "/usr/share/fonts/google-roboto/Roboto-Regular.ttf",
    "/usr/share/fonts/TTF/Roboto-Regular.ttf",
    "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
    "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
    "/usr/share/fonts/TTF/DejaVuSans.ttf",
};

void add_font(float pixels) {
  // Latin, Greek, Cyrillic and common punctuation.
  static constexpr std::array<ImWchar, 9> kLetters{0x20, 0x24f, 0x370, 0x52f, 0x1e00, 0x1eff, 0x2010, 0x2027, 0};
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  ImFontConfig config;
  config.SizePixels = pixels;
  config.RasterizerMultiply = 1.25F;  // light strokes on a dark ground look thinner than they are
  for (const char* file : kFontFiles) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(file, ignored)) continue;
    atlas.AddFontFromFileTTF(file, pixels, &config, kLetters.data());
    return;
  }
  atlas.AddFontDefault(&config);
}

void set_colors(ImGuiStyle& style) {
  const auto paint = [&](std::initializer_list<ImGuiCol> parts, std::uint32_t rgb, float opacity = 1) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImColor(to_color(rgb, opacity));
  };
  paint({ImGuiCol_Text}, kTextColor);
  paint({ImGuiCol_TextDisabled}, kFaintColor);
  paint({ImGuiCol_WindowBg}, kPanelColor, 0.9F);
  paint({ImGuiCol_PopupBg}, 0x181e29);
  paint({ImGuiCol_Border, ImGuiCol_Separator}, 0x2d3648);
  paint({ImGuiCol_FrameBg, ImGuiCol_Button}, kFieldColor);
  paint({ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered,
         ImGuiCol_ScrollbarGrab},
        kHoverColor);
  paint({ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_PlotHistogram}, kAccentColor);
  paint({ImGuiCol_Header, ImGuiCol_TextSelectedBg}, kAccentColor, 0.5F);
  paint({ImGuiCol_CheckMark, ImGuiCol_PlotLines}, 0x6cb0ff);
  paint({ImGuiCol_ScrollbarBg}, 0, 0);
  paint({ImGuiCol_ModalWindowDimBg}, 0, 0.5F);
}

}  // namespace

void apply_theme(float scale) {
  const float font_scale = kImguiScalesFonts ? 1 : scale;
  add_font(15 * font_scale);
  add_font(22 * font_scale);
  scale_all_text(1 / font_scale);

  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowPadding = {12, 10};
  style.FramePadding = {8, 4};
  style.ItemSpacing = {6, 5};
  style.WindowMinSize = {8, 8};
  style.WindowRounding = style.PopupRounding = 7;
  style.FrameRounding = 4;
  style.ScrollbarSize = 10;
  style.IndentSpacing = 14;
  set_colors(style);
}

ImFont* large_font() { return ImGui::GetIO().Fonts->Fonts[1]; }

}  // namespace drover
