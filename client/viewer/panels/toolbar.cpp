#include "client/viewer/panels/toolbar.h"

#include <fmt/format.h>

#include "client/viewer/panels/widgets.h"

namespace drover {
namespace {

constexpr float kGroupGap = 14;

std::string clock_text(double seconds) {
  const auto tenths = static_cast<int>(std::clamp(seconds, 0., 1e7) * 10);
  return fmt::format("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10);
}

void draw_pace(Inspector& inspector, double tick) {
  const auto offer = [&](const char* label, const char* help, float width, Shortcut shortcut, bool lit = false) {
    if (button(label, help, width, lit)) inspector.handle_shortcut(shortcut, {});
  };
  const bool paused = inspector.pace.paused();
  offer(paused ? "Resume###pause" : "Pause###pause", "P", 66, Shortcut::kPause, paused);
  ImGui::SameLine(0, 2);
  offer("Step", "One tick (O)", 46, Shortcut::kStep);
  ImGui::SameLine(0, 2);
  offer("Restart", "From the beginning (Ctrl+R)", 60, Shortcut::kRestart);
  ImGui::SameLine(0, kGroupGap);
  offer("–", "Slower (,)", 24, Shortcut::kSlower);
  ImGui::SameLine(0, 2);
  const float scale = inspector.pace.time_scale();
  if (button(fmt::format("{:.3g}×###speed", scale).c_str(), "Back to full speed", 46, scale != 1))
    inspector.set_time_scale(1);
  ImGui::SameLine(0, 2);
  offer("+", "Faster (.)", 24, Shortcut::kFaster);
  ImGui::SameLine(0, kGroupGap);
  reading("tick", fmt::format("{:.0f}", tick), 0, 0, 94);
}

void draw_cameras(Presenter& presenter, bool has_body) {
  constexpr std::array kNames{"Player", "Free", "Follow", "Vantage"};
  constexpr std::array kHelp{"The camera follows your player (C)", "Drag it, or move it with W, A, S and D",
                             "It follows the selected agent (C)",
                             "It rides the agent, and dims what that cannot see (V)"};
  const int first = has_body ? 0 : 1;
  int chosen = std::max(static_cast<int>(presenter.inspector().camera_mode) - first, 0);
  if (segments(std::span(kNames).subspan(first), chosen, 64 * static_cast<float>(4 - first),
               std::span(kHelp).subspan(first)))
    presenter.inspector().set_camera(static_cast<CameraMode>(chosen + first), presenter.agents());
}

void draw_seek_bar(Inspector& inspector, float width) {
  const v1::Pace& pace = inspector.pace;
  auto position = static_cast<float>(std::clamp(pace.played_seconds() / pace.recording_seconds(), 0., 1.));
  if (slider("Replay", clock_text(pace.played_seconds()) + " of " + clock_text(pace.recording_seconds()), position,
             kAccentColor, width)) {
    inspector.seek(position * pace.recording_seconds());
  }
}

}  // namespace

float toolbar_height(const Inspector& inspector) {
  return 2 * ImGui::GetStyle().WindowPadding.y + ImGui::GetFrameHeight() +
         (inspector.is_replay() ? ImGui::GetFrameHeightWithSpacing() : 0);
}

void draw_toolbar(const ClientSession::Epoch& epoch, Presenter& presenter) {
  Inspector& inspector = presenter.inspector();
  if (!has_toolbar(inspector)) return;
  const auto content = [&] {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::BeginDisabled(!epoch.admin);
    draw_pace(inspector, presenter.tick());
    if (inspector.open) {
      ImGui::SameLine(0, kGroupGap);
      draw_cameras(presenter, epoch.player_id != 0);
    }
    if (inspector.is_replay()) draw_seek_bar(inspector, ImGui::GetItemRectMax().x - corner.x);
    ImGui::EndDisabled();
    if (!epoch.admin) tooltip("It takes the admin token to control a replay");
  };
  panel("toolbar", presenter.camera().uncovered().grown(-kMargin), {0, 0}, content, true);
}

}  // namespace drover
