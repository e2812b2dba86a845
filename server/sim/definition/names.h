// The kinds, paths and fields that a definition declares, by name.
#pragma once

#include <array>
#include <map>

#include "server/sim/definition/definition.h"

namespace drover {

class Names {
 public:
  /// Throws DefinitionError if a name is unusable or repeated.
  explicit Names(const Definition& definition);

  /// Fills in the reference's index, or throws DefinitionError about `key`.
  void resolve(Reference& reference, Reference::To to, const std::string& key) const;

 private:
  void add(Reference::To to, const std::string& name);

  std::array<std::map<std::string, std::uint32_t>, 3> indices_;
};

bool is_usable_name(std::string_view name);

/// Whether two words are the same but for letter case.
bool same_word(std::string_view a, std::string_view b);

}  // namespace drover
