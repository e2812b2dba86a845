#include "client/viewer/panels/hud.h"

#include <fmt/format.h>

#include "client/viewer/panels/toolbar.h"
#include "client/viewer/panels/widgets.h"

namespace drover {
namespace {

using Epoch = ClientSession::Epoch;

constexpr float kGap = 6;
constexpr float kColumnWidth = 140;
constexpr float kLegendWidth = 230;

void draw_labels(const DrawList& draw_list, const Camera& camera) {
  constexpr Vec2 kPadding{4, 1};
  std::vector<Label> labels;
  std::vector<Vec2> sizes;
  for (const Label& label : draw_list.labels) {
    if (!camera.uncovered().contains(camera.to_pixel(label.at))) continue;
    std::string& words = labels.emplace_back(label).text;
    words.resize(std::min({words.size(), words.find('\n'), kMaxNameBytes}));
    need_glyphs(words);
    sizes.push_back(from_imgui(ImGui::CalcTextSize(words.c_str())) + kPadding * 2);
  }
  const std::vector<Box> boxes = lay_out(labels, sizes, camera);
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const Vec2 at = camera.to_pixel(labels[i].at);
    if (distance(boxes[i].clamp(at), at) > 10)
      list.AddLine(to_imgui(at), to_imgui(boxes[i].clamp(at)), to_color(labels[i].color, 0.35F));
  }
  for (std::size_t i = 0; i < labels.size(); ++i) {
    list.AddRectFilled(to_imgui(boxes[i].min), to_imgui(boxes[i].max), to_color(0x0b0e13, 0.8F), 3);
    list.AddText(to_imgui(boxes[i].min + kPadding), to_color(labels[i].color), labels[i].text.c_str());
  }
}

void add_symbol(const LegendEntry& entry, Vec2 center, Mesh& mesh) {
  const Vec2 half{11, 0};
  const Rgba color = Rgba::of(entry.color);
  switch (entry.symbol) {
    case LegendEntry::Symbol::kNone: return;
    case LegendEntry::Symbol::kArrow: return mesh.arrow(center - half, center + half, 2, color);
    case LegendEntry::Symbol::kBoldArrow: return mesh.arrow(center - half, center + half, 3.2F, color);
    case LegendEntry::Symbol::kDashedArrow: return mesh.dashed_arrow(center - half, center + half, 1.4F, color);
    case LegendEntry::Symbol::kLine: return mesh.line(center - half, center + half, 2, color);
    case LegendEntry::Symbol::kRing: return mesh.ring(center, 5.5F, 1.5F, color, 20);
    case LegendEntry::Symbol::kDiamond: return mesh.disc(center, 6, color, 4);
    case LegendEntry::Symbol::kArea: return mesh.band(center - half, 0, 22, -0.3F, 0.3F, Rgba::of(entry.color, 0.5F));
  }
}

void draw_legend(std::span<const LegendEntry> legend) {
  constexpr std::size_t kMaxRows = 28;
  for (const LegendEntry& entry : legend.first(std::min(legend.size(), kMaxRows))) {
    icon(24, [&](Vec2 center, Mesh& mesh) { add_symbol(entry, center, mesh); });
    text(entry.text, entry.symbol == LegendEntry::Symbol::kNone ? kFaintColor : kTextColor);
  }
}

void draw_kinds(const WorldInfo& world, std::span<const AgentView> agents) {
  constexpr std::size_t kMaxRows = 16;
  std::vector<std::size_t> counts(world.kinds.size());
  for (const AgentView& agent : agents) ++counts[agent.kind];
  for (std::size_t id = 0; id < std::min(world.kinds.size(), kMaxRows); ++id) {
    kind_icon(world.kinds[id]);
    reading(world.kinds[id].name, std::to_string(counts[id]), {}, 0, kColumnWidth - 21);
  }
}

void draw_values(std::span<const ValueInfo> declared, std::span<const float> values, float width) {
  for (std::size_t i = 0; i < std::min(declared.size(), values.size()); ++i)
    value_reading(declared[i], values[i], width);
}

void draw_world_values(const Epoch& epoch) {
  const std::span<const float> values = epoch.world_details.world_values();
  for (std::size_t i = 0; i < std::min(epoch.world.values.size(), values.size()); ++i) {
    if (std::isnan(values[i])) continue;
    if (i % 6 != 0) ImGui::SameLine(0, 22);
    ImGui::BeginGroup();
    text(epoch.world.values[i].name, kFaintColor);
    large_text(number_text(values[i]));
    ImGui::EndGroup();
  }
}

/// The values of the other players in view, which make a scoreboard in most games.
void draw_other_players(const Epoch& epoch, const Presenter& presenter, Box area) {
  constexpr std::size_t kMaxPlayers = 4;
  std::vector<std::uint32_t> ids;
  for (const AgentView& agent : presenter.agents()) {
    if (agent.kind == 0 && agent.id != epoch.player_id && presenter.world_details().details_of(agent.id) != nullptr)
      ids.push_back(agent.id);
  }
  if (ids.empty() || epoch.world.player().values.empty()) return;
  std::ranges::sort(ids);
  ids.resize(std::min(ids.size(), kMaxPlayers));
  panel("players", area, {1, 0}, [&] {
    for (const std::uint32_t id : ids) {
      const auto name = epoch.world_details.names().find(id);
      const bool named = name != epoch.world_details.names().end() && !name->second.empty();
      if (id != ids.front()) ImGui::Separator();
      reading(named ? name->second : fmt::format("player {}", id), "", {}, 0, kColumnWidth);
      draw_values(epoch.world.player().values, presenter.world_details().details_of(id)->values, kColumnWidth);
    }
  });
}

std::string keys_of_action(const WorldInfo& world, std::size_t index) {
  const ButtonActions buttons(world);
  std::string key = world.actions[index].key;
  if (key.empty() && index < kActionKeys) key = index == 0 ? "Space" : std::to_string(index + 1);
  if (buttons.left != index && buttons.right != index) return key;
  return (buttons.left == index ? "Left button" : "Right button") + (key.empty() ? "" : " or " + key);
}

void draw_own_player(const Epoch& epoch) {
  constexpr float kWidth = 240;
  if (const WorldDetails::Details* details = epoch.world_details.details_of(epoch.player_id))
    draw_values(epoch.world.player().values, details->values, kWidth);
  if (ButtonActions(epoch.world).selects) reading("Left button or drag", "select", {}, 0, kWidth);
  for (std::size_t i = 0; i < epoch.world.actions.size(); ++i) {
    const std::string keys = keys_of_action(epoch.world, i);
    if (!keys.empty()) reading(keys, epoch.world.actions[i].name, {}, 0, kWidth);
  }
}

/// Draws one panel for each notice, from the top of `area` down or from its bottom up.
void draw_notices(const char* name, const Notices& notices, Box area, bool from_top) {
  constexpr std::array kColors{kTextColor, kGoodColor, kBadColor};
  int row = 0;
  for (const Notices::Notice& notice : notices.all()) {
    ImGui::PushStyleVar(ImGuiStyleVar_Alpha, std::clamp(2 * notice.seconds_left, 0.01F, 1.F));
    const float height = panel(fmt::format("{}{}", name, row++).c_str(), area, {0.5F, from_top ? 0.F : 1.F}, [&] {
      ImGui::PushTextWrapPos(std::min(area.size().x - kMargin, 560.F));
      const auto write = from_top ? large_text : text;
      write(notice.text, kColors.at(static_cast<std::size_t>(notice.tone)));
      ImGui::PopTextWrapPos();
    });
    ImGui::PopStyleVar();
    if (from_top) {
      area.min.y += height + kGap;
    } else {
      area.max.y -= height + kGap;
    }
  }
}

void draw_help(bool admin) {
  const auto rows = [](std::initializer_list<std::pair<const char*, const char*>> keys) {
    for (const auto& [key, effect] : keys) reading(key, effect, {}, 0, 380);
  };
  large_text("Keys");
  rows({{"W A S D or the arrows", "Move"},
        {"Left button", "Run there, select, or do the first action"},
        {"Right button; Space, 1 to 9", "The second action; any action"},
        {"Wheel, + and -", "Zoom"},
        {"Home", "Frame the whole level, and go back"},
        {"N", "Network graphs"},
        {"H", "Hide the panels"},
        {"Esc", "Back out, and then leave"}});
  heading(admin ? "Inspector" : "Inspector: needs --admin-token-file or DROVER_ADMIN_TOKEN");
  rows({{"I", "Open or close it"},
        {"Click; Tab and Shift+Tab", "Select an agent; the next, the last"},
        {"C and V", "Follow it; see from its vantage"},
        {"Drag with the right button", "Move the camera"},
        {"P, O and Shift+O", "Pause; step; step back in a replay"},
        {", and .", "Slower; faster"},
        {"T, G and F", "Trails; vector fields; flow field"},
        {"Delete", "Remove the agent"},
        {"Ctrl+Z and Ctrl+Y", "Undo; redo"},
        {"Ctrl+S and Ctrl+R", "Save the scenario; restart it"}});
}

std::string status_line(const ClientSession& session, const NetworkGraph& network, Inspector& inspector) {
  const Epoch& epoch = *session.epoch();
  std::string line = network.summary(session);
  if (epoch.player_id != 0 && epoch.world.actions.empty())
    line += fmt::format("  ·  caught {}", session.counters().catches);
  if (!has_toolbar(inspector) && inspector.pace.paused()) line += "  ·  paused";
  if (!inspector.open) line += epoch.admin ? "  ·  I: inspector" : "  ·  I: inspector (needs the admin token)";
  return line + "  ·  F1: keys";
}

}  // namespace

