// The viewer's frame loop.
#pragma once

#include <atomic>

#include "client/sdk/client.h"

namespace drover {

struct ViewerOptions {
  ClientOptions client;
  Vec2 window{1280, 720};
  float scale = 1;
  double frame_rate = 60;
};

/// Returns when the user quits or `stop` is set.
void run_viewer(const ViewerOptions& options, const std::atomic<bool>& stop);

}  // namespace drover
