// Clients' sessions in virtual time: admission, dismissal, resuming, and what they are sent.
#include <gmock/gmock.h>

#include "tests/support/raw_client.h"
#include "tests/support/rig.h"

namespace drover {
namespace {

constexpr const char* kEmpty = "[world]\nsize = [100, 100]";

/// Opens a connection, sends the messages at once, and returns the server's goodbye if one comes within 6 s.
v1::Goodbye answer_to(Rig& rig, const std::vector<std::string>& messages) {
  static ConnectionId connection = 1000;
  rig.injected.events.push_back({++connection, SocketEvent::What::kOpened, "peer", rig.now()});
  for (const std::string& bytes : messages)
    rig.injected.events.push_back({connection, SocketEvent::What::kMessage, bytes, rig.now()});
  v1::ServerMessage last;
  rig.run(6, [&] {
    for (const SocketMessage& message : rig.sent.messages) {
      if (message.connection == connection && message.delivery == SocketMessage::Delivery::kLast)
        last.ParseFromString(message.bytes);
    }
  });
  return last.goodbye();
}

std::string hello_with(const std::function<void(v1::Hello&)>& change) {
  v1::ClientMessage message = hello_message();
  change(*message.mutable_hello());
  return message.SerializeAsString();
}

TEST(ReplicationServer, TellsAClientWhyItIsDismissedAndLeavesTheOthersBe) {
  const std::string hello = hello_message().SerializeAsString();
  std::vector<std::string> flood(600, input_message(1, {1, 1}).SerializeAsString());
  flood.front() = hello;
  v1::ClientMessage odd = input_message(1, {});
  odd.mutable_input()->add_earlier(1);
  const std::vector<std::tuple<std::vector<std::string>, v1::GoodbyeReason, std::string>> cases{
      {{}, v1::GOODBYE_REASON_TIMED_OUT, "5000 ms"},
      {{"\xff\xff\xff"}, v1::GOODBYE_REASON_BAD_MESSAGE, "not a drover.v1.ClientMessage"},
      {{"\x0a\x05\x08\x01\x12\x01\xff"}, v1::GOODBYE_REASON_BAD_MESSAGE, "not a drover.v1.ClientMessage"},
      {{flood.back()}, v1::GOODBYE_REASON_BAD_MESSAGE, "must be Hello"},
      {{hello, hello}, v1::GOODBYE_REASON_BAD_MESSAGE, "second Hello"},
      {{hello, input_message(1, {std::nanf(""), 0}).SerializeAsString()}, v1::GOODBYE_REASON_BAD_MESSAGE, "NaN"},
      {{hello, odd.SerializeAsString()}, v1::GOODBYE_REASON_BAD_MESSAGE, "pairs"},
      {{hello_with([](v1::Hello& h) { h.set_protocol_version(2); })}, v1::GOODBYE_REASON_WRONG_VERSION, "version 1"},
      {{hello_with([](v1::Hello& h) { h.set_name(std::string(65, 'x')); })},
       v1::GOODBYE_REASON_BAD_MESSAGE,
       "64 bytes"},
      {{hello_with([](v1::Hello& h) { h.mutable_encodings()->Add(77); })}, v1::GOODBYE_REASON_NOT_OFFERED, "encodings"},
      {flood, v1::GOODBYE_REASON_TOO_MANY_MESSAGES, "500 messages a second"}};

  Rig rig(kEmpty);
  const Peer& bystander = rig.connect();
  for (const auto& [messages, reason, words] : cases) {
    const v1::Goodbye goodbye = answer_to(rig, messages);
    EXPECT_EQ(goodbye.reason(), reason) << words;
    EXPECT_THAT(goodbye.detail(), testing::HasSubstr(words));
    EXPECT_EQ(rig.world().agent_count(), 1) << words;
  }
  EXPECT_EQ(bystander.session.counters().snapshots, 6 * 20 * cases.size());
}

TEST(ReplicationServer, SkipsStaleInputsAndMessagesFromALaterRelease) {
  Rig rig(kEmpty);
  v1::ClientMessage other_epoch = input_message(9, {49, 49});
  other_epoch.mutable_input()->set_epoch(2);
  const v1::Goodbye none = answer_to(
      rig, {hello_message().SerializeAsString(), "\x6a\x01\x01", input_message(5, {51, 50}).SerializeAsString(),
            input_message(4, {50, 50}).SerializeAsString(), other_epoch.SerializeAsString()});
  EXPECT_EQ(none.detail(), "");
  EXPECT_EQ(rig.world().find(1).value().position, (Vec2{51, 50}));
}

TEST(ReplicationServer, RefusesAClientPastItsLimitByName) {
  Rig rig(kEmpty, {.settings = {.max_clients = 2}});
  rig.connect();
  rig.connect({.spectator = true});
  const Peer& third = rig.connect();
  rig.run(0.1);
  EXPECT_EQ(third.session.goodbye().value().reason(), v1::GOODBYE_REASON_SERVER_FULL);
  EXPECT_THAT(third.session.goodbye().value().detail(), testing::HasSubstr("limit of 2 clients"));
}

TEST(Resuming, WithinThirtySecondsGetsThePlayerBackWithNewKeysAndANewSecret) {
  Rig rig(kEmpty, {.settings = {.max_clients = 1}});
  Peer& first = rig.connect();
  rig.run(0.1);
  first.session.move_to({60, 50});
  rig.run(2);
  rig.cut(first);
  rig.run(29);
  EXPECT_EQ(rig.replication().status().away, 1);

  const Peer& second = rig.connect({}, {}, first.session.resume_secret());
  rig.run(1);
  EXPECT_TRUE(second.welcome.resumed());
  EXPECT_EQ(second.id(), first.id());
  EXPECT_NEAR(second.welcome.position().x(), 60, 1e-3);
  EXPECT_NE(second.session.resume_secret(), first.session.resume_secret());
  EXPECT_NE(second.welcome.udp().client_to_server_key(), first.welcome.udp().client_to_server_key());
  EXPECT_TRUE(second.session.uses_udp());
}

TEST(Resuming, ClosesTheOldSocketAndUsesUpTheSecret) {
  Rig rig(kEmpty);
  const Peer& first = rig.connect();
  rig.run(1);
  const Peer& second = rig.connect({}, {}, first.session.resume_secret());
  rig.run(1);
  const Peer& thief = rig.connect({}, {}, first.session.resume_secret());
  rig.run(40);
  EXPECT_EQ(first.session.goodbye().value().reason(), v1::GOODBYE_REASON_REPLACED);
  EXPECT_EQ(second.id(), first.id());
  EXPECT_FALSE(second.session.goodbye());
  EXPECT_FALSE(thief.welcome.resumed());
  EXPECT_EQ(rig.world().agent_count(), 2);
}

TEST(Resuming, APlayerIsKeptOnlyIfAskedForNotLeftAndNotForLong) {
  Rig rig(kEmpty);
  Peer& plain = rig.connect({.resumable = false});
  Peer& leaver = rig.connect();
  Peer& dropped = rig.connect();
  rig.run(1);
  leaver.session.leave();
  rig.cut(plain);
  rig.cut(dropped);
  rig.run(0.1);
  EXPECT_EQ(rig.world().agent_count(), 1);
  rig.run(30);
  EXPECT_EQ(rig.world().agent_count(), 0);
  const Peer& late = rig.connect({}, {}, dropped.session.resume_secret());
  rig.run(0.1);
  EXPECT_FALSE(late.welcome.resumed());
  EXPECT_EQ(late.id(), 4);
}

TEST(Snapshots, ThatAreSpreadOverTicksAllGoOutAndCauseNoCorrection) {
  Rig rig(R"(world.size = [200, 200]
             kinds.walker.behaviors = [{ type = "wander" }]
             spawns = [{ kind = "walker", count = 200 }])");
  rig.snapshots_per_tick = 3;
  std::vector<Peer*> peers(9);
  for (Peer*& peer : peers) peer = &rig.connect({.input_rate = 60});
  rig.run(1);
  std::vector<std::uint64_t> before;
  for (Peer* peer : peers) {
    peer->session.move_at({static_cast<float>(peer->id()) - 5, 3});
    before.push_back(peer->session.counters().snapshots);
  }
  rig.run(3, [&] {
    const auto is_snapshot = [](const Datagram& datagram) { return datagram.bytes.size() > 60; };
    EXPECT_EQ(std::ranges::count_if(rig.sent.datagrams, is_snapshot), 3);
  });
  for (std::size_t i = 0; i < peers.size(); ++i) {
    EXPECT_NEAR(static_cast<double>(peers[i]->session.counters().snapshots - before[i]), 60, 1);
    EXPECT_EQ(peers[i]->session.counters().corrections, 0);
    EXPECT_EQ(peers[i]->wrong_states, 0);
  }
}

TEST(Snapshots, WhenRoundsTakeLongerThanFramesEveryClientGetsTheSameLowerRate) {
  Rig rig(R"(world.size = [200, 200]
             kinds.walker.behaviors = [{ type = "wander" }]
             spawns = [{ kind = "walker", count = 200 }])");
  rig.snapshots_per_tick = 2;
  std::vector<Peer*> peers(12);
  for (Peer*& peer : peers) peer = &rig.connect({.input_rate = 20});
  rig.run(2);
  std::vector<SessionCounters> before;
  before.reserve(peers.size());
  for (const Peer* peer : peers) before.push_back(peer->session.counters());
  for (Peer* peer : peers) peer->sent_on_websocket = 0;
  rig.run(5);
  for (std::size_t i = 0; i < peers.size(); ++i) {
    const SessionCounters& after = peers[i]->session.counters();
    EXPECT_NEAR(static_cast<double>(after.snapshots - before[i].snapshots), 50, 1);
    EXPECT_EQ(after.deferred + after.corrections + peers[i]->wrong_states, 0);
    EXPECT_EQ(peers[i]->sent_on_websocket, 0) << "a slow server is no reason to copy inputs to the WebSocket";
  }
  EXPECT_NEAR(static_cast<double>(rig.replication().status().skipped_frames), 70, 2);
}

TEST(Inputs, ThatGoUnacknowledgedAreRepeatedOnlyForAQuarterOfASecond) {
  Rig rig(kEmpty);
  rig.connect({.input_rate = 20});
  rig.run(2);
  const auto largest_datagram = [&](double seconds) {
    std::size_t largest = 0;
    rig.run(seconds, [&] {
      for (const Datagram& datagram : rig.client_datagrams) largest = std::max(largest, datagram.bytes.size());
    });
    return largest;
  };
  const std::size_t usual = largest_datagram(1);
  rig.server().world_listens = false;
  EXPECT_THAT(largest_datagram(4), testing::AllOf(testing::Gt(usual), testing::Lt(usual + 6 * sizeof(Vec2))));
}

/// The bytes of every snapshot that 12 clients are sent in a second. The crowd is large enough to be captured in three
/// ranges, and the clients' different delays call for shared deltas of several ages.
std::vector<std::string> snapshots_made_on(int threads) {
  Rig rig(R"(world = { size = [90, 90], tick_rate = 20 }
             kinds.walker.behaviors = [{ type = "wander" }]
             spawns = [{ kind = "walker", count = 9000 }])",
          {.settings = {.client_budget = 1'000'000}, .threads = threads});
  std::vector<const Peer*> peers;
  peers.reserve(12);
  for (int i = 0; i < 12; ++i) peers.push_back(&rig.connect({.udp = false}, {.latency_ms = 50. * (i % 3)}));
  std::vector<std::string> snapshots;
  rig.run(1, [&] {
    for (const SocketMessage& message : rig.sent.messages) {
      if (message.is_snapshot()) snapshots.push_back(message.bytes);
    }
  });
  for (const Peer* peer : peers) {
    EXPECT_GT(peer->updates.size(), 5000);
    EXPECT_EQ(peer->wrong_states, 0);
  }
  return snapshots;
}

TEST(Snapshots, AreTheSameBytesOnAnyNumberOfThreads) { EXPECT_TRUE(snapshots_made_on(1) == snapshots_made_on(4)); }

TEST(Chase, APursuerCatchesARunningPlayerSoonerThanASeeker) {
  // The two chasers start at mirror images of each other, on either side of the player's course.
  Rig rig(R"(world.size = [400, 100]
             player.spawn = [20, 50]
             spawns = [{ kind = "seeker", at = [28, 39] }, { kind = "pursuer", at = [28, 61] }]
             [kinds.seeker]
             max_speed = 10
             max_force = 50
             behaviors = [{ type = "seek", target = "player", radius = 12 }]
             [kinds.pursuer]
             max_speed = 10
             max_force = 50
             behaviors = [{ type = "pursue", target = "player", radius = 12, max_prediction = 4 }])");
  Peer& runner = rig.connect({.compact = false, .udp = false});
  rig.run(0.5);
  runner.session.move_at({7.5F, 0});
  rig.run(10);
  std::map<std::uint32_t, std::uint64_t> first_catch_tick;
  for (const v1::Event& event : runner.events) first_catch_tick.emplace(event.contact().agent_id(), event.tick());
  EXPECT_LT(first_catch_tick.at(2), first_catch_tick.at(1));
}

}  // namespace
}  // namespace drover
