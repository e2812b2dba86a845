#include "client/viewer/panels/toolbar.h"

#include <fmt/format.h>

#include "client/viewer/panels/widgets.h"

namespace drover {
namespace {

constexpr float kGroupGap = 14;

/// Whether the tick and the cameras must go on a second row.
bool wraps(const Camera& camera) { return camera.uncovered().size().x < kToolbarWidth + 2 * kMargin; }

std::string clock_text(double seconds) {
  const auto tenths = static_cast<int>(std::clamp(seconds, 0., 1e7) * 10);
  return fmt::format("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10);
}

void draw_pace(Inspector& inspector) {
  const auto offer = [&](const char* label, const char* help, float width, Shortcut shortcut, bool lit = false) {
    if (button(label, help, width, lit)) inspector.handle_shortcut(shortcut, {});
  };
  const bool paused = inspector.pace.paused();
  offer(paused ? "Resume###pause" : "Pause###pause", "P", 66, Shortcut::kPause, paused);
  ImGui::SameLine(0, 2);
  if (inspector.is_replay()) {
    offer("Back", "One frame (Shift+O)", 46, Shortcut::kStepBack);
    ImGui::SameLine(0, 2);
  }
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

std::string text_of(const v1::ReplayMark& mark) {
  if (mark.has_state()) return "enters " + mark.state();
  return mark.has_message() ? mark.message() : "a new world";
}

/// Draws the marks over the last item, which is the seek bar. Returns the mark that the pointer is on, or null.
const v1::ReplayMark* draw_marks(const v1::ReplayMarks& marks, double length_s) {
  const Box bar{from_imgui(ImGui::GetItemRectMin()), from_imgui(ImGui::GetItemRectMax())};
  const v1::ReplayMark* pointed = nullptr;
  float least_gap = 4;
  for (const v1::ReplayMark& mark : marks.marks()) {
    const float x = bar.min.x + bar.size().x * static_cast<float>(std::clamp(mark.seconds() / length_s, 0., 1.));
    // Messages hang from the top, changes of state stand on the bottom, and a restart crosses the bar.
    const float top = mark.has_state() ? bar.max.y - 7 : bar.min.y;
    const float bottom = mark.has_message() ? bar.min.y + 7 : bar.max.y;
    const std::uint32_t color = mark.has_state() ? kGoodColor : kWarningColor;
    ImGui::GetWindowDrawList()->AddRectFilled({x - 1, top}, {x + 1, bottom},
                                              to_color(mark.restart() ? kBadColor : color));
    const float gap = std::abs(ImGui::GetIO().MousePos.x - x);
    if (gap >= least_gap) continue;
    least_gap = gap;
    pointed = &mark;
  }
  return pointed;
}

void draw_seek_bar(Inspector& inspector, float width) {
  const v1::Pace& pace = inspector.pace;
  auto position = static_cast<float>(std::clamp(pace.played_seconds() / pace.recording_seconds(), 0., 1.));
  const bool moved = slider("Replay", clock_text(pace.played_seconds()) + " of " + clock_text(pace.recording_seconds()),
                            position, kAccentColor, width);
  const v1::ReplayMark* pointed = draw_marks(inspector.replay_marks, pace.recording_seconds());
  if (pointed != nullptr) tooltip(clock_text(pointed->seconds()) + "  " + text_of(*pointed));
  if (!moved) return;
  inspector.seek(pointed != nullptr && ImGui::IsItemActivated() ? pointed->seconds()
                                                                : position * pace.recording_seconds());
}

}  // namespace

float toolbar_height(const Inspector& inspector, const Camera& camera) {
  const int more_rows = (wraps(camera) ? 1 : 0) + (inspector.is_replay() ? 1 : 0);
  return 2 * ImGui::GetStyle().WindowPadding.y + ImGui::GetFrameHeight() +
         static_cast<float>(more_rows) * ImGui::GetFrameHeightWithSpacing();
}

void draw_toolbar(const ClientSession::Epoch& epoch, Presenter& presenter) {
  Inspector& inspector = presenter.inspector();
  if (!has_toolbar(inspector)) return;
  const auto content = [&] {
    ImGui::BeginDisabled(!epoch.admin);
    ImGui::BeginGroup();
    draw_pace(inspector);
    if (!wraps(presenter.camera())) ImGui::SameLine(0, kGroupGap);
    reading("tick", fmt::format("{:.0f}", presenter.tick()), 0, 0, 94);
    if (inspector.open) {
      ImGui::SameLine(0, kGroupGap);
      draw_cameras(presenter, epoch.player_id != 0);
    }
    ImGui::EndGroup();
    if (inspector.is_replay()) draw_seek_bar(inspector, ImGui::GetItemRectSize().x);
    ImGui::EndDisabled();
    if (!epoch.admin) tooltip("It takes the admin token to control a replay");
  };
  panel("toolbar", presenter.camera().uncovered().grown(-kMargin), {0, 0}, content, true);
}

}  // namespace drover
