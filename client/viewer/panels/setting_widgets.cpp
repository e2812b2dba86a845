#include "client/viewer/panels/setting_widgets.h"

#include <fmt/format.h>

#include <charconv>

#include "client/viewer/panels/widgets.h"

namespace drover {
namespace {

using Edit = std::optional<Value>;

/// Strips the Markdown from the server's help text.
std::string plain(std::string help) {
  for (std::size_t link = help.find("]("); link != std::string::npos; link = help.find("](", link))
    help.erase(link, std::min(help.find(')', link), help.size() - 1) + 1 - link);
  std::erase_if(help, [](char letter) { return letter == '`' || letter == '['; });
  return help;
}

std::string with_unit(const v1::Setting& setting, const Value& value) {
  const std::optional<double> number = number_in(value);
  if (!number) return value_text(value);
  if (setting.unit().empty() || std::isinf(*number)) return number_text(*number);
  return number_text(*number) + (setting.unit() == "degrees" ? "°" : " " + setting.unit());
}

/// Writes the key, and leaves the cursor where the next widget should start.
void lead_with_key(const v1::Setting& setting) {
  const float start = ImGui::GetCursorPosX();
  ImGui::SetCursorPosX(start + 8);
  ImGui::AlignTextToFramePadding();
  text(setting.key());
  tooltip(plain(setting.help()));
  ImGui::SameLine();
  ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), start + 90));
  ImGui::SetNextItemWidth(-FLT_MIN);
}

/// Draws a text field, and returns its text in the frame in which Enter is pressed.
std::optional<std::string> typed_text(const std::string& start) {
  std::array<char, 256> buffer{};
  start.copy(buffer.data(), buffer.size() - 1);
  const bool entered = ImGui::InputText("##text", buffer.data(), buffer.size(),
                                        ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  return entered ? std::optional<std::string>(buffer.data()) : std::nullopt;
}

Edit edit_exactly(const v1::Setting& setting) {
  if (!ImGui::BeginPopupContextItem("exactly")) return std::nullopt;
  Edit edit;
  text(fmt::format("{}, from {} to {}", setting.key(), number_text(setting.min()),
                   with_unit(setting, number_value(setting.max()))),
       kFaintColor);
  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(120);
  const std::optional<double> now = number_in(setting.value());
  if (const std::optional<std::string> typed = typed_text(now ? fmt::format("{:.7g}", *now) : "")) {
    // Text that is not a number is sent unchanged, so that the server refuses it with its own message.
    const std::optional<double> number = parse_number(*typed);
    edit = number ? number_value(*number) : text_value(*typed);
  }
  ImGui::SameLine();
  if (button("Default", with_unit(setting, setting.default_value()))) edit = null_value();
  if (edit) ImGui::CloseCurrentPopup();
  close_on_escape();
  ImGui::EndPopup();
  return edit;
}

Edit edit_number(const v1::Setting& setting, std::uint32_t color, float width) {
  const double value = number_in(setting.value()).value_or(setting.min());
  // The scale depends on the value, and must hold still during a drag.
  float& anchor = *ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID("anchor"));
  if (!ImGui::IsAnyItemActive()) anchor = static_cast<float>(value);
  const SliderScale scale(setting, anchor);
  float position = scale.position_of(value);
  const bool moved = slider(setting.key(), with_unit(setting, setting.value()), position, color, width);
  tooltip(plain(setting.help()) + ".\nRight-click to type a value or restore the default.");
  if (Edit edit = edit_exactly(setting)) return edit;
  const double wanted = scale.value_at(position);
  return moved && wanted != number_in(setting.value()) ? Edit(number_value(wanted)) : std::nullopt;
}

Edit edit_flag(const v1::Setting& setting, std::uint32_t color) {
  bool on = setting.value().bool_value();
  const bool changed = toggle(setting.key().c_str(), on, color);
  tooltip(plain(setting.help()));
  return changed ? Edit(flag_value(on)) : std::nullopt;
}

Edit edit_numbers(const v1::Setting& setting, std::size_t count) {
  std::array<float, 4> numbers{};
  const auto& given = setting.value().list_value().values();
  for (int i = 0; i < std::min<int>(given.size(), numbers.size()); ++i)
    numbers.at(i) = static_cast<float>(given[i].number_value());
  const bool changed = ImGui::DragScalarN("##numbers", ImGuiDataType_Float, numbers.data(), static_cast<int>(count),
                                          0.1F, nullptr, nullptr, given.empty() ? "–" : "%.1f");
  return changed ? Edit(list_value(std::span(numbers).first(count))) : std::nullopt;
}

