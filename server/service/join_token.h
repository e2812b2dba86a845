// The JWTs that admit players: HS256 only, and never without an expiry.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "server/replication/admission.h"

namespace drover {

using WallTime = std::chrono::system_clock::time_point;

struct JoinClaims {
  std::string subject;
  std::string role = "player";
  std::string audience;
  WallTime expires;
};

/// Throws UsageError if the secret is too short to sign with.
void check_token_secret(std::string_view secret);

std::string mint_join_token(const JoinClaims& claims, std::string_view secret);

/// With an empty `audience`, a token must name none.
Admission check_join_token(std::string_view token, std::string_view secret, std::string_view audience, WallTime now);

}  // namespace drover
