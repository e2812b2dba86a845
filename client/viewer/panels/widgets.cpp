#include "client/viewer/panels/widgets.h"

#include <fmt/format.h>

#include "client/viewer/scene.h"

namespace drover {
namespace {

float or_all(float width) { return width > 0 ? width : std::max(ImGui::GetContentRegionAvail().x, 1.F); }
Box last_item() { return {from_imgui(ImGui::GetItemRectMin()), from_imgui(ImGui::GetItemRectMax())}; }
std::uint32_t field_color() { return ImGui::IsItemHovered() || ImGui::IsItemActive() ? kHoverColor : kFieldColor; }

float width_of(std::string_view line) {
  return ImGui::CalcTextSize(std::to_address(line.begin()), std::to_address(line.end())).x;
}

void fill(const Box& box, ImU32 color) {
  ImGui::GetWindowDrawList()->AddRectFilled(to_imgui(box.min), to_imgui(box.max), color,
                                            ImGui::GetStyle().FrameRounding);
}

void fill_share(const Box& box, float share, std::uint32_t color) {
  if (share > 0) fill({box.min, {box.min.x + std::max(box.size().x * share, 3.F), box.max.y}}, to_color(color, 0.5F));
}

/// Writes the name at the left and the value at the right. If both do not fit, the value is clipped.
void write_across(const Box& box, std::string_view name, std::string_view value, std::uint32_t name_color) {
  need_glyphs(name);
  need_glyphs(value);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float y = std::floor(box.center().y - ImGui::GetFontSize() / 2);
  const auto write = [&](std::string_view line, float x, std::uint32_t color) {
    list.AddText({x, y}, to_color(color), std::to_address(line.begin()), std::to_address(line.end()));
  };
  list.PushClipRect(to_imgui(box.min), to_imgui(box.max), true);
  write(name, box.min.x, name_color);
  write(value, std::max(box.max.x - width_of(value), box.min.x + width_of(name) + 8), kTextColor);
  list.PopClipRect();
}

Box inset(const Box& box, float left, float right) { return {box.min + Vec2{left, 0}, box.max - Vec2{right, 0}}; }

}  // namespace

ImU32 to_color(std::uint32_t rgb, float opacity) {
  const Rgba color = Rgba::of(rgb, opacity * ImGui::GetStyle().Alpha);
  return ImColor(color.r, color.g, color.b, color.a);
}

float panel(const char* name, const Box& area, Vec2 anchor, const std::function<void()>& content, bool interactive) {
  const Vec2 corner = area.min + Vec2{anchor.x * area.size().x, anchor.y * area.size().y};
  ImGui::SetNextWindowPos(to_imgui(corner), ImGuiCond_Always, to_imgui(anchor));
  ImGui::Begin(name, nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoFocusOnAppearing | (interactive ? 0 : ImGuiWindowFlags_NoInputs));
  content();
  const float height = ImGui::GetWindowHeight();
  ImGui::End();
  return height;
}

void text(std::string_view line, std::uint32_t color) {
  need_glyphs(line);
  ImGui::PushStyleColor(ImGuiCol_Text, to_color(color));
  ImGui::TextUnformatted(std::to_address(line.begin()), std::to_address(line.end()));
  ImGui::PopStyleColor();
}

void large_text(std::string_view line, std::uint32_t color) {
  push_font(large_font());
  text(line, color);
  ImGui::PopFont();
}

void paragraph(std::string_view lines, std::uint32_t color) {
  ImGui::PushTextWrapPos(0);
  text(lines, color);
  ImGui::PopTextWrapPos();
}

void heading(std::string_view title) {
  ImGui::Dummy({0, 3});
  text(title, kFaintColor);
  const Box words = last_item();
  const float y = std::floor(words.center().y) + 1;
  ImGui::GetWindowDrawList()->AddLine({words.max.x + 8, y}, {words.min.x + or_all(0), y},
                                      ImGui::GetColorU32(ImGuiCol_Separator));
}

void reading(std::string_view name, std::string_view value, std::optional<float> share, std::uint32_t color,
             float width) {
  ImGui::Dummy({or_all(width), share ? ImGui::GetFrameHeight() : ImGui::GetTextLineHeight()});
  if (!share) return write_across(last_item(), name, value, kFaintColor);
  fill(last_item(), to_color(kFieldColor));
  fill_share(last_item(), *share, color);
  write_across(inset(last_item(), 8, 8), name, value, kTextColor);
}

void value_reading(const ValueInfo& info, float value, float width) {
  if (std::isnan(value)) return;  // it is private
  const std::optional<float> share = share_of(info, value);
  const std::string number = std::abs(value) < 10 ? fmt::format("{:.3g}", value) : fmt::format("{:.0f}", value);
  reading(info.name, number, share, color_of_bar(share.value_or(0)), width);
}

void tooltip(std::string_view lines) {
  if (lines.empty() || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsAnyItemActive()) return;
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(300);
  text(lines);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

void icon(float width, const std::function<void(Vec2, Mesh&)>& draw) {
  ImGui::Dummy({width, ImGui::GetTextLineHeight()});
  Mesh mesh;
  draw(last_item().center(), mesh);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.PrimReserve(static_cast<int>(mesh.vertices().size()), static_cast<int>(mesh.vertices().size()));
  for (const Mesh::Vertex& vertex : mesh.vertices()) {
    list.PrimVtx(to_imgui(vertex.position), ImGui::GetFontTexUvWhitePixel(),
                 ImColor(vertex.color.r, vertex.color.g, vertex.color.b, vertex.color.a));
  }
  ImGui::SameLine();
}

void kind_icon(const KindInfo& kind) {
  const float size = ImGui::GetFontSize() * 0.33F;
  icon(3 * size, [&](Vec2 center, Mesh& mesh) {
    mesh.stamp(corners_of(kind.figure, size), center, {size, 0}, Rgba::of(kind.color));
  });
}

bool button(const char* label, std::string_view help, float width, bool lit) {
  ImGui::PushStyleColor(ImGuiCol_Button, to_color(lit ? kAccentColor : kFieldColor));
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered, to_color(lit ? 0x4d8ce8 : kHoverColor));
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {width > 0 ? 0.F : 10.F, ImGui::GetStyle().FramePadding.y});
  const bool pressed = ImGui::Button(label, {width, 0});
  ImGui::PopStyleVar();
  ImGui::PopStyleColor(2);
  tooltip(help);
  return pressed;
}

