#include "client/viewer/panels/theme.h"

#include "client/viewer/panels/widgets.h"

namespace drover {
namespace {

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

void apply_theme() {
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

}  // namespace drover
