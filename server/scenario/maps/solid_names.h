// What the names and words in a map say about being solid. All of these ignore letter case.
#pragma once

#include <array>
#include <boost/json/value.hpp>
#include <string_view>

namespace drover {

/// The names of the property that says whether a thing collides.
inline constexpr std::array<std::string_view, 4> kCollidesProperties{"collides", "collide", "collision", "collidable"};

/// True of "Collisions", "rock-collisions" and "collider", and false of "no collision".
bool means_collision(std::string_view name);
/// True of "none", "Walkable" and "no_collision".
bool means_passable(std::string_view word);
/// Whether a name suggests something solid, as "Walls" does. Such a name makes nothing solid, and earns a warning.
bool looks_solid(std::string_view name);

/// The meaning of a `collides` property's value: true unless it is false, 0, empty or a word for passable.
bool says_solid(const boost::json::value& value);

}  // namespace drover
