// The real programs, run as a user would run them.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace drover {

using Words = std::vector<std::string>;

constexpr const char* kEmptyScenario = "[world]\nsize = [100, 100]";

std::filesystem::path source_folder();
std::string read_text(const std::filesystem::path& file);

/// Tries until `holds` or the patience runs out, and says which. Patience is generous, and no measure of speed.
bool eventually(const std::function<bool()>& holds, std::chrono::seconds patience = std::chrono::seconds(30));

class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] std::string path(const std::string& name) const { return folder_ / name; }
  /// Returns its path.
  [[nodiscard]] std::string write(const std::string& name, const std::string& content) const;

 private:
  std::filesystem::path folder_;
};

class Process {
 public:
  /// A name that starts with "drover-" is one of the project's own. `environment` holds NAME=VALUE entries.
  explicit Process(Words command, const Words& environment = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  /// Ends it if it still runs.
  ~Process();

  [[nodiscard]] pid_t id() const { return id_; }
  void signal(int number) const;
  /// The exit status, or minus the signal that ended it. Throws if it does not end.
  int wait();
  [[nodiscard]] bool has_ended();

  [[nodiscard]] std::string out() const { return read_text(folder_.path("out")); }
  [[nodiscard]] std::string err() const { return read_text(folder_.path("err")); }
  [[nodiscard]] bool eventually_logs(const std::string& text) const;
  [[nodiscard]] std::size_t resident_bytes() const;

 private:
  TemporaryFolder folder_;
  pid_t id_ = 0;
  std::optional<int> status_;
};

struct Finished {
  int status = 0;
  std::string out;
  std::string err;
};
Finished run(Words command, const Words& environment = {});

/// A drover-server on a free port of the loopback.
class RunningServer {
 public:
  /// Returns once it is ticking.
  explicit RunningServer(const std::string& toml, const Words& options = {}, const Words& environment = {});

  [[nodiscard]] std::uint16_t port() const { return port_; }
  [[nodiscard]] std::string address() const { return "127.0.0.1:" + std::to_string(port_); }
  [[nodiscard]] Process& process() { return process_; }
  /// A number from /v1/status.
  [[nodiscard]] double status(const std::string& key) const;
  /// A sample from /metrics, by its name and labels. Throws if there is none.
  [[nodiscard]] double metric(const std::string& series) const;

 private:
  TemporaryFolder folder_;
  Process process_;
  std::uint16_t port_ = 0;
};

/// The number after the first `"key":`. Throws if there is none.
double json_number(const std::string& json, const std::string& key);

}  // namespace drover
