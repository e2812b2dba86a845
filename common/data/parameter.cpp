#include "common/data/parameter.h"

#include <algorithm>

namespace drover {
namespace {

template <typename Value>
bool equal(const Value* a, const Value* b) {
  return *a == *b;
}

bool equal(const Choice& a, const Choice& b) { return a.chosen == b.chosen; }

}  // namespace

Parameters joined(Parameters first, const Parameters& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

bool same_value(const Parameter& a, const Parameter& b) {
  const auto equals_b = [&b]<typename Value>(const Value& value) { return equal(value, std::get<Value>(b.value)); };
  return a.value.index() == b.value.index() && std::visit(equals_b, a.value);
}

bool same_values(const Parameters& a, const Parameters& b) { return std::ranges::equal(a, b, same_value); }

}  // namespace drover
