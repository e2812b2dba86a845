// A Lua state that cannot reach outside itself, or take more memory or time than it is given.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

struct lua_State;  // NOLINT(readability-identifier-naming)

namespace drover {

class Sandbox {
 public:
  /// This bounds what one instruction or library call can cost.
  static constexpr std::size_t kMaxStringBytes = 65536;

  struct Failure {
    std::string message;  ///< One line, which starts with the file and the line.
    bool overran = false;
  };

  /// `file` is what messages call the script.
  Sandbox(std::string file, std::size_t most_bytes);
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  static Sandbox& of(lua_State* lua);

  /// All use of the state goes through here, since nearly any call can raise an error.
  std::optional<Failure> run(std::int64_t budget, const std::function<void(lua_State*)>& work);
  /// Within `run`: pushes the script as a function. It takes no bytecode.
  void compile(std::string_view text);
  /// Within `run`: counts work that is done in C as so many instructions, and raises an error if that is too much.
  void charge(std::int64_t instructions);

  /// Instructions, in all runs.
  [[nodiscard]] std::int64_t spent() const { return spent_; }
  [[nodiscard]] const std::string& file() const { return file_; }

 private:
  static void* allocate(void* self, void* block, std::size_t old_size, std::size_t size);
  static int locate_error(lua_State* lua);
  void note_line();
  [[nodiscard]] bool is_out_of_time();
  [[nodiscard]] std::string explain_memory_error() const;

  std::string file_;
  std::string chunk_;  ///< What Lua calls it: short enough not to be cut.
  std::size_t most_bytes_;
  std::size_t bytes_ = 0;
  bool refused_string_ = false;
  lua_State* lua_ = nullptr;

  std::int64_t spent_ = 0;
  std::int64_t limit_ = 0;
  std::int64_t budget_ = 0;
  bool overran_ = false;
  int line_ = 0;  ///< Where the script was last seen, for the one error that has no place of its own.
  std::chrono::steady_clock::time_point began_;
  std::optional<double> cpu_deadline_s_;
};

}  // namespace drover
