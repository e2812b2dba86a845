// The real server on the loopback, with clients that know only the core of the protocol.
#include <fmt/format.h>

#include "common/program/http_get.h"
#include "tests/support/matchers.h"
#include "tests/support/process.h"
#include "tests/support/raw_client.h"

namespace drover {
namespace {

using testing::HasSubstr;

std::string chasers(Vec2 seeker, Vec2 pursuer) {
  return fmt::format(R"([world]
size = [400, 100]
[player]
spawn = [20, 50]
[kinds.seeker]
max_speed = 10
max_force = 50
behaviors = [{{ type = "seek", target = "player", radius = 12 }}]
[kinds.pursuer]
max_speed = 10
max_force = 50
behaviors = [{{ type = "pursue", target = "player", radius = 12, max_prediction = 4 }}]
[[spawns]]
kind = "seeker"
at = [{}, {}]
[[spawns]]
kind = "pursuer"
at = [{}, {}]
)",
                     seeker.x, seeker.y, pursuer.x, pursuer.y);
}

std::optional<Vec2> position_in(const v1::Snapshot& snapshot, std::uint32_t id) {
  const v1::AgentColumns& agents = snapshot.agents();
  const auto index = static_cast<int>(std::ranges::find(agents.id(), id) - agents.id().begin());
  return index < agents.id_size() ? std::optional(Vec2{agents.x(index), agents.y(index)}) : std::nullopt;
}

TEST(Chase, ASeekerClosesInOnAStillPlayerAndTheCatchReachesIt) {
  const RunningServer server(chasers({30, 50}, {300, 50}));
  RawClient client(server.port());
  const v1::Welcome welcome = client.join();
  EXPECT_EQ(welcome.player_id(), 3);
  EXPECT_EQ(from_wire(welcome.position()), (Vec2{20, 50}));
  EXPECT_EQ(welcome.tick_rate(), 60);
  EXPECT_EQ(welcome.snapshot_rate(), 20);
  const v1::Snapshot first = client.next_snapshot();
  EXPECT_GT(position_in(first, 1).value().x, 25);
  EXPECT_FALSE(position_in(first, 2)) << "out of view";

  const v1::Contact contact = client.next(v1::ServerMessage::kEvent).event().contact();
  EXPECT_EQ(welcome.kinds(static_cast<int>(contact.kind())).name(), "seeker");
  EXPECT_THAT(from_wire(contact.position()), IsNear(20, 50, 1));
}

TEST(Chase, APursuerCatchesARunningPlayerSoonerThanASeeker) {
  const RunningServer server(chasers({28, 39}, {28, 61}));
  RawClient client(server.port());
  client.join();
  std::map<std::uint32_t, std::uint64_t> caught_at;
  const std::uint64_t start = client.next_snapshot().tick();
  for (std::uint32_t sequence = 1; caught_at.size() < 2 && sequence < 2000; ++sequence) {
    const v1::ServerMessage message = client.receive().value();
    if (message.has_event()) caught_at.emplace(message.event().contact().agent_id(), message.event().tick());
    // The player keeps pace with the server's ticks, and not with this machine's clock.
    if (message.has_snapshot())
      client.send(
          input_message(sequence, {20 + 7.5F * static_cast<float>(message.snapshot().tick() - start) / 60, 50}));
  }
  EXPECT_LT(caught_at.at(2), caught_at.at(1));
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
  RunningServer server(chasers({1, 1}, {2, 2}));
  const std::string port = std::to_string(server.port());
  EXPECT_EQ(server.status("agents"), 2);
  EXPECT_TRUE(eventually([&] { return server.status("tick") > 5; }));
  EXPECT_EQ(http_get("127.0.0.1", server.port(), "/healthz?probe=1").status, 200);
  EXPECT_EQ(http_get("127.0.0.1", server.port(), "/v1/play").status, 426);
  EXPECT_EQ(http_get("127.0.0.1", server.port(), "/nothing").status, 404);
  EXPECT_THAT(RawClient(server.port()).upgrade("Sec-WebSocket-Protocol: other, drover.v1\r\n"),
              HasSubstr("Protocol: drover.v1\r\n"));
  EXPECT_EQ(run({"drover-server", "health"}, {"DROVER_PORT=" + port}).status, 0);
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
  EXPECT_EQ(
      http_get("127.0.0.1", static_cast<std::uint16_t>(std::stoi(log.substr(log.rfind(':') + 1))), "/healthz").status,
      503);
  server.signal(SIGTERM);
  EXPECT_EQ(server.wait(), 0);
}

TEST(BadClients, AreToldWhyAndDisturbNobody) {
  const RunningServer server(kEmptyScenario, {"--hello-timeout", "2"});
  RawClient honest(server.port());
  honest.join();
  const RawClient mute(server.port());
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
  EXPECT_EQ(reason_for([](RawClient& /*c*/) {}), v1::GOODBYE_REASON_TIMED_OUT);
  EXPECT_EQ(reason_for([](RawClient& c) {
              c.send(hello_message());
              for (std::uint32_t i = 1; i < 5000; ++i) c.send(input_message(i, {1, 1}));
            }),
            v1::GOODBYE_REASON_TOO_MANY_MESSAGES);
  EXPECT_EQ(mute.read_to_end(), "");

  const RawClient babbler(server.port());
  babbler.write("\x16\x03\x01 not HTTP\r\n\r\n");
  EXPECT_THAT(babbler.read_to_end(), HasSubstr("400 Bad Request"));

  v1::ClientMessage largest = input_message(1, {51, 50});
  largest.set_padding(std::string(4096 - largest.ByteSizeLong() - 3, 0));
  ASSERT_EQ(largest.ByteSizeLong(), 4096);
  honest.send(largest);
  EXPECT_TRUE(eventually([&] { return honest.next_snapshot().input_sequence() == 1; }));
}

TEST(BadClients, OneThatStopsReadingSkipsSnapshotsAndCostsNoMemory) {
  RunningServer server(
      "[world]\nsize = [60, 60]\nsnapshot_rate = 60\n[kinds.a]\n[[spawns]]\nkind = \"a\"\ncount = 20000\narea = [0, 0, "
      "60, 20]",
      {"--max-plain-agents", "20000", "--idle-timeout", "600"});
  RawClient client(server.port());
  client.join();
  const auto pass_ticks = [&](int ticks) {
    const double start = server.status("tick");
    for (int passed = 10; passed <= ticks; passed += 10)
      ASSERT_TRUE(eventually([&] { return server.status("tick") > start + passed; }));
  };
  pass_ticks(40);
  const std::size_t before = server.process().resident_bytes();
  pass_ticks(150);            // 70 MB of snapshots
#ifndef __SANITIZE_ADDRESS__  // which holds on to freed memory
  EXPECT_LT(server.process().resident_bytes(), before + (15 << 20));
#endif
  const auto now = static_cast<std::uint64_t>(server.status("tick"));
  int stale = 0;
  while (client.next_snapshot().tick() < now) ++stale;
  EXPECT_LT(stale, 30) << before;
}

TEST(BadClients, OneThatAnswersNoPingIsDropped) {
  RunningServer server(kEmptyScenario, {"--idle-timeout", "0.5"});
  RawClient client(server.port());
  client.join();
  EXPECT_TRUE(server.process().eventually_logs("stopped answering pings"));
  EXPECT_TRUE(eventually([&] { return server.status("agents") == 0; }));
}

}  // namespace
}  // namespace drover
