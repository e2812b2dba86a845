#include "server/scenario/maps/level.h"

#include "server/scenario/maps/map_error.h"
#include "server/scenario/maps/moving_ai.h"
#include "server/scenario/maps/tiled.h"
#include "server/scenario/maps/tiled_document.h"
#include "server/scenario/scenario.h"
#include "server/scenario/text_file.h"

namespace drover {

TileMap Level::cells() const {
  TileMap all = tiles;
  for (const Obstacle& shape : shapes) {
    tiles.for_each_cell(shape.bounds(), [&](int x, int y) {
      if (shape.covers(lerp(tiles.corner(x, y), tiles.corner(x + 1, y + 1), 0.5F)))
        all.set_cost(x, y, TileMap::kBlocked);
    });
  }
  return all;
}

Level load_level(const std::filesystem::path& file, const LevelOptions& options) {
  Files files;
  return load_level(file, options, files);
}

Level load_level(const std::filesystem::path& file, const LevelOptions& options, Files& files) {
  const std::string text = to_plain_utf8(files.read(file, kMaxMapBytes));
  try {
    const std::size_t start = text.find_first_not_of(" \t\n");
    if (start == std::string::npos) throw MapError("is empty");
    if (text[start] == '<' || text[start] == '{')
      return read_tiled(parse_tiled_document(text), file.parent_path(), options, files);
    return {.tiles = read_moving_ai_map(text, options.cell_size), .sources = {"the grid's letters"}};
  } catch (const MapError& error) {
    throw ScenarioError(file.string() + ": " + error.what());
  }
}

}  // namespace drover
