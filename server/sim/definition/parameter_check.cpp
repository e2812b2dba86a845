#include "server/sim/definition/parameter_check.h"

#include "common/data/error.h"

namespace drover {
namespace {

class ValueCheck {
 public:
  ValueCheck(const Parameter& parameter, const Names& names, const std::string& parent)
      : parameter_(parameter), names_(names), parent_(parent) {}

  void operator()(const bool* /*value*/) const {}
  void operator()(const std::string* /*value*/) const {}
  void operator()(const std::vector<std::string>* /*values*/) const {}
  void operator()(const Color* /*value*/) const {}
  void operator()(const Choice& /*value*/) const {}
  void operator()(const AgentId* /*value*/) const {}
  void operator()(const std::vector<AgentId>* /*values*/) const {}
  void operator()(const Data* /*value*/) const {}

  void operator()(const NamedNumbers* values) const {
    for (const auto& entry : *values) (*this)(&entry.second);
  }

  void operator()(const std::int64_t* value) const {
    const auto number = static_cast<double>(*value);
    if (number < parameter_.range.min || number > parameter_.range.max) refuse("must be", std::to_string(*value));
  }

  void operator()(const float* value) const {
    if (!allows(*value)) refuse("must be", to_text(*value));
  }

  void operator()(const Vec2* value) const {
    if (!allows(value->x) || !allows(value->y)) refuse("must have numbers", to_text(*value));
  }

  void operator()(const Box* value) const {
    (*this)(&value->min);
    if (value->size().x < 0 || value->size().y < 0) {
      throw DefinitionError(key(), "is [x, y, width, height], and its width and height cannot be negative");
    }
    (*this)(&value->max);
  }

  void operator()(Target* value) const {
    if (value->is == Target::Is::kUnset) throw DefinitionError(key(), "is missing");
    if (value->is == Target::Is::kPoint) return (*this)(&value->point);
    if (value->is == Target::Is::kGoal) return;
    for (Reference& group : value->list) names_.resolve(group, Reference::To::kGroup, key());
    if (!value->list.empty()) return;
    const std::string& name = value->kind.name;
    value->is = Target::Is::kKind;
    if (same_word(name, "home") && !names_.has_kind(name)) value->is = Target::Is::kHome;
    if (same_word(name, "last_seen") && !names_.has_kind(name)) value->is = Target::Is::kLastSeen;
    if (value->is == Target::Is::kKind) names_.resolve(value->kind, Reference::To::kGroup, key());
  }

  void operator()(Reference* value) const {
    if (parameter_.required || !value->name.empty()) names_.resolve(*value, parameter_.refers_to, key());
  }

  void operator()(std::vector<Reference>* values) const {
    if (parameter_.required && values->empty()) throw DefinitionError(key(), "is empty; name at least one");
    for (Reference& value : *values) names_.resolve(value, parameter_.refers_to, key());
  }

  void operator()(const std::vector<Vec2>* values) const {
    for (const Vec2& value : *values) (*this)(&value);
  }

  template <typename Value>
  void operator()(const std::optional<Value>* value) const {
    if (*value) (*this)(&**value);
  }

 private:
  [[nodiscard]] std::string key() const { return key_in(parent_, parameter_.key); }
  [[nodiscard]] float least() const { return static_cast<float>(parameter_.range.min); }
  [[nodiscard]] float most() const { return static_cast<float>(parameter_.range.max); }
  /// False for NaN.
  [[nodiscard]] bool allows(float number) const { return number >= least() && number <= most(); }

  [[noreturn]] void refuse(const std::string& verb, const std::string& given) const {
    const std::string range =
        most() == kUnlimited ? " at least " + to_text(least()) : " from " + to_text(least()) + " to " + to_text(most());
    const std::string unit = parameter_.unit.empty() ? "" : std::string(" ").append(parameter_.unit);
    throw DefinitionError(key(), verb + range + unit + ", not " + given);
  }

  const Parameter& parameter_;
  const Names& names_;
  const std::string& parent_;
};

}  // namespace

void check_values(const Parameters& declared, const Names& names, const std::string& parent) {
  for (const Parameter& parameter : declared) std::visit(ValueCheck(parameter, names, parent), parameter.value);
}

}  // namespace drover
