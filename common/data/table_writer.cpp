#include "common/data/table_writer.h"

#include <charconv>
#include <cmath>

#include "common/data/error.h"

namespace drover {
namespace {

/// The number that a person would have typed: 0.1, and not 0.10000000149.
Data number(float value) {
  const std::string digits = to_text(value);
  double typed = value;
  std::from_chars(digits.data(), digits.data() + digits.size(), typed);
  return {to_float(typed) == value ? typed : value};
}

struct ValueWriter {
  Data operator()(const Data* value) const { return *value; }
  Data operator()(const bool* value) const { return {*value}; }
  Data operator()(const std::int64_t* value) const { return {*value}; }
  Data operator()(const std::uint32_t* value) const { return {std::int64_t{*value}}; }
  Data operator()(const float* value) const { return number(*value); }
  Data operator()(const std::string* value) const { return value->empty() ? Data{} : Data{*value}; }
  Data operator()(const Reference* value) const { return (*this)(&value->name); }
  Data operator()(const Choice& choice) const { return {std::string(choice.names[choice.chosen])}; }
  Data operator()(const Vec2* value) const { return {Data::List{number(value->x), number(value->y)}}; }

  Data operator()(const Box* box) const {
    if (box->min == box->max) return (*this)(&box->min);
    return {Data::List{number(box->min.x), number(box->min.y), number(span_between(box->min.x, box->max.x)),
                       number(span_between(box->min.y, box->max.y))}};
  }

  Data operator()(const Color* color) const {
    std::string text(7, '0');
    // A leading 1, which the '#' then replaces, keeps the leading zeros.
    std::to_chars(text.data(), text.data() + text.size(), color->rgb | 0x1000000U, 16);
    text.front() = '#';
    return {text};
  }

  Data operator()(const Target* target) const {
    if (target->is == Target::Is::kGoal) return {std::string("goal")};
    if (!target->list.empty()) return (*this)(&target->list);
    return target->is == Target::Is::kPoint ? (*this)(&target->point) : (*this)(&target->kind);
  }

  Data operator()(const NamedNumbers* values) const {
    Data table;
    for (const auto& [name, value] : *values) table.add(name, number(value));
    return table;
  }

  Data operator()(const std::vector<Vec2>* points) const {
    return points->size() >= Data::kMinPackedPoints ? Data(*points) : operator()<Vec2>(points);
  }

  template <typename Value>
  Data operator()(const std::optional<Value>* value) const {
    return *value ? (*this)(&**value) : Data{};
  }

  template <typename Value>
  Data operator()(const std::vector<Value>* values) const {
    Data::List list;
    list.reserve(values->size());
    for (const Value& value : *values) list.push_back((*this)(&value));
    return list.empty() ? Data{} : Data{std::move(list)};
  }
};

}  // namespace

float span_between(float min, float max) {
  const float span = max - min;
  for (const float tried :
       {std::round(span * 100) / 100, span, std::nextafter(span, 0.F), std::nextafter(span, kUnlimited)}) {
    if (min + tried == max) return tried;
  }
  return span;
}

Data to_data(const Parameter::Value& value) { return std::visit(ValueWriter{}, value); }

Data changed_values(const Parameters& given, const Parameters& defaults) {
  Data table{Data::Table{}};
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (!given[i].required && same_value(given[i], defaults[i])) continue;
    if (Data value = to_data(given[i].value); !value.is_null()) table.add(given[i].key, std::move(value));
  }
  return table;
}

}  // namespace drover
