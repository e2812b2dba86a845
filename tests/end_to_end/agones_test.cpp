// The real server beside a stand-in for the Agones sidecar, which answers as Agones' REST reference says.
#include <gmock/gmock.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <bit>
#include <csignal>
#include <mutex>

#include "server/net/server.h"
#include "tests/support/process.h"
#include "tests/support/raw_client.h"

namespace drover {
namespace {

constexpr const char* kReady = "POST /ready {}";
constexpr const char* kHealth = "POST /health {}";
constexpr const char* kShutdown = "POST /shutdown {}";

class Sidecar final : public HttpHandler {
 public:
  /// Holds a port, at which connections are refused until `start`.
  Sidecar() : placeholder_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    const int on = 1;
    setsockopt(placeholder_, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    auto address = std::bit_cast<sockaddr>(sockaddr_in{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}});
    socklen_t size = sizeof address;
    if (bind(placeholder_, &address, size) != 0) throw std::runtime_error("cannot bind");
    getsockname(placeholder_, &address, &size);
    port_ = ntohs(std::bit_cast<sockaddr_in>(address).sin_port);
  }
  ~Sidecar() override { close(placeholder_); }

  void start() { server_.emplace(NetSettings{.port = port_, .udp = false}, *this, counters_); }
  [[nodiscard]] Words environment() const { return {"AGONES_SDK_HTTP_PORT=" + std::to_string(port_)}; }
  void allocate() { allocated_ = true; }

  std::ptrdiff_t count(const std::string& call) {
    const std::scoped_lock lock(mutex_);
    return std::ranges::count(calls_, call);
  }
  bool eventually_gets(const std::string& call, std::ptrdiff_t times = 1) {
    return eventually([&] { return count(call) >= times; });
  }
  /// Waits until the server has gone through its round of calls a few more times.
  bool sees_more_rounds() { return eventually_gets(kHealth, count(kHealth) + 3); }

  std::optional<HttpResponse> on_head(const HttpRequest& /*request*/) override { return std::nullopt; }
  std::optional<HttpResponse> on_body(HttpRequest request) override {
    const std::scoped_lock lock(mutex_);
    calls_.push_back(request.method + " " + request.path + " " + request.body);
    if (request.path != "/gameserver") return HttpResponse{200, "{}"};
    return HttpResponse{200, std::string(R"({"status":{"state":")") + (allocated_ ? "Allocated" : "Ready") +
                                 R"(","ports":[{"name":"game-tcp","port":7001},{"name":"game-udp","port":7002}]}})"};
  }

 private:
  int placeholder_;
  std::uint16_t port_ = 0;
  std::atomic<bool> allocated_ = false;
  std::mutex mutex_;
  std::vector<std::string> calls_;
  NetCounters counters_;
  std::optional<Server> server_;
};

TEST(Agones, FollowsAGameFromALateSidecarToSigterm) {
  Sidecar sidecar;
  RunningServer server(kEmptyScenario, {"--agones-linger", "0"}, sidecar.environment());
  ASSERT_TRUE(server.process().eventually_logs("Agones sidecar failed"));
  sidecar.start();
  ASSERT_TRUE(sidecar.eventually_gets(kReady));
  sidecar.allocate();
  ASSERT_TRUE(sidecar.sees_more_rounds());
  {
    v1::ClientMessage hello = hello_message();
    hello.mutable_hello()->add_encodings(v1::ENCODING_COMPACT);
    hello.mutable_hello()->set_udp(true);
    RawClient player(server.port());
    EXPECT_EQ(player.handshake(hello).welcome().udp().port(), 7002);
    EXPECT_TRUE(sidecar.eventually_gets(R"(PATCH /v1beta1/counters/players {"count":"1"})"));
    EXPECT_EQ(sidecar.count(kShutdown), 0);
  }
  EXPECT_TRUE(sidecar.eventually_gets(R"(PATCH /v1beta1/counters/players {"count":"0"})", 2));
  EXPECT_TRUE(sidecar.eventually_gets(kShutdown));
  ASSERT_TRUE(sidecar.sees_more_rounds());
  EXPECT_EQ(RawClient(server.port()).handshake(hello_message()).goodbye().reason(), v1::GOODBYE_REASON_SHUTTING_DOWN);
  EXPECT_EQ(sidecar.count(kReady), 1);
  EXPECT_EQ(sidecar.count(kShutdown), 1);
  server.process().signal(SIGTERM);
  EXPECT_EQ(server.process().wait(), 0);
}

TEST(Agones, AnEmptyServerIsShutDownOnlyOnceItHasBeenAllocated) {
  Sidecar sidecar;
  sidecar.start();
  RunningServer server(kEmptyScenario, {"--agones-wait", "0"}, sidecar.environment());
  ASSERT_TRUE(sidecar.sees_more_rounds());
  EXPECT_EQ(sidecar.count(kShutdown), 0);
  sidecar.allocate();
  EXPECT_TRUE(sidecar.eventually_gets(kShutdown));
  EXPECT_TRUE(server.process().eventually_logs("nobody came"));
}

TEST(Agones, AServerThatIsAlreadyAllocatedIsNotOfferedAgain) {
  Sidecar sidecar;
  sidecar.allocate();
  sidecar.start();
  const RunningServer server(kEmptyScenario, {}, sidecar.environment());
  ASSERT_TRUE(sidecar.sees_more_rounds());
  EXPECT_EQ(sidecar.count(kReady), 0);
}

TEST(Agones, ABadPortIsNamed) {
  EXPECT_THAT(run({"drover-server", "--port", "0"}, {"AGONES_SDK_HTTP_PORT=x"}),
              testing::FieldsAre(2, "", testing::HasSubstr("AGONES_SDK_HTTP_PORT must be a port")));
}

}  // namespace
}  // namespace drover
