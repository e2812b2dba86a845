// The SDK and the bots, on real sockets.
#include <gmock/gmock.h>

#include <list>

#include "client/sdk/client.h"
#include "tests/support/process.h"
#include "tests/support/workloads.h"

namespace drover {
namespace {

using testing::HasSubstr;

bool play_until(Network& network, Client& client, const std::function<bool()>& holds) {
  return eventually([&] {
    network.run_until(Clock::now());
    client.update(Clock::now());
    return holds();
  });
}

bool is_on_udp(const Client& client) {
  return client.state() == Client::State::kPlaying && client.session()->uses_udp();
}

TEST(Client, PlaysByUdpOverBothIpVersions) {
  const RunningServer server(stream_workload(500), {"--bind", "all"});
  for (const char* host : {"127.0.0.1", "localhost", "::1"}) {
    if (http_get(host, server.port(), "/healthz", kPatience).status == 0)
      GTEST_SKIP() << "this machine has no " << host;
    Network network;
    Client client(network, {.server = {host, server.port()}});
    EXPECT_TRUE(play_until(network, client, [&] {
      return is_on_udp(client) && client.session()->counters().snapshots > 15;
    })) << host;
    EXPECT_EQ(client.session()->counters().decode_errors, 0);
  }
}

TEST(Client, ManyThatAreDroppedTogetherDoNotReturnTogether) {
  const RunningServer server(kEmptyScenario);
  Network network;
  std::list<Client> clients;
  int early = 0;
  for (int i = 0; i < 60; ++i) {
    Client& client = clients.emplace_back(network, ClientOptions{.server = {.port = server.port()}});
    const Time dropped = Clock::now();
    client.disconnect("a test");
    client.update(dropped + std::chrono::milliseconds(250));
    early += client.state() == Client::State::kWaiting ? 0 : 1;
    client.update(Clock::now() + std::chrono::milliseconds(376));
    EXPECT_EQ(client.state(), Client::State::kConnecting);
  }
  EXPECT_NEAR(early, 30, 25);
}

TEST(Client, PlaysByWebSocketWhenTheServerHasNoUdp) {
  const RunningServer server(stream_workload(500), {"--udp", "off"});
  Network network;
  Client client(network, {.server = {.port = server.port()}});
  ASSERT_TRUE(play_until(network, client,
                         [&] { return client.session() != nullptr && client.session()->counters().snapshots > 10; }));
  EXPECT_FALSE(client.session()->uses_udp());
}

TEST(Client, GetsItsPlayerBackAfterADropAndANewOneAfterARestart) {
  std::optional<RunningServer> server(stream_workload(500));
  const std::uint16_t port = server->port();
  Network network;
  Client client(network, {.server = {.port = port}});
  ASSERT_TRUE(play_until(network, client, [&] { return is_on_udp(client); }));
  client.disconnect("the cable was pulled");
  ASSERT_TRUE(play_until(network, client, [&] { return is_on_udp(client); }));
  EXPECT_EQ(client.session()->epoch()->player_id, 501);

  server.reset();
  ASSERT_TRUE(play_until(network, client, [&] { return client.state() == Client::State::kWaiting; }));
  EXPECT_EQ(client.problem(), "the server is shutting down");
  server.emplace(stream_workload(600), Words{"--port", std::to_string(port)});
  ASSERT_TRUE(play_until(network, client, [&] { return is_on_udp(client); }));
  EXPECT_EQ(client.session()->epoch()->player_id, 601);
}

TEST(Bots, StayConnectedAndDecodeEverythingOnABadNetwork) {
  const RunningServer server(stream_workload(2000));
  const TemporaryFolder folder;
  for (const Words& way : {Words{"--transport", "udp"}, Words{"--transport", "ws"}, Words{"--encoding", "plain"}}) {
    Words options{"--connect", server.address(), "--bots", "30",
                  "--pattern", "flee",           "--json", folder.path("out.json")};
    options.insert(options.end(), {"--latency", "75", "--jitter", "20", "--loss", "5", "--duplicate", "5"});
    options.insert(options.end(), way.begin(), way.end());
    const Finished bots = run_bots_until(options, [&](const Finished& /*bots*/) {
      const std::string json = read_text(folder.path("out.json"));
      const bool has_gone_wrong = json_number(json, "dropped") + json_number(json, "decode_errors") > 0;
      const bool has_played = json_number(json, "connected") == 30 && json_number(json, "p50") > 0 &&
                              (way[1] != "udp" || json_number(json, "sessions_on_udp") > 0);
      return has_played || has_gone_wrong;
    });
    EXPECT_EQ(bots.status, 0) << bots.out;
    const std::string json = read_text(folder.path("out.json"));
    EXPECT_EQ(json_number(json, "connected"), 30);
    EXPECT_EQ(json_number(json, "dropped"), 0);
    EXPECT_EQ(json_number(json, "decode_errors"), 0);
    EXPECT_EQ(json_number(json, "sessions_on_udp") > 0, way[1] == "udp");
    EXPECT_GT(json_number(json, "agents_per_snapshot"), 100);
    EXPECT_GT(json_number(json, "p50"), 150 - 40) << "latency includes both ways";
  }
  EXPECT_TRUE(eventually([&] { return server.status("agents") == 2000; }));
}

TEST(Bots, ChurnAndFailOnAMissedThreshold) {
  const RunningServer server(stream_workload(500));
  const TemporaryFolder folder;
  const Finished bots =
      run_bots_until({"--connect", server.address(), "--bots", "5", "--ramp", "0.5", "--churn", "10", "--pattern",
                      "gather", "--max-bits", "1", "--json", folder.path("out.json")},
                     [&](const Finished& /*bots*/) {
                       const std::string json = read_text(folder.path("out.json"));
                       return json_number(json, "sessions") > 5 && json_number(json, "agents_per_snapshot") > 0;
                     });
  EXPECT_THAT(bots, testing::FieldsAre(
                        1, testing::AllOf(HasSubstr("✓ 0 dropped"), testing::ContainsRegex("✗ [0-9.]+ bits")), ""));
  EXPECT_GT(json_number(read_text(folder.path("out.json")), "sessions"), 5);
}

TEST(Bots, OnSeveralThreadsFindTheCapacityAndWriteAPage) {
  const RunningServer server(stream_workload(500), {"--max-clients", "12"});
  const TemporaryFolder folder;
  // The thresholds on time are lifted, so that only the server's limit can end the search.
  const Finished bots = run({"drover-bots", "--connect", server.address(), "--find-capacity", "--step=5", "--threads=3",
                             "--duration=2", "--max-latency=1000000", "--min-snapshot-rate=0", "--max-late-ticks=100",
                             "--json", folder.path("out.json"), "--html", folder.path("out.html")});
  const std::string verdict = "10 bots held. At 15, the server refused bots as full.";
  EXPECT_THAT(bots, testing::FieldsAre(0, testing::StartsWith(verdict), HasSubstr("✗ 15 bots")));
  const std::string json = read_text(folder.path("out.json"));
  EXPECT_EQ(json_number(json, "connected"), 10);
  EXPECT_EQ(json_number(json, "failed_at"), 15);
  EXPECT_THAT(read_text(folder.path("out.html")), testing::AllOf(HasSubstr(verdict), HasSubstr("12 of 15 bots")));
}

TEST(Bots, FightByAimingTheFirstActionAtTheNearestNpc) {
  const TemporaryFolder folder;
  const std::string script = folder.write("game.lua", R"(function on_action(player, action, aim)
  local hit = drover.ray { from = player, toward = aim, range = 100, kind = "post" }
  if action == "shoot" and hit.agent then drover.despawn { agent = hit.agent } end
end)");
  const RunningServer server(R"(world = { size = [30, 30], rules = ")" + script + R"(" }
actions.shoot.rate = 5
kinds.post.radius = 1
spawns = [{ kind = "post", count = 4, area = [0, 0, 30, 8] }])");
  const Process bots(
      {"drover-bots", "--connect", server.address(), "--bots", "1", "--duration", "3600", "--pattern", "fight"});
  EXPECT_TRUE(eventually([&] { return server.status("agents") == 1; })) << "only the bot is left";
}

TEST(Bots, GroupTheirErrorsByCause) {
  const RunningServer server(stream_workload(500), {"--max-clients", "3"});
  const std::string grouped = "2 x could not join: the server is at its limit of 3 clients";
  EXPECT_THAT(run_bots_until_they_report({"--connect", server.address(), "--bots", "5"}, grouped),
              testing::FieldsAre(1, HasSubstr(grouped), ""));
}

}  // namespace
}  // namespace drover
