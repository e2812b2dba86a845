// The server's HTTP routes.
#pragma once

#include "server/app/service/command_desk.h"
#include "server/app/status.h"
#include "server/net/counters.h"

namespace drover {

class Site final : public HttpHandler {
 public:
  Site(const Status& status, const NetCounters& counters, CommandDesk& desk, std::string admin_token)
      : status_(status), counters_(counters), desk_(desk), admin_token_(std::move(admin_token)) {}

  std::optional<HttpResponse> on_head(const HttpRequest& request) override;
  std::optional<HttpResponse> on_body(HttpRequest request) override { return desk_.take(std::move(request)); }

 private:
  std::optional<HttpResponse> screen_command(const HttpRequest& request);
  [[nodiscard]] std::optional<HttpResponse> read(const std::string& path) const;

  const Status& status_;
  const NetCounters& counters_;
  CommandDesk& desk_;
  std::string admin_token_;
  std::uint64_t unauthorized_ = 0;
};

}  // namespace drover