bool selectable(const std::string& label, bool selected, bool stays_open) {
  need_glyphs(label);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::PushID(label.c_str());
  const bool pressed = ImGui::Selectable("", selected, stays_open ? ImGuiSelectableFlags_DontClosePopups : 0);
  ImGui::PopID();
  ImGui::GetWindowDrawList()->AddText(corner, to_color(kTextColor), label.c_str());
  return pressed;
}

bool toggle(const char* label, bool& on, std::uint32_t color) {
  constexpr Vec2 kTrack{28, 15};
  const bool bare = std::string_view(label).starts_with("##");
  const bool pressed = ImGui::InvisibleButton(label, {bare ? kTrack.x : or_all(0), ImGui::GetFrameHeight()});
  if (pressed) on = !on;
  const Box box = last_item();
  const Vec2 corner{box.min.x, box.center().y - kTrack.y / 2};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(to_imgui(corner), to_imgui(corner + kTrack), to_color(on ? color : 0x384256), kTrack.y);
  list.AddCircleFilled({corner.x + (on ? kTrack.x - kTrack.y / 2 : kTrack.y / 2), box.center().y}, 5.5F,
                       to_color(on ? 0xffffff : kFaintColor));
  if (!bare) write_across(inset(box, kTrack.x + 8, 0), label, "", kTextColor);
  return pressed;
}

bool text_field(const char* id, std::string& content, const char* hint, ImGuiInputTextFlags flags) {
  std::array<char, 4096> buffer{};
  content.copy(buffer.data(), buffer.size() - 1);
  if (ImGui::InputTextWithHint(id, hint, buffer.data(), buffer.size(), flags)) content = buffer.data();
  need_glyphs(content);
  return ImGui::IsItemDeactivated() && is_key_pressed(ImGuiKey_Enter);
}

bool fold(const std::string& title, const std::string& note, float width, bool lit) {
  need_glyphs(title);
  bool open = ImGui::GetStateStorage()->GetBool(ImGui::GetID("fold"));
  const Vec2 corner = from_imgui(ImGui::GetCursorScreenPos());
  if (ImGui::InvisibleButton("fold", {std::max(width, 1.F), ImGui::GetFrameHeight()})) {
    open = !open;
    ImGui::GetStateStorage()->SetBool(ImGui::GetID("fold"), open);
  }
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const Vec2 center = corner + Vec2{4, ImGui::GetFrameHeight() / 2};
  const Vec2 arm = open ? Vec2{0, 3} : Vec2{3, 0};
  list.AddTriangleFilled(to_imgui(center + arm), to_imgui(center - arm * 0.7F + right_of(arm) * 1.3F),
                         to_imgui(center - arm * 0.7F - right_of(arm) * 1.3F),
                         to_color(ImGui::IsItemHovered() ? kTextColor : kFaintColor));
  const Vec2 end = corner + Vec2{width - ImGui::CalcTextSize(note.c_str()).x, ImGui::GetStyle().FramePadding.y};
  list.AddText(to_imgui(end), to_color(kFaintColor), note.c_str());
  list.PushClipRect(to_imgui(corner), {end.x - 3, corner.y + ImGui::GetFrameHeight()}, true);
  list.AddText({corner.x + 13, end.y}, to_color(lit ? kTextColor : kFaintColor), title.c_str());
  list.PopClipRect();
  return open;
}

