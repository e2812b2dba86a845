#include "client/viewer/panels/action_prompt.h"

#include "client/viewer/panels/widgets.h"
#include "common/text/utf8.h"

namespace drover {
namespace {

void ask_for_text(PlayerController& controller) {
  std::array<char, 256> typed{};
  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(360);
  if (ImGui::InputText("##text", typed.data(), typed.size(), ImGuiInputTextFlags_EnterReturnsTrue)) {
    controller.answer_prompt(valid_utf8(typed.data()));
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
    for (const std::string& choice : action.choices) {
      if (selectable(choice, false)) controller.answer_prompt(choice);
    }
  };
  panel("prompt", {{}, from_imgui(ImGui::GetIO().DisplaySize)}, {0.5F, 0.8F}, content, true);
}

}  // namespace drover
