// Small maps, written in a test and read back as pictures.
#pragma once

#include <fmt/format.h>

#include "server/scenario/maps/level.h"
#include "tests/support/matchers.h"
#include "tests/support/process.h"

namespace drover::maps_test {

/// Tile 1 is plain, 2 collides, 3 says that it does not, 4 is dear, and 5 has a shape in its top left corner.
inline constexpr std::string_view kTiles = R"(tilewidth="10" tileheight="10"><image source="missing.png"/>
<tile id="1"><properties><property name="Collides" type="bool" value="true"/></properties></tile>
<tile id="2"><properties><property name="collides" type="bool" value="false"/></properties></tile>
<tile id="3"><properties><property name="cost" value="2.5"/></properties></tile>
<tile id="4"><objectgroup><object x="0" y="0" width="4" height="2"/></objectgroup></tile></tileset>)";

inline std::string tmx(const std::string& body, const std::string& attributes = R"(width="3" height="2")") {
  return fmt::format(
      R"(<?xml version="1.0"?><map orientation="orthogonal" tilewidth="10" tileheight="10" {}><tileset firstgid="1" {}{}</map>)",
      attributes, kTiles, body);
}

inline std::string layer(const std::string& name, const std::string& data,
                         const std::string& encoding = R"(encoding="csv")") {
  return fmt::format(R"(<layer name="{}" width="3" height="2" visible="0"><data {}>{}</data></layer>)", name, encoding,
                     data);
}

inline std::string objects(const std::string& content) {
  return "<objectgroup name=\"Collision\">" + content + "</objectgroup>";
}

class Maps : public testing::Test {
 protected:
  [[nodiscard]] Level load(const std::string& text, const LevelOptions& options = {}) const {
    return load_level(folder.write("map", text), options);
  }

  /// Rows of '#' for blocked and '.' for open, joined by '/'.
  [[nodiscard]] std::string picture(const std::string& text, const LevelOptions& options = {}) const {
    const TileMap cells = load(text, options).cells();
    std::string rows;
    cells.for_each_cell({{}, cells.size()}, [&](int x, int y) {
      rows.append(x == 0 && y > 0 ? "/" : "").append(cells.is_blocked(x, y) ? "#" : ".");
    });
    return rows;
  }

  [[nodiscard]] Box bounds_of_only_shape(const std::string& text) const {
    const Level level = load(text);
    EXPECT_EQ(level.shapes.size(), 1);
    return level.shapes.at(0).bounds();
  }

  TemporaryFolder folder;
};

inline auto spans(double left, double top, double right, double bottom) {
  return testing::FieldsAre(IsNear(left, top, 1e-4), IsNear(right, bottom, 1e-4));
}

}  // namespace drover::maps_test
