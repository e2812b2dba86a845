// The custom properties of Tiled's layers, tiles and objects.
#pragma once

#include "server/scenario/maps/document.h"
#include "server/scenario/maps/level.h"

namespace drover {

/// What a layer, tile or object says about itself.
struct Markings {
  std::optional<bool> collides;
  const boost::json::value* cost = nullptr;
  /// A class or a property that suggests something solid and is not understood, as in `the class "Wall"`.
  std::string overlooked;
};

/// Tiled has called this both `type` and `class`.
std::string_view class_of(const MapNode& node);

/// A property comes from the node itself, or else its template, or else the defaults of its class. It may also be a
/// member of a property whose type is a class. Classes are declared in the nearest `.tiled-project` at or above the
/// map's folder, which is read only if the map uses a class or an enum.
class TiledProperties {
 public:
  TiledProperties(std::filesystem::path folder, Documents& documents, Warnings& warnings)
      : folder_(std::move(folder)), documents_(documents), warnings_(warnings) {}

  Markings read(const MapNode& node, std::string_view class_name);
  /// Replaces any of the markings that a table of names and values has.
  void override_with(const boost::json::value& table, Markings& markings);

 private:
  struct Property {
    std::string_view name;
    const boost::json::value* value = nullptr;
    std::string_view type;                        ///< The name of its class or enum, if it has one.
    const boost::json::value* members = nullptr;  ///< Those that are set, if its type is a class.
  };
  using Properties = std::vector<Property>;

  /// Takes a list of properties, or a table of names and values.
  static void append(const boost::json::value* properties, Properties& all);
  /// Fills in what `markings` still lacks.
  void read(const Properties& properties, int depth, Markings& markings);
  /// Reads a property that has a value and no members.
  void read_plain(const Property& property, Markings& markings);
  bool is_solid(const Property& property);
  /// The project's declaration of a class or an enum. It is empty if there is none.
  MapNode declaration_of(std::string_view type);
  std::map<std::string_view, MapNode> read_project();

  std::filesystem::path folder_;
  Documents& documents_;
  Warnings& warnings_;
  std::optional<std::map<std::string_view, MapNode>> types_;  ///< Unset until the project has been looked for.
  std::int64_t properties_read_ = 0;
};

}  // namespace drover
