#include "client/viewer/panels/save_dialog.h"

#include <fmt/format.h>

#include "client/viewer/panels/widgets.h"

namespace drover {
namespace {

void draw_save_form(Inspector& inspector, PendingSave& pending_save) {
  large_text("Save the tuned scenario");
  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-FLT_MIN);
  text_field("##path", pending_save.path);
  const bool asks = pending_save.asks_to_overwrite();
  if (!pending_save.problem().empty()) {
    paragraph(pending_save.problem(), kBadColor);
  } else {
    paragraph(asks ? "That file is already there. Replace it?" : "A file on this machine.",
              asks ? kWarningColor : kFaintColor);
  }
  if (const std::size_t count = pending_save.scenario().placed.count(); count != 0) {
    toggle(fmt::format("Include the {} placed by hand", count == 1 ? "agent" : fmt::format("{} agents", count)).c_str(),
           pending_save.includes_placed_agents);
  }
  // Enter never confirms replacing a file, since a held key repeats.
  const bool confirmed =
      button(asks ? "Replace###save" : "Save###save", "", 90, true) || (is_key_pressed(ImGuiKey_Enter) && !asks);
  ImGui::SameLine();
  if (button("Cancel", "", 90) || is_key_pressed(ImGuiKey_Escape)) {
    inspector.pending_save.reset();
  } else if (confirmed) {
    inspector.finish_save();
  }
}

void draw_lost_tuning(Inspector& inspector, const TunedScenario& lost, float width) {
  ImGui::PushTextWrapPos(width);
  text(fmt::format("The server no longer has the tuning of {}, which was not saved. The viewer has a copy.", lost.name),
       kWarningColor);
  ImGui::PopTextWrapPos();
  if (button("Save as TOML…", "", 0, true)) inspector.pending_save.emplace(lost);
  ImGui::SameLine();
  if (button("Discard", "")) inspector.tuning.unsaved().discard_lost();
}

}  // namespace

void draw_save_dialogs(Inspector& inspector, const Box& area) {
  if (const TunedScenario* lost = inspector.tuning.unsaved().lost(); lost != nullptr && !inspector.pending_save) {
    const float width = std::min(area.size().x - 4 * kMargin, 420.F);
    panel("lost tuning", area, {0.5F, 0.25F}, [&] { draw_lost_tuning(inspector, *lost, width); }, true);
  }
  dialog("save", inspector.pending_save.has_value(), [&] {
    if (inspector.pending_save) draw_save_form(inspector, *inspector.pending_save);
    return inspector.pending_save.has_value();
  });
}

}  // namespace drover
