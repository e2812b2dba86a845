// Declares and parses options in the same way for every program. CLI11 is slow to compile, so it stays behind this
// header.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "common/program/secret.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace drover {

std::string_view version();

/// A program or one of its subcommands. An option's default is the value that its variable starts with.
class CommandLine {
 public:
  CommandLine(const std::string& program, const std::string& description);

  CommandLine subcommand(const std::string& name, const std::string& description);
  /// Whether the arguments named this subcommand.
  [[nodiscard]] bool chosen() const;

  /// Options declared after this fall back on an environment variable: `--max-clients` on `DROVER_MAX_CLIENTS`.
  void use_environment() { from_environment_ = true; }

  /// A name with no dashes is a positional argument.
  void text(const std::string& name, std::string& value, const std::string& placeholder, const std::string& help);
  /// Like `text`, but refuses "", as from a shell variable that is not set, where that would lose something.
  void file(const std::string& name, std::string& value, const std::string& help);
  /// An option that may be repeated. It has no variable.
  void texts(const std::string& name, std::vector<std::string>& values, const std::string& placeholder,
             const std::string& help);
  enum class Blank : std::uint8_t { kRefused, kAllowed };
  /// Declares the options `name` and `name`-file. The second reads the value from a file, which keeps the secret out of
  /// the list of processes.
  void secret(const std::string& name, Secret& value, const std::string& help, Blank blank = Blank::kRefused);
  void flag(const std::string& name, bool& value, const std::string& help);
  void on_or_off(const std::string& name, bool& value, const std::string& help);
  /// Accepts only whole numbers if `Number` is an integer type. An initial value outside the range means that the
  /// option has no default.
  template <typename Number>
  void number(const std::string& name, Number& value, double min, double max, const std::string& help) {
    add_number(name, static_cast<double>(value), min, max, std::is_integral_v<Number>, help,
               [&value](double given) { value = static_cast<Number>(given); });
  }
  void seconds(const std::string& name, std::chrono::steady_clock::duration& value, double min, double max,
               const std::string& help);
  /// One of `words`, in any letter case.
  void word(const std::string& name, std::string& value, const std::vector<std::string>& words,
            const std::string& help);
  void require(const std::string& name);

  /// Returns false if `--help` or `--version` was given and has been answered. Throws UsageError. If the arguments name
  /// no subcommand, `fallback` is assumed.
  [[nodiscard]] bool parse(std::span<const char* const> arguments, const std::string& fallback = "");
  /// After parsing: the variables that were set to nothing, and so have been treated as unset.
  [[nodiscard]] const std::vector<std::string>& empty_variables() const;

 private:
  struct Shared;
  using Setter = std::function<void(const std::string& source, const std::string& text)>;

  CommandLine(std::shared_ptr<Shared> shared, CLI::App* app) : shared_(std::move(shared)), app_(app) {}
  void add(const std::string& name, const std::string& placeholder, const std::string& help,
           const std::string& fallback, Setter set);
  void add_number(const std::string& name, double fallback, double min, double max, bool whole, const std::string& help,
                  std::function<void(double)> set);

  std::shared_ptr<Shared> shared_;
  CLI::App* app_;
  bool from_environment_ = false;
};

}  // namespace drover
