#include "common/program/command_line.h"

#include <CLI/CLI.hpp>
#include <charconv>
#include <cstdlib>
#include <iomanip>
#include <sstream>

#include "common/program/exit_status.h"

namespace drover {
namespace {

std::string variable_for(const std::string& option) {
  std::string name = "DROVER_";
  for (const char letter : option.substr(option.find_first_not_of('-'))) {
    name += letter == '-' ? '_' : static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  }
  return name;
}

std::string to_text(double number) { return (std::ostringstream() << std::setprecision(15) << number).str(); }

auto switch_for(bool& value) {
  return [&value](const std::string& source, const std::string& text) {
    const std::string word = CLI::detail::to_lower(text);
    value = word == "on" || word == "true" || word == "1";
    if (!value && word != "off" && word != "false" && word != "0")
      throw UsageError(source + " must be on or off, not \"" + text + "\"");
  };
}

/// Kubernetes gives every pod a variable such as `DROVER_PORT=tcp://10.0.0.1:7777` for each Service in its namespace.
bool is_service_link(std::string_view name, std::string_view value) {
  return name.ends_with("_PORT") &&
         (value.starts_with("tcp://") || value.starts_with("udp://") || value.starts_with("sctp://"));
}

}  // namespace

std::string_view version() { return DROVER_VERSION; }

struct CommandLine::Shared {
  /// An environment variable. These are not left to CLI11, whose releases differ on whether a bad value is an error.
  struct Variable {
    const CLI::App* owner = nullptr;
    const CLI::Option* option = nullptr;
    std::string name;
    Setter set;
    const CLI::Option* overridden_by = nullptr;  ///< A second option that overrides this variable.
  };

