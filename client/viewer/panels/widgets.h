// The small pieces that every panel is made of. Text is never taken as a format, since much comes from the network.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "client/viewer/compat/imgui_versions.h"
#include "client/viewer/mesh.h"
#include "client/viewer/panels/fonts.h"
#include "client/viewer/panels/theme.h"
#include "common/wire/world_info.h"

namespace drover {

/// Between a panel and the window's edge, in pixels.
inline constexpr float kMargin = 10;

inline ImVec2 to_imgui(Vec2 v) { return {v.x, v.y}; }
inline Vec2 from_imgui(ImVec2 v) { return {v.x, v.y}; }
ImU32 to_color(std::uint32_t rgb, float opacity = 1);

/// A window that fits its content. `anchor` runs from (0, 0) at the top left of `area` to (1, 1) at its bottom right.
/// Clicks pass through it unless it is `interactive`. Returns its height.
float panel(const char* name, const Box& area, Vec2 anchor, const std::function<void()>& content,
            bool interactive = false);

void text(std::string_view line, std::uint32_t color = kTextColor);
void large_text(std::string_view line, std::uint32_t color = kTextColor);
void paragraph(std::string_view lines, std::uint32_t color = kFaintColor);
void heading(std::string_view title);
/// A name at the left and its value at the right, over a bar if there is a `share`. A `width` of 0 fills the row.
void reading(std::string_view name, std::string_view value, std::optional<float> share = {},
             std::uint32_t color = kAccentColor, float width = 0);
/// A declared value, as a reading. Draws nothing for a private value.
void value_reading(const ValueInfo& info, float value, float width = 0);
/// Gives the last item a tooltip.
void tooltip(std::string_view lines);

/// A picture as tall as a line of text, which `draw` makes round the centre that it is given.
void icon(float width, const std::function<void(Vec2, Mesh&)>& draw);
void kind_icon(const KindInfo& kind);

// The widgets below return whether the user has pressed or changed them.

bool button(const char* label, std::string_view help, float width = 0, bool lit = false);
bool selectable(const std::string& label, bool selected, bool stays_open = false);
/// Draws no label if `label` starts with "##".
bool toggle(const char* label, bool& on, std::uint32_t color = kAccentColor);
/// Draws no label. Returns whether Enter was pressed in the field; `content` changes with each key.
bool text_field(const char* id, std::string& content, const char* hint = "", ImGuiInputTextFlags flags = 0);
/// A row that expands and collapses, with `note` at its right. Returns whether the row is expanded.
bool fold(const std::string& title, const std::string& note, float width, bool lit = true);
/// A row of buttons that fills `width`, of which one is lit.
bool segments(std::span<const char* const> labels, int& chosen, float width, std::span<const char* const> help = {});
/// Like `segments`, drawn as tabs.
bool tabs(std::span<const char* const> labels, int& chosen);
/// A reading whose bar can be dragged. `position` is from 0 to 1.
bool slider(std::string_view name, std::string_view value, float& position, std::uint32_t color = kAccentColor,
            float width = 0);

/// A modal dialogue near the top of the window. `content` returns whether the dialogue stays open.
void dialog(const char* name, bool is_wanted, const std::function<bool()>& content);

/// A box that shows `name` and `value`, and opens a list that `content` fills.
void menu(std::string_view name, std::string_view value, const std::function<void()>& content, float width = 0);
/// Call this inside every popup, so that Esc closes the popup.
void close_on_escape();

}  // namespace drover