Edit edit_choice(const v1::Setting& setting) {
  const auto& items = setting.value().list_value().values();
  const bool is_point = !items.empty() && !items[0].has_string_value();
  Edit edit;
  menu(setting.key(), is_point ? "a point" : value_text(setting.value()), [&] {
    if (!setting.required() && setting.default_value().string_value().empty() && selectable("(default)", false))
      edit = null_value();
    for (const std::string& choice : setting.choices()) {
      if (selectable(choice, choice == setting.value().string_value())) edit = text_value(choice);
    }
    if (setting.type() == v1::SETTING_TYPE_TARGET && selectable("a point", is_point) && !is_point)
      edit = list_value(std::array{10.F, 10.F});
  });
  tooltip(plain(setting.help()));
  if (!is_point || edit) return edit;
  ImGui::SetNextItemWidth(-FLT_MIN);
  return edit_numbers(setting, 2);
}

/// The list with `name` put in or taken out.
Value toggled(const Value& names, const std::string& name) {
  Value list;
  for (const Value& other : names.list_value().values()) {
    if (other.string_value() != name) *list.mutable_list_value()->add_values() = other;
  }
  if (list.list_value().values_size() == names.list_value().values_size())
    *list.mutable_list_value()->add_values() = text_value(name);
  return list.has_list_value() ? list : null_value();
}

Edit edit_names(const v1::Setting& setting) {
  const auto& names = setting.value().list_value().values();
  Edit edit;
  menu(setting.key(), value_text(setting.value()), [&] {
    for (const std::string& choice : setting.choices()) {
      const bool listed = std::ranges::any_of(names, [&](const Value& name) { return name.string_value() == choice; });
      if (selectable(choice, listed, true)) edit = toggled(setting.value(), choice);
    }
  });
  tooltip(plain(setting.help()));
  return edit;
}

Edit edit_color(const v1::Setting& setting, std::uint32_t unset) {
  const std::string& digits = setting.value().string_value();
  std::uint32_t rgb = unset;
  if (digits.size() == 7) std::from_chars(&digits[1], std::to_address(digits.end()), rgb, 16);
  const ImVec4 given = ImColor(to_color(rgb));
  std::array parts{given.x, given.y, given.z};
  if (!ImGui::ColorEdit3("##color", parts.data(), ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoOptions))
    return std::nullopt;
  const auto byte = [&](std::size_t i) { return std::lround(std::clamp(parts.at(i), 0.F, 1.F) * 255); };
  return text_value(fmt::format("#{:02x}{:02x}{:02x}", byte(0), byte(1), byte(2)));
}

Edit edit_by_type(const v1::Setting& setting, std::uint32_t color, float width) {
  switch (setting.type()) {
    case v1::SETTING_TYPE_FLAG: return edit_flag(setting, color);
    case v1::SETTING_TYPE_NUMBER:
    case v1::SETTING_TYPE_WHOLE_NUMBER: return edit_number(setting, color, width);
    case v1::SETTING_TYPE_CHOICE:
    case v1::SETTING_TYPE_TARGET: return edit_choice(setting);
    case v1::SETTING_TYPE_NAMES: return edit_names(setting);
    case v1::SETTING_TYPE_COLOR: lead_with_key(setting); return edit_color(setting, color);
    case v1::SETTING_TYPE_POINT: lead_with_key(setting); return edit_numbers(setting, 2);
    case v1::SETTING_TYPE_AREA: lead_with_key(setting); return edit_numbers(setting, 4);
    case v1::SETTING_TYPE_TEXT: {
      lead_with_key(setting);
      const std::optional<std::string> typed = typed_text(setting.value().string_value());
      return typed ? Edit(text_value(*typed)) : std::nullopt;
    }
    default: reading(setting.key(), value_text(setting.value())); return std::nullopt;
  }
}

}  // namespace

std::optional<Value> edit_setting(const v1::Setting& setting, std::uint32_t color, float width) {
  ImGui::PushID(setting.key().c_str());
  Edit edit = edit_by_type(setting, color, width);
  ImGui::PopID();
  return edit;
}

}  // namespace drover
