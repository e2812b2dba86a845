// An output file that replaces any existing file only once it is complete.
#pragma once

#include <filesystem>
#include <fstream>
#include <string_view>

namespace drover {

class OutputFile {
 public:
  /// Throws UsageError if the file cannot be written, so that a long run fails before it starts.
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// `write` and `commit` throw if writing fails, as on a full disk.
  void write(std::string_view text);
  void commit();

 private:
  void check() const;

  std::filesystem::path path_;
  std::filesystem::path temporary_;  ///< Empty for a pipe, device or link, which is written directly.
  std::ofstream stream_;
};

}  // namespace drover
