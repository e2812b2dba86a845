// Says why there is no connection, and lets the user correct the address or a token.
#pragma once

#include "client/viewer/inspector/inspector.h"

namespace drover {

struct ConnectionForm {
  std::string address;
  std::string token;        ///< Empty to keep the one from the command line.
  std::string admin_token;  ///< The same.
  std::string mistake;      ///< What is wrong with the form as it was last sent.

  /// Returns whether the user has asked to connect with what the form holds.
  bool draw(const std::string& problem, Inspector& inspector);
};

}  // namespace drover
