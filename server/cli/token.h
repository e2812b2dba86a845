// The `token` subcommand, which mints what a game's backend would.
#pragma once

#include "common/program/command_line.h"
#include "server/service/join_token.h"

namespace drover {

struct TokenOptions {
  std::string secret;
  JoinClaims claims;
  Duration lifetime = std::chrono::hours(1);
  std::size_t count = 1;
};

void declare(CommandLine& command, TokenOptions& options);
int print_tokens(const TokenOptions& options);

}  // namespace drover
