// `drover-server replay`.
#pragma once

#include "server/service/serve.h"

namespace drover {

struct ReplayOptions {
  std::string file;
  bool verify = false;
  ServeOptions serving;
};

void declare(CommandLine& command, ReplayOptions& options);
int replay(const ReplayOptions& options);

}  // namespace drover
