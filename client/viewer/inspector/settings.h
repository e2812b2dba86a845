// Converts settings' values to and from the numbers, text and slider positions that widgets show.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "common/wire/world_info.h"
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

/// Nothing if the value is not a number.
std::optional<double> number_in(const Value& value);
/// Parses a number as a person would type it, with "unlimited" or "inf" for infinity.
std::optional<double> parse_number(std::string_view text);
/// To about three figures, with no exponent for everyday sizes.
std::string number_text(double number);
std::string value_text(const Value& value);

/// Null if there is none.
const v1::Setting* find_setting(const Settings& settings, std::string_view key);

/// An initial value for each key that a type of behaviour requires. Nothing if a required key has no choices in this
/// world.
std::optional<google::protobuf::Struct> starting_settings(const v1::BehaviorDescription& type);

/// The same for a type of transition in a kind, which leads to the kind's first state other than `state`, and
/// tests the kind's first value.
std::optional<google::protobuf::Struct> starting_settings(const v1::TransitionDescription& type, const KindInfo& kind,
                                                          const std::string& state);

/// The keys with which a command would add the behaviour or the transition again.
google::protobuf::Struct present_settings(const v1::BehaviorDescription& behavior);
google::protobuf::Struct present_settings(const v1::TransitionDescription& transition);

/// Maps a number to a position on its slider, from 0 to 1, and back. Declared ranges span up to twelve orders of
/// magnitude, so the scale is logarithmic from about the default value upward. The slider ends at a hundred times the
/// default, or further if the current value needs it.
class SliderScale {
 public:
  SliderScale(const v1::Setting& setting, double value);

  [[nodiscard]] float position_of(double value) const;
  /// Rounded, and within the declared range.
  [[nodiscard]] double value_at(float position) const;

 private:
  double min_;
  double top_;
  double knee_ = 0;  ///< The scale is nearly linear below this value; 0 if the whole scale is linear.
  bool whole_;
  bool ends_in_infinity_;  ///< Whether the slider's right end means infinity.
};

}  // namespace drover
