// The viewer's frame loop.
#pragma once

#include <atomic>

#include "client/sdk/client.h"
#include "common/program/secret.h"

namespace drover {

struct ViewerOptions {
  ClientOptions client;
  std::string address;   ///< As it was given, for the user to correct.
  TlsContext authority;  ///< From --tls-ca, or null.
  /// Their files are read again before each Hello, since a server that has restarted may have new ones.
  Secret token;
  Secret admin_token;
  Vec2 window{1280, 720};
  float scale = 1;
  double frame_rate = 60;
};

/// Returns when the user quits or `stop` is set.
void run_viewer(const ViewerOptions& options, const std::atomic<bool>& stop);

}  // namespace drover
