// Options, declared and parsed alike in every program. It also keeps CLI11, which is slow to compile, in one file.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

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
  /// Whether this subcommand was the one given.
  [[nodiscard]] bool chosen() const;

  /// Options declared after this fall back on an environment variable: `--max-clients` on `DROVER_MAX_CLIENTS`.
  void use_environment() { from_environment_ = true; }

  /// A name with no dashes is a positional argument.
  void text(const std::string& name, std::string& value, const std::string& placeholder, const std::string& help);
  /// Declares `name`, and `name`-file for a file that holds the value, which keeps it out of the list of processes.
  void secret(const std::string& name, std::string& value, const std::string& help);
  void flag(const std::string& name, bool& value, const std::string& help);
  void on_or_off(const std::string& name, bool& value, const std::string& help);
  /// Whole, if the variable's type is. A starting value outside the range stands for "not given".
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

  /// False if `--help` or `--version` has been answered. Throws UsageError. If the arguments name no subcommand,
  /// `fallback` is assumed.
  [[nodiscard]] bool parse(std::span<const char* const> arguments, const std::string& fallback = "");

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