bool segments(std::span<const char* const> labels, int& chosen, float width, std::span<const char* const> help) {
  constexpr float kGap = 2;
  const float each = std::floor((or_all(width) + kGap) / static_cast<float>(labels.size()) - kGap);
  bool changed = false;
  for (int i = 0; i < std::ssize(labels); ++i) {
    if (i > 0) ImGui::SameLine(0, kGap);
    if (!button(labels[i], help.empty() ? "" : help[i], each, i == chosen)) continue;
    chosen = i;
    changed = true;
  }
  return changed;
}

bool tabs(std::span<const char* const> labels, int& chosen) {
  const float each = std::floor(or_all(0) / static_cast<float>(labels.size()));
  const int before = chosen;
  for (int i = 0; i < std::ssize(labels); ++i) {
    if (i > 0) ImGui::SameLine(0, 0);
    if (ImGui::InvisibleButton(labels[i], {std::max(each, 1.F), ImGui::GetFrameHeight() + 6})) chosen = i;
    const Box box = last_item();
    const bool lit = i == before;
    write_across(inset(box, std::floor((each - width_of(labels[i])) / 2), 0), labels[i], "",
                 lit || ImGui::IsItemHovered() ? kTextColor : kFaintColor);
    ImGui::GetWindowDrawList()->AddRectFilled({box.min.x, box.max.y - (lit ? 3.F : 1.F)}, to_imgui(box.max),
                                              to_color(lit ? kAccentColor : kHoverColor));
  }
  return chosen != before;
}

bool slider(std::string_view name, std::string_view value, float& position, std::uint32_t color, float width) {
  ImGui::InvisibleButton("slider", {or_all(width), ImGui::GetFrameHeight()});
  const Box box = last_item();
  const ImGuiIO& io = ImGui::GetIO();
  const bool moved = ImGui::IsItemActivated() || (ImGui::IsItemActive() && io.MouseDelta.x != 0);
  if (ImGui::IsItemActive()) position = std::clamp((io.MousePos.x - box.min.x) / box.size().x, 0.F, 1.F);
  fill(box, to_color(field_color()));
  fill_share(box, position, color);
  write_across(inset(box, 8, 8), name, value, kTextColor);
  return moved;
}

void dialog(const char* name, bool is_wanted, const std::function<bool()>& content) {
  if (is_wanted && !ImGui::IsPopupOpen(name)) ImGui::OpenPopup(name);
  if (!ImGui::IsPopupOpen(name)) return;
  const Vec2 window = from_imgui(ImGui::GetIO().DisplaySize);
  ImGui::SetNextWindowPos({window.x / 2, window.y / 3}, ImGuiCond_Always, {0.5F, 0});
  ImGui::SetNextWindowSize({std::min(480.F, window.x - 2 * kMargin), 0});
  if (!ImGui::BeginPopupModal(name, nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove)) return;
  const bool stays_open = is_wanted && content();
  if (!stays_open) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

void menu(std::string_view name, std::string_view value, const std::function<void()>& content, float width) {
  if (ImGui::InvisibleButton("menu", {or_all(width), ImGui::GetFrameHeight()})) ImGui::OpenPopup("list");
  const Box box = last_item();
  fill(box, to_color(field_color()));
  write_across(inset(box, 8, 22), name, value, kTextColor);
  const Vec2 tip{box.max.x - 11, box.center().y + 3};
  ImGui::GetWindowDrawList()->AddTriangleFilled(to_imgui(tip + Vec2{-4, -5}), to_imgui(tip + Vec2{4, -5}),
                                                to_imgui(tip), to_color(kFaintColor));
  if (!ImGui::IsPopupOpen("list")) return;
  const float below = ImGui::GetIO().DisplaySize.y - box.max.y;
  const bool upward = below < 220 && box.min.y > below;
  ImGui::SetNextWindowPos({box.min.x, upward ? box.min.y - 2 : box.max.y + 2}, ImGuiCond_Always,
                          {0, upward ? 1.F : 0.F});
  ImGui::SetNextWindowSizeConstraints({box.size().x, 0}, {box.size().x, (upward ? box.min.y : below) - kMargin});
  if (!ImGui::BeginPopup("list")) return;
  content();
  close_on_escape();
  ImGui::EndPopup();
}

void close_on_escape() {
  if (is_key_pressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
}

}  // namespace drover
