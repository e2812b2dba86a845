// Reads the files that a scenario names, from where the scenario is allowed to read, and keeps a copy of each.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>

namespace drover {

class Files {
 public:
  /// Bytes by path.
  using Bundle = std::map<std::string, std::string>;

  /// Is told of each file just before it is looked for, whether or not it then exists.
  using Observer = std::function<void(const std::filesystem::path&)>;

  /// May read any file.
  Files() = default;
  explicit Files(Observer observer) : observer_(std::move(observer)) {}
  /// For a scenario that came over the network: may read only within `folder`. If `folder` is empty, reads no file.
  static Files confined_to(const std::filesystem::path& folder, Observer observer = {});
  /// For a scenario from a recording: reads from `bundle`, and never from the disk.
  static Files from(Bundle bundle);

  /// The file's bytes, or else those of the built-in file of the same name. Null if there is neither. Throws
  /// ScenarioError if the file is outside the allowed folder, cannot be read, or has more than `limit` bytes.
  const std::string* find(const std::filesystem::path& file, std::size_t limit);
  /// Like `find`, but null too if the file, or what it links to, lies outside `folder`.
  const std::string* find_within(const std::filesystem::path& folder, const std::filesystem::path& file,
                                 std::size_t limit);
  /// Like `find`, but throws ScenarioError if there is no such file.
  const std::string& read(const std::filesystem::path& file, std::size_t limit);

  /// The nearest file with this extension in `folder`, or in a folder above it that may be read.
  [[nodiscard]] std::optional<std::filesystem::path> find_at_or_above(const std::filesystem::path& folder,
                                                                      std::string_view extension) const;

  [[nodiscard]] const Bundle& bundle() const { return bundle_; }
  Bundle take_bundle() { return std::move(bundle_); }

 private:
  enum class Reach : std::uint8_t { kAnywhere, kFolder, kNowhere };

  [[nodiscard]] bool may_read(const std::filesystem::path& file) const;

  Reach reach_ = Reach::kAnywhere;
  std::filesystem::path folder_;
  Bundle bundle_;
  Observer observer_;
};

}  // namespace drover
