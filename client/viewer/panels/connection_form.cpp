#include "client/viewer/panels/connection_form.h"

#include "client/viewer/panels/widgets.h"

namespace drover {

bool ConnectionForm::draw(const std::string& problem, Inspector& inspector) {
  constexpr float kLabelWidth = 110;
  const Box whole{{}, from_imgui(ImGui::GetIO().DisplaySize)};
  const float width = std::min(whole.size().x - 5 * kMargin, 440.F);
  bool is_sent = false;
  const auto field = [&](const char* label, std::string& content, ImGuiInputTextFlags flags) {
    ImGui::AlignTextToFramePadding();
    text(label, kFaintColor);
    ImGui::SameLine(kLabelWidth + ImGui::GetStyle().WindowPadding.x);
    ImGui::SetNextItemWidth(width - kLabelWidth);
    ImGui::PushID(label);
    is_sent |= text_field("", content, flags == ImGuiInputTextFlags_Password ? "unchanged" : "", flags);
    ImGui::PopID();
  };
  const auto content = [&] {
    field("--connect", address, ImGuiInputTextFlags_AutoSelectAll);
    field("--token", token, ImGuiInputTextFlags_Password);
    field("--admin-token", admin_token, ImGuiInputTextFlags_Password);
    is_sent |= button("Connect", "", 90, true);
    if (inspector.tuning.unsaved().copy() != nullptr) {
      ImGui::SameLine();
      if (button("Save your tuning…", "The viewer has a copy (Ctrl+S)")) inspector.save_copy();
    }
    // The text comes last, so that the fields hold still while it changes.
    ImGui::PushTextWrapPos(width + kMargin);
    text(mistake.empty() ? problem : mistake, mistake.empty() ? kTextColor : kBadColor);
    ImGui::PopTextWrapPos();
  };
  panel("connection", {{0, whole.size().y / 3}, whole.max}, {0.5F, 0}, content, true);
  return is_sent;
}

}  // namespace drover
