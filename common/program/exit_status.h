// The exit statuses of every program, and how exceptions map to them.
#pragma once

#include <exception>
#include <iostream>
#include <stdexcept>
#include <string_view>

namespace drover {

inline constexpr int kExitSuccess = 0;
inline constexpr int kExitFailure = 1;
inline constexpr int kExitBadInput = 2;

/// A bad option or file.
class UsageError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// Throws std::runtime_error if anything that was written to standard output has been lost, as on a full disk.
void flush_standard_output();

/// Runs a program's body, and turns an exception into a message and an exit status.
template <typename Body>
int run_program(std::string_view name, const Body& body) noexcept {
  try {
    const int status = body();
    flush_standard_output();
    return status;
  } catch (const std::invalid_argument& error) {
    std::cerr << name << ": " << error.what() << '\n';
    return kExitBadInput;
  } catch (const std::exception& error) {
    std::cerr << name << ": " << error.what() << '\n';
    return kExitFailure;
  }
}

}  // namespace drover
