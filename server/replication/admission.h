// Who may join, and as what.
#pragma once

#include <functional>
#include <optional>

#include "drover/v1/session.pb.h"
#include "server/replication/settings.h"

namespace drover {

struct Refusal {
  v1::GoodbyeReason reason = v1::GOODBYE_REASON_UNSPECIFIED;
  std::string detail;
};

/// What the tokens in a Hello entitle it to.
struct Admission {
  std::optional<std::string> refusal;  ///< Why they do not let it in.
  std::string subject;                 ///< If not empty, there is one session for it at a time.
  bool may_play = true;                ///< If not, it watches, whatever it asked for.
  bool admin = false;
};

using Authenticator = std::function<Admission(const v1::Hello&)>;

/// The first that the client lists and the server knows. A JSON client gets only plain snapshots.
std::optional<v1::Encoding> choose_encoding(const v1::Hello& hello, bool json);

/// What is wrong with a Hello, whoever sent it.
std::optional<Refusal> find_fault(const v1::Hello& hello, bool json);

}  // namespace drover
