#include "server/service/authenticator.h"

#include "server/service/admin_token.h"
#include "server/service/join_token.h"

namespace drover {

Authenticator make_authenticator(const Credentials& credentials) {
  return [credentials](const v1::Hello& hello) -> Admission {
    if (!hello.admin_token().empty()) {
      if (is_same_secret(hello.admin_token(), credentials.admin_token)) return {.admin = true};
      return {.refusal = "the admin token is wrong"};
    }
    if (credentials.token_secret.empty()) return {};
    return check_join_token(hello.token(), credentials.token_secret, credentials.token_audience,
                            std::chrono::system_clock::now());
  };
}

}  // namespace drover
