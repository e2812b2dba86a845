// A map, tileset, template or project file as a tree. Tiled's XML is converted to the shape of its JSON, so that one
// reader serves both.
#pragma once

#include <boost/json/value.hpp>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "common/geometry/vec2.h"
#include "server/scenario/files.h"

namespace drover {

/// Takes a file's bytes, in any encoding that `to_plain_utf8` reads. A layer's list of tile numbers becomes one string
/// of CSV, as in XML, since a JSON value for each tile would take twelve times the memory. Throws MapError.
boost::json::value parse_document(const std::string& bytes);

/// Lenient access to one object of a document: a missing key reads as empty, and numbers may be written as text.
class MapNode {
 public:
  MapNode() = default;
  MapNode(const boost::json::value& value) : object_(value.if_object()) {}

  /// This node, with `base` supplying any keys that it lacks, as a template does for an object.
  [[nodiscard]] MapNode over(const MapNode& base) const {
    MapNode both = *this;
    both.base_ = base.object_;
    return both;
  }
  /// The two nodes that `over` has joined.
  [[nodiscard]] MapNode own() const { return MapNode(object_); }
  [[nodiscard]] MapNode base() const { return MapNode(base_); }

  /// Null if the key is absent, or its value is null.
  [[nodiscard]] const boost::json::value* find(std::string_view key) const;
  [[nodiscard]] MapNode child(std::string_view key) const;
  [[nodiscard]] std::span<const boost::json::value> list(std::string_view key) const;
  [[nodiscard]] std::string_view text(std::string_view key) const;
  /// `number`, `whole` and `pair` throw MapError unless each value is a number of at most 2^32 in size.
  [[nodiscard]] double number(std::string_view key, double fallback = 0) const;
  [[nodiscard]] std::int64_t whole(std::string_view key) const { return static_cast<std::int64_t>(number(key)); }
  [[nodiscard]] Vec2 pair(std::string_view x_key, std::string_view y_key, Vec2 fallback = {}) const;
  /// A list of two numbers, or zeros if the key is absent.
  [[nodiscard]] Vec2 pair(std::string_view key) const;
  [[nodiscard]] bool flag(std::string_view key) const;

 private:
  explicit MapNode(const boost::json::object* object) : object_(object) {}

  const boost::json::object* object_ = nullptr;
  const boost::json::object* base_ = nullptr;
};

/// Nothing unless the value is a number of at most 2^32 in size, or the text of one.
std::optional<double> number_in(const boost::json::value& value);
/// The value in quotes, for a message.
std::string quote(const boost::json::value& value);

/// The files that a map refers to, each parsed once.
class Documents {
 public:
  explicit Documents(Files& files) : files_(files) {}

  /// Returns null if there is no such file. Throws MapError if the file exists but cannot be parsed.
  const boost::json::value* open(const std::filesystem::path& file);
  /// Like `open`, but a missing file is an error, which calls the file a `noun`.
  const boost::json::value& require(const std::filesystem::path& file, const std::string& noun);
  [[nodiscard]] Files& files() { return files_; }

 private:
  Files& files_;
  std::map<std::filesystem::path, std::optional<boost::json::value>> documents_;
};

}  // namespace drover
