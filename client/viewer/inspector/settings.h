// From a setting's declaration to what its widget needs.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "drover/v1/reply.pb.h"

namespace drover {

using Value = google::protobuf::Value;
using Settings = google::protobuf::RepeatedPtrField<v1::Setting>;

Value null_value();
Value flag_value(bool flag);
Value text_value(const std::string& text);
/// Infinity becomes "inf".
Value number_value(double number);
/// To the nearest thousandth, so that a saved scenario stays readable.
Value list_value(std::span<const float> numbers);

/// Nothing if it is not a number.
std::optional<double> number_in(const Value& value);
/// As a person would type it, with "unlimited" or "inf" for infinity.
std::optional<double> parse_number(std::string_view text);
/// To about three figures, with no exponent for everyday sizes.
std::string number_text(double number);
std::string value_text(const Value& value);

/// Null if there is none.
const v1::Setting* find_setting(const Settings& settings, std::string_view key);

/// A first value for each key that a type of behaviour requires. Nothing if the world has none to offer.
std::optional<google::protobuf::Struct> starting_settings(const v1::BehaviorDescription& type);

/// Between a number and a position on its slider, from 0 to 1. Declared ranges span up to twelve orders of magnitude,
/// so the scale is logarithmic above the default's order, and stops at a hundred times that unless the value is past
/// it.
class SliderScale {
 public:
  SliderScale(const v1::Setting& setting, double value);

  [[nodiscard]] float position_of(double value) const;
  /// Rounded, and within the declared range.
  [[nodiscard]] double value_at(float position) const;

 private:
  double min_;
  double top_;
  double knee_ = 0;  ///< Below this it is nearly linear; 0 if it is linear all along.
  bool whole_;
  bool endless_;  ///< Whether its last stretch means infinity.
};

}  // namespace drover
