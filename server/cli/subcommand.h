// What `main` knows of a subcommand.
#pragma once

#include <functional>

#include "common/program/command_line.h"

namespace drover {

struct Subcommand {
  /// Runs the subcommand, once the command line has been parsed, and returns the exit status.
  using Action = std::function<int()>;

  const char* name;
  const char* description;
  /// Declares the subcommand's options. The action owns the variables that parsing fills in.
  Action (*declare)(CommandLine& command);
};

}  // namespace drover
