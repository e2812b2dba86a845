#include "client/viewer/inspector/settings.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <numeric>

namespace drover {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
/// The position of the largest finite value, on a slider whose right end means infinity.
constexpr float kLastFinite = 0.94F;

double rounded(double number, int figures) { return parse_number(fmt::format("{:.{}g}", number, figures)).value_or(0); }

/// A value with which to start a required key. Nothing if the key has no choices in this world.
std::optional<Value> starting_value(const v1::Setting& setting) {
  constexpr double kStartingNumber = 5;
  if (setting.type() == v1::SETTING_TYPE_NUMBER)
    return number_value(std::clamp(kStartingNumber, setting.min(), setting.max()));
  if (setting.choices().empty()) return std::nullopt;
  const bool player = std::ranges::find(setting.choices(), "player") != setting.choices().end();
  Value choice = text_value(player ? "player" : setting.choices(0));
  if (setting.type() != v1::SETTING_TYPE_NAMES) return choice;
  Value list;
  *list.mutable_list_value()->add_values() = choice;
  return list;
}

/// `table` with a starting value for each required key that it lacks.
std::optional<google::protobuf::Struct> with_required_keys(google::protobuf::Struct table, const Settings& settings) {
  for (const v1::Setting& setting : settings) {
    if (!setting.required() || table.fields().contains(setting.key())) continue;
    const std::optional<Value> value = starting_value(setting);
    if (!value) return std::nullopt;
    (*table.mutable_fields())[setting.key()] = *value;
  }
  return table;
}

google::protobuf::Struct table_of(const char* type_key, const std::string& type, const Settings& settings = {}) {
  google::protobuf::Struct table;
  (*table.mutable_fields())[type_key] = text_value(type);
  for (const v1::Setting& setting : settings) (*table.mutable_fields())[setting.key()] = setting.value();
  return table;
}

}  // namespace

Value null_value() {
  Value value;
  value.set_null_value(google::protobuf::NULL_VALUE);
  return value;
}

Value flag_value(bool flag) {
  Value value;
  value.set_bool_value(flag);
  return value;
}

Value text_value(const std::string& text) {
  Value value;
  value.set_string_value(text);
  return value;
}

Value number_value(double number) {
  if (number == kInfinity) return text_value("inf");
  Value value;
  value.set_number_value(number);
  return value;
}

Value list_value(std::span<const float> numbers) {
  Value value;
  for (const double number : numbers)
    value.mutable_list_value()->add_values()->set_number_value(std::round(number * 1000) / 1000);
  return value;
}

std::optional<double> number_in(const Value& value) {
  if (value.kind_case() == Value::kNumberValue) return value.number_value();
  return value.string_value() == "inf" ? std::optional(kInfinity) : std::nullopt;
}

std::optional<double> parse_number(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t+"), text.size()));
  text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
  if (text == "unlimited") return kInfinity;
  double number = 0;
  const auto [end, error] = std::from_chars(std::to_address(text.begin()), std::to_address(text.end()), number);
  if (error != std::errc() || end != std::to_address(text.end()) || std::isnan(number)) return std::nullopt;
  return number;
}

std::string number_text(double number) {
  if (number == kInfinity) return "unlimited";
  if (std::abs(number) < 5e-5) return "0";
  return std::abs(number) >= 100 && std::abs(number) < 1e9 ? fmt::format("{:.0f}", number)
                                                           : fmt::format("{:.3g}", number);
}

std::string value_text(const Value& value) {
  switch (value.kind_case()) {
    case Value::kNumberValue: return number_text(value.number_value());
    case Value::kStringValue: return value.string_value();
    case Value::kBoolValue: return value.bool_value() ? "on" : "off";
    case Value::kListValue: {
      std::string text;
      for (const Value& item : value.list_value().values()) text += (text.empty() ? "" : ", ") + value_text(item);
      return text.empty() ? "default" : text;
    }
    default: return "default";
  }
}

const v1::Setting* find_setting(const Settings& settings, std::string_view key) {
  const auto found = std::ranges::find(settings, key, &v1::Setting::key);
  return found != settings.end() ? &*found : nullptr;
}

std::optional<google::protobuf::Struct> starting_settings(const v1::BehaviorDescription& type) {
  return with_required_keys(table_of("type", type.type()), type.settings());
}

std::optional<google::protobuf::Struct> starting_settings(const v1::TransitionDescription& type, const KindInfo& kind,
                                                          const std::string& state) {
  const auto next = std::ranges::find_if(kind.states, [&](const std::string& other) { return other != state; });
  if (next == kind.states.end()) return std::nullopt;
  google::protobuf::Struct table = table_of("when", type.when());
  (*table.mutable_fields())["to"] = text_value(*next);
  if (find_setting(type.settings(), "value") != nullptr && !kind.values.empty())
    (*table.mutable_fields())["value"] = text_value(kind.values.front().name);
  return with_required_keys(std::move(table), type.settings());
}

google::protobuf::Struct present_settings(const v1::BehaviorDescription& behavior) {
  return table_of("type", behavior.type(), behavior.settings());
}

google::protobuf::Struct present_settings(const v1::TransitionDescription& transition) {
  return table_of("when", transition.when(), transition.settings());
}

SliderScale::SliderScale(const v1::Setting& setting, double value)
    : min_(setting.min()),
      top_(setting.max()),
      whole_(setting.type() == v1::SETTING_TYPE_WHOLE_NUMBER),
      ends_in_infinity_(setting.max() == kInfinity) {
  if (top_ <= 1 || (setting.unit() == "degrees" && !ends_in_infinity_)) return;
  double usual = number_in(setting.default_value()).value_or(0);
  if (!(usual > 0) || usual == kInfinity) usual = std::max(10 * min_, ends_in_infinity_ ? 5. : 1.);
  double reach = 100 * usual;
  while (std::isfinite(value) && reach < std::abs(value)) reach *= 10;
  top_ = std::min(top_, reach);
  min_ = std::max(min_, -reach);
  if (min_ >= 0) knee_ = usual / 4;
}

float SliderScale::position_of(double value) const {
  if (value == kInfinity || !(top_ > min_)) return 1;
  const double above = std::clamp(value, min_, top_) - min_;
  const double share =
      knee_ > 0 ? std::log1p(above / knee_) / std::log1p((top_ - min_) / knee_) : above / (top_ - min_);
  return static_cast<float>(share) * (ends_in_infinity_ ? kLastFinite : 1);
}

double SliderScale::value_at(float position) const {
  if (ends_in_infinity_ && position > std::midpoint(kLastFinite, 1.F)) return kInfinity;
  const double share = std::clamp(position / (ends_in_infinity_ ? kLastFinite : 1), 0.F, 1.F);
  const double value =
      min_ + (knee_ > 0 ? knee_ * std::expm1(share * std::log1p((top_ - min_) / knee_)) : share * (top_ - min_));
  const bool by_ones = whole_ || (knee_ == 0 && top_ - min_ > 100);
  return std::max(min_, std::min(by_ones ? std::round(value) : rounded(value, 2), top_));
}

}  // namespace drover
