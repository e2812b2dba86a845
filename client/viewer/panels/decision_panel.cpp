// Why the selected agent is in its state, and what would take it out.
#include <fmt/format.h>

#include "client/viewer/panels/setting_widgets.h"
#include "client/viewer/panels/tabs.h"
#include "client/viewer/panels/widgets.h"

namespace drover {
namespace {

/// Null if the description has no such transition, as when it is older than the explanation.
const v1::TransitionDescription* find_transition(const v1::KindDescription& kind,
                                                 const v1::PendingTransition& pending) {
  const auto state = std::ranges::find(kind.states(), pending.state(), &v1::StateDescription::name);
  if (!pending.state().empty() && state == kind.states().end()) return nullptr;
  const auto& list = pending.state().empty() ? kind.transitions() : state->transitions();
  return std::cmp_less(pending.index(), list.size()) ? &list[static_cast<int>(pending.index())] : nullptr;
}

/// The status in words, over a thin bar that fills as the transition comes near to holding.
void draw_progress(const v1::PendingTransition& pending) {
  const std::uint32_t color = pending.progress() >= 1 ? kGoodColor : kAccentColor;
  ImGui::Indent();
  paragraph(pending.status(), pending.progress() >= 1 ? kGoodColor : kFaintColor);
  ImGui::PushStyleColor(ImGuiCol_PlotHistogram, to_color(color));
  ImGui::ProgressBar(pending.progress(), {-FLT_MIN, 3}, "");
  ImGui::PopStyleColor();
  ImGui::Unindent();
}

void draw_pending(Tuning& tuning, const std::string& kind_name, const v1::Decisions& decisions) {
  heading("What would change its state");
  if (decisions.transitions().empty()) return paragraph("No transition leads out of this state.");
  if (decisions.seconds_held() > 0)
    paragraph(fmt::format("min_time keeps it here for {:.1f} s more", decisions.seconds_held()), kWarningColor);
  for (const v1::PendingTransition& pending : decisions.transitions()) {
    const v1::KindDescription* kind = tuning.find_kind(kind_name);
    const v1::TransitionDescription* transition = kind != nullptr ? find_transition(*kind, pending) : nullptr;
    if (transition == nullptr) continue;
    draw_transition(tuning, {.kind = kind_name, .state = pending.state(), .transition = pending.index()}, *transition,
                    "to " + pending.to());
    draw_progress(pending);
  }
}

void draw_history(const v1::Decisions& decisions, std::uint32_t tick_rate) {
  heading("Last changes of state");
  if (decisions.history().empty()) return paragraph("It is still in the state that it began in.");
  for (int i = decisions.history_size(); i-- > 0;) {
    const v1::PastStateChange& change = decisions.history(i);
    reading(fmt::format("at {:.1f} s", static_cast<double>(change.tick()) / tick_rate),
            fmt::format("{} to {}", change.from(), change.to()));
    ImGui::Indent();
    paragraph(change.cause(), kTextColor);
    ImGui::Unindent();
  }
}

}  // namespace

void draw_decisions(const WorldInfo& world, const KindInfo& kind, Inspector& inspector,
                    const v1::Explanation& explanation) {
  const v1::Agent& agent = explanation.agent();
  const v1::Decisions& decisions = explanation.decisions();
  ImGui::PushID("decisions");
  menu("state", fmt::format("{}, for {:.1f} s", agent.state(), decisions.seconds_in_state()), [&] {
    for (const std::string& state : kind.states) {
      if (selectable(state, state == agent.state())) inspector.set_state(agent.id(), state);
    }
  });
  tooltip("Click to force a state");
  draw_pending(inspector.tuning, kind.name, decisions);
  draw_history(decisions, world.tick_rate);
  ImGui::PopID();
}

void draw_value_editor(Inspector& inspector, std::uint32_t agent, const ValueInfo& info, float value) {
  constexpr float kNoLimit = 1e9;
  v1::Setting setting;
  setting.set_key(info.name);
  setting.set_type(v1::SETTING_TYPE_NUMBER);
  setting.set_help("Sets the value in the running world");
  setting.set_min(info.min.value_or(value < 0 ? -kNoLimit : 0));
  setting.set_max(info.max.value_or(kNoLimit));
  *setting.mutable_default_value() = number_value(info.initial);
  *setting.mutable_value() = std::isnan(value) ? text_value("private") : number_value(value);
  const std::optional<float> share = share_of(info, value);
  const std::optional<Value> edit = edit_setting(setting, share ? color_of_bar(*share) : kAccentColor);
  if (!edit) return;
  const std::optional<double> number = edit->has_null_value() ? info.initial : number_in(*edit);
  if (!number) return inspector.notices.add(info.name + " must be a number", Notices::Tone::kBad);
  inspector.set_value(agent, info.name, static_cast<float>(*number));
}

}  // namespace drover
