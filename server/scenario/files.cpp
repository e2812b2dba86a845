#include "server/scenario/files.h"

#include <algorithm>

#include "server/scenario/built_in.h"
#include "server/scenario/scenario.h"
#include "server/scenario/text_file.h"

namespace drover {

namespace fs = std::filesystem;

Files Files::confined_to(const fs::path& folder, Observer observer) {
  Files files(std::move(observer));
  std::error_code error;
  files.folder_ = fs::canonical(folder, error);
  files.reach_ = error ? Reach::kNowhere : Reach::kFolder;
  return files;
}

Files Files::from(Bundle bundle) {
  Files files;
  files.reach_ = Reach::kNowhere;
  files.bundle_ = std::move(bundle);
  return files;
}

/// Symbolic links are resolved before the check. Every path outside the folder gets the same error, so that a client
/// cannot learn which files exist there.
bool Files::may_read(const fs::path& file) const {
  std::error_code error;
  if (reach_ != Reach::kFolder) return reach_ == Reach::kAnywhere && fs::exists(file, error);
  const auto is_inside = [this](const fs::path& path) {
    return std::ranges::mismatch(folder_, path).in1 == folder_.end();
  };
  const fs::path real = fs::weakly_canonical(fs::absolute(file, error), error);
  if (error || !is_inside(real)) throw ScenarioError(file.string() + ": is outside the server's scenario folder");
  return fs::is_regular_file(real, error) && fs::equivalent(real, file, error);
}

const std::string* Files::find(const fs::path& file, std::size_t limit) {
  const std::string key = file.lexically_normal().generic_string();
  if (const auto known = bundle_.find(key); known != bundle_.end()) return &known->second;
  if (observer_ && reach_ != Reach::kNowhere) observer_(file);
  if (may_read(file)) return &bundle_.emplace(key, read_file(file, limit)).first->second;
  const std::span<const BuiltIn> examples = built_in_files();
  const auto example = std::ranges::find(examples, file.filename().string(), &BuiltIn::name);
  if (example == examples.end()) return nullptr;
  return &bundle_.emplace(key, example->text).first->second;
}

const std::string* Files::find_within(const fs::path& folder, const fs::path& file, std::size_t limit) {
  if (reach_ == Reach::kNowhere) return find(file, limit);
  std::error_code error;
  const fs::path real_folder = fs::canonical(folder.empty() ? "." : folder, error);
  const fs::path real_file = fs::weakly_canonical(fs::absolute(file, error), error);
  return !error && std::ranges::mismatch(real_folder, real_file).in1 == real_folder.end() ? find(file, limit) : nullptr;
}

std::optional<fs::path> Files::find_at_or_above(const fs::path& folder, std::string_view extension) const {
  for (const auto& [file, bytes] : bundle_) {
    if (file.ends_with(extension)) return file;
  }
  if (reach_ == Reach::kNowhere) return std::nullopt;
  std::error_code error;
  for (fs::path above = fs::canonical(folder.empty() ? "." : folder, error); !above.empty();
       above = above.parent_path()) {
    std::optional<fs::path> first;
    for (fs::directory_iterator file(above, error), end; !error && file != end; file.increment(error)) {
      if (file->path().extension() == extension) first = std::min(first.value_or(file->path()), file->path());
    }
    if (first || above == folder_ || !above.has_relative_path()) return first;
  }
  return std::nullopt;
}

const std::string& Files::read(const fs::path& file, std::size_t limit) {
  if (const std::string* bytes = find(file, limit)) return *bytes;
  throw ScenarioError(file.string() + (reach_ == Reach::kNowhere
                                           ? ": cannot be read, since the server has no --scenario-folder"
                                           : ": cannot be read: No such file or directory"));
}

}  // namespace drover
