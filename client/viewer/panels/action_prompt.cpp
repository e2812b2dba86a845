#include "client/viewer/panels/action_prompt.h"

#include "client/viewer/panels/widgets.h"
#include "common/text/utf8.h"

namespace drover {
namespace {

constexpr std::size_t kMaxAnswerBytes = 255;

void ask_for_text(PlayerController& controller) {
  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(360);
  if (text_field("##text", controller.draft())) {
    controller.answer_prompt(valid_utf8(truncate_utf8(controller.draft(), kMaxAnswerBytes)));
  } else if (ImGui::IsItemDeactivated()) {
    controller.answer_prompt({});
  }
}

}  // namespace

void draw_action_prompt(const WorldInfo& world, PlayerController& controller) {
  const std::optional<std::size_t> index = controller.prompt();
  if (!index || *index >= world.actions.size()) return;
  const ActionInfo& action = world.actions[*index];
  const auto content = [&] {
    text(action.name, kFaintColor);
    if (action.takes == ActionInfo::Takes::kText) return ask_for_text(controller);
    float width = 120;
    for (const std::string& choice : action.choices) width = std::max(width, ImGui::CalcTextSize(choice.c_str()).x);
    ImGui::Dummy({width, 0});
    for (const std::string& choice : action.choices) {
      if (selectable(choice, false)) controller.answer_prompt(choice);
    }
  };
  panel("prompt", {{}, from_imgui(ImGui::GetIO().DisplaySize)}, {0.5F, 0.8F}, content, true);
}

}  // namespace drover
