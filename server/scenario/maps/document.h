// Parses Tiled's maps, tilesets and templates. XML is converted to the shape of Tiled's JSON, so that one reader serves
// both formats.
#pragma once

#include <boost/json/value.hpp>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace drover {

/// Throws MapError.
boost::json::value parse_tiled_document(const std::string& text);

/// Lenient access to one object of a document: a missing key reads as empty, and numbers may be written as text.
class TiledNode {
 public:
  TiledNode() = default;
  TiledNode(const boost::json::value& value) : object_(value.if_object()) {}

  /// This node, with `base` supplying any keys that it lacks, as a template does for an object.
  [[nodiscard]] TiledNode over(const TiledNode& base) const {
    TiledNode both = *this;
    both.base_ = base.object_;
    return both;
  }

  [[nodiscard]] const boost::json::value* find(std::string_view key) const;
  [[nodiscard]] TiledNode child(std::string_view key) const;
  [[nodiscard]] std::span<const boost::json::value> list(std::string_view key) const;
  [[nodiscard]] std::string_view text(std::string_view key) const;
  /// `number` and `whole` throw MapError unless the value is a number of at most 2^32 in size.
  [[nodiscard]] double number(std::string_view key, double fallback = 0) const;
  [[nodiscard]] std::int64_t whole(std::string_view key) const { return static_cast<std::int64_t>(number(key)); }
  [[nodiscard]] bool flag(std::string_view key) const;

  /// Tiled has called this both `type` and `class`.
  [[nodiscard]] std::string_view class_name() const { return text(text("class").empty() ? "type" : "class"); }
  /// Custom properties, named in any letter case.
  [[nodiscard]] std::optional<bool> flag_property(std::string_view name) const;
  [[nodiscard]] std::optional<double> number_property(std::string_view name) const;

 private:
  [[nodiscard]] const boost::json::value* property(std::string_view name) const;

  const boost::json::object* object_ = nullptr;
  const boost::json::object* base_ = nullptr;
};

}  // namespace drover