  CLI::App root;
  std::vector<Variable> variables;
  std::vector<std::string> empty_variables;
};

CommandLine::CommandLine(const std::string& program, const std::string& description)
    : shared_(std::make_shared<Shared>()), app_(&shared_->root) {
  app_->name(program)->description(description)->require_subcommand(0, 1);
  app_->set_version_flag("--version", program + " " + std::string(version()));
  app_->option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  app_->get_formatter()->column_width(34);
}

CommandLine CommandLine::subcommand(const std::string& name, const std::string& description) {
  CLI::App* command = app_->add_subcommand(name, description);
  command->set_version_flag("--version", app_->version());
  return {shared_, command};
}

bool CommandLine::chosen() const { return app_->parsed(); }

void CommandLine::add(const std::string& name, const std::string& placeholder, const std::string& help,
                      const std::string& fallback, Setter set) {
  const std::string variable = variable_for(name);
  const std::string notes =
      (fallback.empty() ? "" : " [default: " + fallback + "]") + (from_environment_ ? " [env: " + variable + "]" : "");
  const auto take = [name, set](const std::string& text) { set(name, text); };
  const CLI::Option* option = app_->add_option_function<std::string>(name, take, help + notes)->type_name(placeholder);
  if (from_environment_) shared_->variables.push_back({app_, option, variable, std::move(set)});
}

void CommandLine::text(const std::string& name, std::string& value, const std::string& placeholder,
                       const std::string& help) {
  add(name, placeholder, help, value,
      [&value](const std::string& /*source*/, const std::string& text) { value = text; });
}

void CommandLine::file(const std::string& name, std::string& value, const std::string& help) {
  add(name, "FILE", help, value, [&value](const std::string& source, const std::string& text) {
    if (text.empty()) throw UsageError(source + " is empty; give a file, or leave the option out");
    value = text;
  });
}

void CommandLine::texts(const std::string& name, std::vector<std::string>& values, const std::string& placeholder,
                        const std::string& help) {
  app_->add_option(name, values, help + "; may be repeated")
      ->type_name(placeholder)
      ->allow_extra_args(false)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

void CommandLine::secret(const std::string& name, Secret& value, const std::string& help, Blank blank) {
  const auto take = [&value, blank](Secret given) {
    if (!value.source.empty()) throw UsageError("give either " + value.source + " or " + given.source + ", not both");
    given.read_file();
    if (blank == Blank::kRefused) given.require_text();
    value = std::move(given);
  };
  add(name, "TEXT", help, "",
      [take](const std::string& source, const std::string& text) { take({.source = source, .given = text}); });
  add(name + "-file", "FILE", "The same, from a file", "",
      [take](const std::string& source, const std::string& file) { take({.source = source, .file = file}); });
  if (!from_environment_) return;
  const std::span pair = std::span(shared_->variables).last(2);
  pair[0].overridden_by = pair[1].option;
  pair[1].overridden_by = pair[0].option;
}

void CommandLine::flag(const std::string& name, bool& value, const std::string& help) {
  const std::string variable = variable_for(name);
  const CLI::Option* option =
      app_->add_flag(name, value, help + (from_environment_ ? " [env: " + variable + "=on]" : ""));
  if (from_environment_) shared_->variables.push_back({app_, option, variable, switch_for(value)});
}

/// Stricter than CLI11, which takes 010 for octal and lets NaN through a range.
void CommandLine::add_number(const std::string& name, double fallback, double min, double max, bool whole,
                             const std::string& help, std::function<void(double)> set) {
  const auto in_range = [min, max](double value) { return value >= min && value <= max; };
  add(name, whole ? "N" : "X", help, in_range(fallback) ? to_text(fallback) : "",
      [=, set = std::move(set)](const std::string& source, const std::string& text) {
        double value = 0;
        const char* end = text.data() + text.size();
        const auto result = std::from_chars(text.data(), end, value);
        if (result.ec == std::errc() && result.ptr == end && in_range(value) && (!whole || value == std::trunc(value)))
          return set(value);
        throw UsageError(source + " must be a " + (whole ? "whole " : "") + "number from " + to_text(min) + " to " +
                         to_text(max) + ", not \"" + text + "\"");
      });
}

void CommandLine::seconds(const std::string& name, std::chrono::steady_clock::duration& value, double min, double max,
                          const std::string& help) {
  using Seconds = std::chrono::duration<double>;
  add_number(name, Seconds(value).count(), min, max, false, help, [&value](double given) {
    value = std::chrono::round<std::chrono::steady_clock::duration>(Seconds(given));
  });
}

void CommandLine::on_or_off(const std::string& name, bool& value, const std::string& help) {
  add(name, "on|off", help, value ? "on" : "off", switch_for(value));
}

void CommandLine::word(const std::string& name, std::string& value, const std::vector<std::string>& words,
                       const std::string& help) {
  const std::string listed = CLI::detail::join(words, "|");
  add(name, listed, help, value, [&value, words, listed](const std::string& source, const std::string& text) {
    value = CLI::detail::to_lower(text);
    if (std::ranges::find(words, value) == words.end())
      throw UsageError(source + " must be one of " + listed + ", not \"" + text + "\"");
  });
}

void CommandLine::require(const std::string& name) { app_->get_option(name)->required(); }

bool CommandLine::parse(std::span<const char* const> arguments, const std::string& fallback) {
  std::vector<std::string> reversed(arguments.rbegin(), arguments.rend() - 1);
  const std::string first = reversed.empty() ? "" : reversed.back();
  const bool named =
      !app_->get_subcommands([&](const CLI::App* command) { return command->get_name() == first; }).empty();
  if (!fallback.empty() && !named && first != "--help" && first != "-h") reversed.push_back(fallback);
  try {
    app_->parse(reversed);
  } catch (const CLI::Success& answer) {
    app_->exit(answer);
    return false;
  } catch (const CLI::ParseError& error) {
    const bool may_be_typo =
        !fallback.empty() && !named && !first.starts_with('-') && first.find('.') == std::string::npos;
    throw UsageError(
        (may_be_typo ? "\"" + first + "\" is not a subcommand, and as an argument of " + fallback + ": " : "") +
        error.what() + "; see --help");
  }
  for (const Shared::Variable& variable : shared_->variables) {
    const char* text = std::getenv(variable.name.c_str());  // NOLINT(concurrency-mt-unsafe): no thread has started
    const bool overruled =
        !variable.option->empty() || (variable.overridden_by != nullptr && !variable.overridden_by->empty());
    if (text == nullptr || !variable.owner->parsed() || overruled || is_service_link(variable.name, text)) continue;
    if (*text == 0) {
      shared_->empty_variables.push_back(variable.name);
    } else {
      variable.set(variable.name, text);
    }
  }
  return true;
}

const std::vector<std::string>& CommandLine::empty_variables() const { return shared_->empty_variables; }

}  // namespace drover
