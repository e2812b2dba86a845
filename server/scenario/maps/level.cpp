#include "server/scenario/maps/level.h"

#include "common/data/error.h"
#include "server/scenario/maps/ldtk.h"
#include "server/scenario/maps/map_error.h"
#include "server/scenario/maps/moving_ai.h"
#include "server/scenario/maps/tiled.h"
#include "server/scenario/scenario.h"
#include "server/scenario/syntax.h"
#include "server/scenario/text_file.h"

namespace drover {
namespace {

Level read_level(const std::string& bytes, const std::filesystem::path& folder, const LevelOptions& options,
                 Files& files) {
  // An ASCII character has the same byte in each encoding that is read, so the format is known before the text is
  // decoded.
  const auto first = std::ranges::find_if(bytes, [](char byte) { return byte > ' ' && byte <= '~'; });
  if (first == bytes.end()) throw MapError("is empty");
  const boost::json::value document = *first == '<' || *first == '{' ? parse_document(bytes) : nullptr;
  Documents documents(files);
  if (is_ldtk(document)) return read_ldtk(document, folder, options, documents);
  if (!options.level.empty()) throw MapError("has no levels to choose from, as only an LDtk project has");
  if (!document.is_null()) return read_tiled(document, folder, options, documents);
  return {.tiles = read_moving_ai_map(with_plain_spaces(to_plain_utf8(bytes), Syntax::kPlain), options.cell_size),
          .sources = {"the grid's letters"}};
}

}  // namespace

void Warnings::add(std::string warning) {
  constexpr std::size_t kMaxWarnings = 100;
  if (lines_.size() > kMaxWarnings || std::ranges::find(lines_, warning) != lines_.end()) return;
  lines_.push_back(lines_.size() < kMaxWarnings ? std::move(warning) : "further warnings are left out");
}

void Warnings::add_overlooked(const std::string& what, const std::string& remedy) {
  add(what + " looks solid, and was not taken so; " + remedy);
}

bool LevelOptions::names_as_solid(std::string_view layer) const {
  const auto is_it = [layer](const std::string& name) { return !name.empty() && same_word(name, layer); };
  return is_it(collision_layer) || std::ranges::any_of(solid_layers, is_it);
}

void LevelOptions::check_layers(std::span<const std::string_view> known) const {
  std::vector<std::string> wanted = solid_layers;
  if (!collision_layer.empty()) wanted.push_back(collision_layer);
  for (const std::string& name : wanted) {
    if (std::ranges::none_of(known, [&](std::string_view layer) { return same_word(layer, name); }))
      throw MapError("has no layer " + in_quotes(name) + "; " + suggest(name, known));
  }
}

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
  try {
    return read_level(files.read(file, kMaxMapBytes), file.parent_path(), options, files);
  } catch (const MapError& error) {
    throw ScenarioError(file.string() + ": " + error.what());
  }
}

}  // namespace drover
