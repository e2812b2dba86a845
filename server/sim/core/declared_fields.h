// Declares, once, which members of a type belong to the world's lasting state. Hashing and resetting walk these
// declarations, so neither can miss a member.
//
// A type lists every one of its data members, in up to three groups:
//
//   saved(...)    What a player could notice. It is hashed, and a checkpoint must keep it.
//   hashed(...)   What bears on the exact future but can be dropped and rebuilt, such as a search in flight.
//   derived(...)  What follows wholly from the other members and the definition. It is neither hashed nor saved.
//
// For example: DROVER_FIELDS(saved(home, last_seen), hashed(target_slot))
//
// The macro adds `visit_fields(visitor)`, which calls `visitor.saved(home, last_seen)` and so on. It also binds the
// whole object to the listed names, so the type stops compiling when a member is added and not listed.
#pragma once

#define DROVER_FIELDS(...)                                                                    \
  static void require_every_field_listed(const auto& self) {                                  \
    [[maybe_unused]] const auto& [DROVER_FOR_GROUPS(DROVER_GROUP_NAMES, __VA_ARGS__)] = self; \
  }                                                                                           \
  void visit_fields(auto& visitor) const {                                                    \
    require_every_field_listed(*this);                                                        \
    DROVER_FOR_GROUPS(DROVER_VISIT_GROUP, __VA_ARGS__);                                       \
  }                                                                                           \
  void visit_fields(auto& visitor) { DROVER_FOR_GROUPS(DROVER_VISIT_GROUP, __VA_ARGS__); }

#define DROVER_FOR_GROUPS(MACRO, first, ...) MACRO(first) __VA_OPT__(, DROVER_FOR_TWO_GROUPS(MACRO, __VA_ARGS__))
#define DROVER_FOR_TWO_GROUPS(MACRO, first, ...) MACRO(first) __VA_OPT__(, MACRO(__VA_ARGS__))
#define DROVER_VISIT_GROUP(group) visitor.group
#define DROVER_GROUP_NAMES(group) DROVER_NAMES_OF_##group
#define DROVER_NAMES_OF_saved(...) __VA_ARGS__
#define DROVER_NAMES_OF_hashed(...) __VA_ARGS__
#define DROVER_NAMES_OF_derived(...) __VA_ARGS__

namespace drover {

template <typename Visit>
struct SavedFieldsVisitor {
  const Visit& saved;

  void hashed(const auto&... /*fields*/) const {}
  void derived(const auto&... /*fields*/) const {}
};

/// Calls `visit` once, with all the members that `object` lists as saved. A `visit` that names its parameters stops
/// compiling when another member is listed.
template <typename Visit>
void visit_saved(auto& object, const Visit& visit) {
  const SavedFieldsVisitor<Visit> visitor{visit};
  object.visit_fields(visitor);
}

}  // namespace drover
