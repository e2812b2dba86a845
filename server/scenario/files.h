// Where a scenario gets the files that it names, and a copy of each one that it got.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace drover {

class Files {
 public:
  /// Bytes by path.
  using Bundle = std::map<std::string, std::string>;

  /// Reads whatever it is asked for.
  Files() = default;
  /// For a scenario that came over the network: reads only within `folder`, or with an empty one, nothing.
  static Files confined_to(const std::filesystem::path& folder);
  /// For a scenario from a recording: leaves the disk alone.
  static Files from(Bundle bundle);

  /// The file's bytes, or those of the built-in file of its name. Null if there is neither.
  /// Throws ScenarioError if it is out of bounds, cannot be read, or has more than `limit` bytes.
  const std::string* find(const std::filesystem::path& file, std::size_t limit);
  /// The same, but it must be there.
  const std::string& read(const std::filesystem::path& file, std::size_t limit);

  [[nodiscard]] const Bundle& bundle() const { return bundle_; }

 private:
  enum class Reach : std::uint8_t { kAnywhere, kFolder, kNowhere };

  [[nodiscard]] bool may_read(const std::filesystem::path& file) const;

  Reach reach_ = Reach::kAnywhere;
  std::filesystem::path folder_;
  Bundle bundle_;
};

}  // namespace drover
