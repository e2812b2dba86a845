// The C++ SDK and the real server, with a relay between them that stalls and cuts.
#include <gmock/gmock.h>

#include <csignal>

#include "client/sdk/client.h"
#include "tests/support/process.h"
#include "tests/support/relay.h"

namespace drover {
namespace {

using namespace std::chrono_literals;

class BehindARelay : public testing::Test {
 protected:
  static constexpr const char* kAdmin = "an admin's token for a test";
  static constexpr const char* kSecret = "thirty-two bytes or more, for a test";

  static std::string token() {
    const std::string line = run({"drover-server", "token", "--subject", "ada", "--token-secret", kSecret}).out;
    return line.substr(0, line.find('\n'));
  }

  bool play_until(const std::function<bool()>& holds) {
    return eventually([&] {
      network.run_until(Clock::now());
      client.update(Clock::now());
      return holds();
    });
  }

  void play_for(Duration time) {
    play_until([end = Clock::now() + time] { return Clock::now() > end; });
  }

  /// Waits until the server has taken an input that is made from now on.
  void expect_first_player() {
    const Time began = Clock::now();
    ASSERT_TRUE(play_until([&] {
      return client.state() == Client::State::kPlaying && !client.session()->is_stalled() &&
             client.session()->last_answered() > began + 500ms;
    })) << client.problem();
    EXPECT_EQ(client.session()->epoch()->player_id, 1);
    EXPECT_EQ(server.status("agents"), 1);
  }

  void SetUp() override { expect_first_player(); }

  RunningServer server{kEmptyScenario, {"--max-clients", "1", "--admin-token", kAdmin, "--token-secret", kSecret}};
  Network network;
  Relay relay{network, server.port()};
  Client client{network, {.server = {.port = relay.port()}, .session = {.token = token(), .udp = false}}};
};

TEST_F(BehindARelay, APlayerOutlastsAStallOfTheServerAndThePictureCatchesUp) {
  server.process().signal(SIGSTOP);
  play_for(11s);
  EXPECT_TRUE(client.session()->is_stalled());
  server.process().signal(SIGCONT);
  expect_first_player();
  EXPECT_TRUE(play_until([&] { return client.session()->epoch()->timeline.delay_s() < 0.5; }));
}

TEST_F(BehindARelay, APlayerOutlastsAStallOfTheLink) {
  relay.set_stalled(true);
  play_for(11s);
  relay.set_stalled(false);
  expect_first_player();
}

TEST_F(BehindARelay, LostWelcomesAndADeadLinkLeaveOneBody) {
  relay.lose_welcomes(3);
  relay.cut();
  ASSERT_TRUE(play_until([&] { return relay.connections() >= 5; }));
  expect_first_player();
  relay.abandon();
  ASSERT_TRUE(play_until([&] { return client.session()->is_stalled(); }));
  EXPECT_EQ(client.state(), Client::State::kPlaying);
  expect_first_player();
}

TEST_F(BehindARelay, ADeviceThatReturnsAfterAnotherHasJoinedStaysAway) {
  relay.abandon();
  relay.set_stalled(true);
  Client laptop(network, {.server = {.port = server.port()}, .session = {.token = token()}});
  const auto is_laptop_playing = [&] {
    laptop.update(Clock::now());
    return laptop.state() == Client::State::kPlaying;
  };
  ASSERT_TRUE(play_until(is_laptop_playing));
  relay.set_stalled(false);
  ASSERT_TRUE(play_until([&] { return is_laptop_playing() && client.state() == Client::State::kClosed; }));
  EXPECT_THAT(client.problem(), testing::HasSubstr("same subject"));
  EXPECT_EQ(laptop.session()->epoch()->player_id, 2);
}

TEST_F(BehindARelay, ATeleportWithInputsInFlightLandsExactly) {
  relay.set_stalled(true);
  play_for(300ms);
  ASSERT_EQ(server.post(kAdmin, R"({"teleport":{"agent":1,"to":{"x":20,"y":20}}})").status, 200);
  relay.set_stalled(false);
  ASSERT_TRUE(play_until([&] { return client.session()->epoch()->prediction.position().x < 40; }));
  expect_first_player();
  EXPECT_EQ(client.session()->epoch()->prediction.position(), (Vec2{20, 20}));
}

TEST_F(BehindARelay, ARefusalThatWouldOnlyRepeatEndsTheTries) {
  Client misnamed(network, {.server = {.port = relay.port()}, .session = {.name = std::string(65, 'x')}});
  ASSERT_TRUE(play_until([&] {
    misnamed.update(Clock::now());
    return misnamed.state() == Client::State::kClosed;
  }));
  EXPECT_THAT(misnamed.problem(), testing::HasSubstr("64 bytes"));
}

}  // namespace
}  // namespace drover
