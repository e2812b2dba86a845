// The real server on the loopback, with clients that know only the core of the protocol.
#include <csignal>

#include "tests/support/matchers.h"
#include "tests/support/process.h"
#include "tests/support/raw_client.h"

namespace drover {
namespace {

using testing::HasSubstr;

/// Players start at (20, 50). The seeker, agent 1, is 10 m from there, and the rock, agent 2, is far out of view.
constexpr const char* kOneSeeker = R"(
  world.size = [400, 100]
  player.spawn = [20, 50]
  spawns = [{ kind = "seeker", at = [30, 50] }, { kind = "rock", at = [300, 50] }]
  kinds.seeker = { max_speed = 10, max_force = 50, behaviors = [{ type = "seek", target = "player" }] }
  kinds.rock = {})";

std::optional<Vec2> position_in(const v1::Snapshot& snapshot, std::uint32_t id) {
  const v1::AgentColumns& agents = snapshot.agents();
  const auto index = static_cast<int>(std::ranges::find(agents.id(), id) - agents.id().begin());
  return index < agents.id_size() ? std::optional(Vec2{agents.x(index), agents.y(index)}) : std::nullopt;
}

TEST(Chase, ASeekerClosesInOnAStillPlayerAndTheCatchReachesIt) {
  const RunningServer server(kOneSeeker, {"--admin-token", "token"});
  // The world stands still until the client has seen the start, however late the client is.
  ASSERT_EQ(server.post("token", R"({"pause":{}})").status, 200);
  RawClient client(server.port());
  const v1::Welcome welcome = client.join();
  EXPECT_EQ(welcome.player_id(), 3);
  EXPECT_EQ(from_wire(welcome.position()), (Vec2{20, 50}));
  EXPECT_EQ(welcome.tick_rate(), 60);
  EXPECT_EQ(welcome.snapshot_rate(), 20);
  const v1::Snapshot first = client.next_snapshot();
  EXPECT_EQ(position_in(first, 1), (Vec2{30, 50}));
  EXPECT_FALSE(position_in(first, 2)) << "out of view";

  ASSERT_EQ(server.post("token", R"({"resume":{}})").status, 200);
  const v1::Contact contact = client.next(v1::ServerMessage::kEvent).event().contact();
  EXPECT_EQ(welcome.kinds(static_cast<int>(contact.kind())).name(), "seeker");
  EXPECT_THAT(from_wire(contact.position()), IsNear(20, 50, 1));
}

TEST(Chase, TwoPlayersSeeEachOtherMoveAndLeave) {
  const RunningServer server(kEmptyScenario);
  RawClient watcher(server.port());
  watcher.join();
  {
    RawClient mover(server.port());
    mover.join();
    mover.send(input_message(1, {51, 49}));
    mover.send(input_message(2, {51, 1000}));
    v1::Snapshot own;
    ASSERT_TRUE(eventually([&] { return (own = mover.next_snapshot()).input_sequence() == 2; }));
    const Vec2 granted = from_wire(own.player_position());
    EXPECT_THAT(granted, IsNear(51, 50, 1.2)) << "the teleport was cut short";
    EXPECT_EQ(position_in(own, 1), (Vec2{50, 50}));
    EXPECT_TRUE(eventually(
        [&] { return distance(position_in(watcher.next_snapshot(), 2).value_or(Vec2{}), granted) < 0.02F; }));
    EXPECT_TRUE(eventually([&] { return server.status("players") == 2; }));
  }
  EXPECT_TRUE(eventually([&] { return !position_in(watcher.next_snapshot(), 2); }));
}

TEST(Server, AnswersHttpAndTheHealthCommand) {
  RunningServer server(kOneSeeker);
  const std::string port = std::to_string(server.port());
  EXPECT_EQ(server.status("agents"), 2);
  EXPECT_TRUE(eventually([&] { return server.status("tick") > 5; }));
  EXPECT_TRUE(eventually([&] { return server.get("/healthz?probe=1").status == 200; }));
  EXPECT_EQ(server.get("/v1/play").status, 426);
  EXPECT_EQ(server.get("/nothing").status, 404);
  EXPECT_THAT(RawClient(server.port()).upgrade("Sec-WebSocket-Protocol: other, drover.v1\r\n"),
              HasSubstr("Protocol: drover.v1\r\n"));
  EXPECT_TRUE(eventually([&] { return run({"drover-server", "health"}, {"DROVER_PORT=" + port}).status == 0; }));
  EXPECT_THAT(run({"drover-server", "--port", port}),
              testing::FieldsAre(1, "", HasSubstr("port " + port + " is already in use")));

  server.process().signal(SIGSTOP);
  EXPECT_THAT(run({"drover-server", "health", "--port", port}), testing::FieldsAre(1, "", HasSubstr("not healthy")));
  server.process().signal(SIGCONT);
}

TEST(Server, SaysGoodbyeAndExitsCleanlyOnEitherSignal) {
  for (const int signal : {SIGINT, SIGTERM}) {
    RunningServer server(kEmptyScenario, {"--drain", "0.2"});
    RawClient client(server.port());
    client.join("a\nb\x1b{}");
    server.process().signal(signal);
    EXPECT_EQ(client.next_goodbye().reason(), v1::GOODBYE_REASON_SHUTTING_DOWN);
    EXPECT_FALSE(client.receive());
    EXPECT_EQ(server.process().wait(), 0);
    EXPECT_THAT(server.process().err(), HasSubstr(R"(player 1 "a\x0ab\x1b{}")"));
  }
}

TEST(Server, AnEndlessTickHoldsUpNeitherHttpNorASignal) {
  const TemporaryFolder folder;
  const std::string pile =
      "[world]\nsize = [9, 9]\n[kinds.a]\nbehaviors = [{ type = \"separation\" }]\n[[spawns]]\nkind = \"a\"\ncount = "
      "2000000\nat = [4, 4]";
  Process server({"drover-server", folder.write("pile.toml", pile), "--port", "0", "--threads", "1"});
  ASSERT_TRUE(server.eventually_logs("/v1/play"));
  const std::string log = server.err();
  const auto port = static_cast<std::uint16_t>(std::stoi(log.substr(log.rfind(':', log.find("/v1/play")) + 1)));
  EXPECT_EQ(http_get("127.0.0.1", port, "/healthz", kPatience).status, 503);
  server.signal(SIGTERM);
  EXPECT_EQ(server.wait(), 0);
}

TEST(BadClients, AreToldWhyAndDisturbNobody) {
  // The rate is so low that the flood below passes it however slowly the flood is sent.
  const RunningServer server(kEmptyScenario, {"--max-message-rate", "10"});
  RawClient honest(server.port());
  honest.join();
  const auto reason_for = [&](const std::function<void(RawClient&)>& misbehave) {
    RawClient client(server.port());
    client.upgrade();
    misbehave(client);
    const v1::GoodbyeReason reason = client.next_goodbye().reason();
    EXPECT_FALSE(client.receive());
    return reason;
  };
  EXPECT_EQ(reason_for([](RawClient& c) { c.send_frame("\xff\xff\xff"); }), v1::GOODBYE_REASON_BAD_MESSAGE);
  EXPECT_EQ(reason_for([](RawClient& c) { c.send_frame("hello", RawClient::Opcode::kText); }),
            v1::GOODBYE_REASON_BAD_MESSAGE);
  EXPECT_EQ(reason_for([](RawClient& c) { c.send_frame(std::string(4097, 'x')); }),
            v1::GOODBYE_REASON_MESSAGE_TOO_LARGE);
  EXPECT_EQ(reason_for([](RawClient& c) { c.send_frame(std::string(8 << 20, 'x')); }),
            v1::GOODBYE_REASON_MESSAGE_TOO_LARGE);
  EXPECT_EQ(reason_for([](RawClient& c) {
              c.send(hello_message());
              for (std::uint32_t i = 1; i < 5000; ++i) c.send(input_message(i, {1, 1}));
            }),
            v1::GOODBYE_REASON_TOO_MANY_MESSAGES);

  const RawClient not_http(server.port());
  not_http.write("\x16\x03\x01 not HTTP\r\n\r\n");
  EXPECT_THAT(not_http.read_to_end(), HasSubstr("400 Bad Request"));

  v1::ClientMessage largest = input_message(1, {51, 50});
  largest.set_padding(std::string(4096 - largest.ByteSizeLong() - 3, 0));
  ASSERT_EQ(largest.ByteSizeLong(), 4096);
  honest.send(largest);
  EXPECT_TRUE(eventually([&] { return honest.next_snapshot().input_sequence() == 1; }));
}

TEST(BadClients, ThatSayNothingAreDroppedAfterTheHelloTimeoutWhichByDefaultIsFiveSeconds) {
  EXPECT_EQ(default_of_server_option("--hello-timeout"), "5");
  const RunningServer server(kEmptyScenario, {"--hello-timeout", "1"});
  EXPECT_EQ(RawClient(server.port()).read_to_end(), "");

  // A client that is held up for the whole timeout has no WebSocket to be told on, so another takes its place.
  std::optional<RawClient> client;
  ASSERT_TRUE(eventually([&] { return client.emplace(server.port()).upgrade().starts_with("HTTP/1.1 101 "); }));
  EXPECT_EQ(client->next_goodbye().reason(), v1::GOODBYE_REASON_TIMED_OUT);
  EXPECT_FALSE(client->receive());
}

/// Whatever the server keeps for the client comes out once the client reads again, so counting that bounds the memory.
TEST(BadClients, OneThatStopsReadingSkipsSnapshotsWhichThereforeDoNotPileUp) {
  const RunningServer server(R"(world = { size = [60, 60], snapshot_rate = 60 }
                                kinds.a = {}
                                spawns = [{ kind = "a", count = 20000, area = [0, 0, 60, 20] }])",
                             {"--max-plain-agents", "20000"});
  RawClient client(server.port());
  client.join();
  const v1::Snapshot first = client.next_snapshot();
  // Each tick makes a snapshot, and the kernel's buffers, of a few megabytes, hold only some of that size.
  ASSERT_GT(first.ByteSizeLong(), 400'000);
  const std::uint64_t last_unread_tick = first.tick() + 190;
  ASSERT_TRUE(eventually([&] { return server.status("tick") > static_cast<double>(last_unread_tick); }));
  int kept = 0;
  while (client.next_snapshot().tick() < last_unread_tick) ++kept;
  EXPECT_LT(kept, 30);
}

}  // namespace
}  // namespace drover
