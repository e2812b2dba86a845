#include "common/program/output_file.h"

#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "common/program/exit_status.h"

namespace drover {
namespace {

std::string write_error(const std::filesystem::path& path) {
  return "cannot write " + path.string() + ": " + std::generic_category().message(errno);
}

}  // namespace

OutputFile::OutputFile(std::filesystem::path path) : path_(std::move(path)) {
  std::error_code ignored;
  const std::filesystem::file_status status = std::filesystem::symlink_status(path_, ignored);
  if (!exists(status) || is_regular_file(status)) temporary_ = path_.string() + ".part" + std::to_string(getpid());
  stream_.open(temporary_.empty() ? path_ : temporary_, std::ios::binary);
  if (!stream_) throw UsageError(write_error(path_));
}

OutputFile::~OutputFile() {
  std::error_code ignored;
  if (!temporary_.empty()) std::filesystem::remove(temporary_, ignored);
}

void OutputFile::write(std::string_view text) {
  stream_ << text;
  check();
}

void OutputFile::commit() {
  stream_.close();
  check();
  if (!temporary_.empty()) std::filesystem::rename(temporary_, path_);
}

void OutputFile::check() const {
  if (!stream_) throw std::runtime_error(write_error(path_));
}

}  // namespace drover
