// Checks a Hello's tokens against the server's secrets.
#pragma once

#include "server/replication/admission.h"

namespace drover {

struct Credentials {
  std::string admin_token;
  std::string token_secret;  ///< If empty, anyone may join.
  std::string token_audience;
};

Authenticator make_authenticator(const Credentials& credentials);

}  // namespace drover