void draw_hud(const ClientSession& session, Presenter& presenter, const NetworkGraph& network) {
  const Epoch& epoch = *session.epoch();
  const Box whole = presenter.camera().uncovered().grown(-kMargin);
  Box area = whole;
  float legend_width = 0;
  draw_labels(presenter.draw_list(), presenter.camera());
  if (presenter.hud().panels) {
    area.min.y +=
        has_toolbar(presenter.inspector()) ? toolbar_height(presenter.inspector(), presenter.camera()) + kGap : 0;
    Box right = whole.size().x > kToolbarWidth + kColumnWidth + 3 * kMargin ? whole : area;
    right.min.y += kGap + panel("kinds", right, {1, 0}, [&] { draw_kinds(epoch.world, presenter.agents()); });
    draw_other_players(epoch, presenter, right);
    area.max.y -= kGap + panel("status", whole, {0, 1}, [&] {
                    ImGui::PushTextWrapPos(whole.size().x - kMargin);
                    text(status_line(session, network, presenter.inspector()), kFaintColor);
                    ImGui::PopTextWrapPos();
                  });
    // In a narrow window the legend would hide the agent that it explains.
    if (!presenter.draw_list().legend.empty() && whole.size().x > 2.5F * kLegendWidth) {
      panel("legend", area, {0, 1}, [&] { draw_legend(presenter.draw_list().legend); });
      legend_width = kLegendWidth;
    }
    right = area;
    if (epoch.player_id != 0 && !presenter.wants_camera_session() &&
        (!epoch.world.actions.empty() || !epoch.world.player().values.empty()))
      right.max.y -= kGap + panel("own", right, {1, 1}, [&] { draw_own_player(epoch); });
    if (presenter.hud().network) panel("network", right, {1, 1}, [&] { network.draw(session); });
    if (!epoch.world_details.world_values().empty())
      area.min.y += kGap + panel("world", area, {0.5F, 0}, [&] { draw_world_values(epoch); });
  }
  draw_notices("message", presenter.messages(), area, true);
  draw_notices("notice", presenter.notices(), {area.min + Vec2{legend_width, 0}, area.max}, false);
  if (!presenter.hud().help) return;
  ImGui::SetNextWindowBgAlpha(1);
  panel("help", whole, {0.5F, 0.5F}, [&] { draw_help(epoch.admin); });
}

void draw_viewer_notices(const Notices& notices) {
  draw_notices("notice", notices, Box{{}, from_imgui(ImGui::GetIO().DisplaySize)}.grown(-kMargin), false);
}

void draw_problem(const std::string& problem) {
  const Box whole{{}, from_imgui(ImGui::GetIO().DisplaySize)};
  panel("problem", whole, {0.5F, 0.5F}, [&] {
    ImGui::PushTextWrapPos(0.8F * whole.size().x);
    text(problem);
    ImGui::PopTextWrapPos();
  });
}

}  // namespace drover
