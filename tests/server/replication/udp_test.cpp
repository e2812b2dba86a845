// The UDP channel: who is answered, and what happens when UDP fails.
#include <gtest/gtest.h>

#include "tests/support/rig.h"

namespace drover {
namespace {

constexpr const char* kField =
    "[world]\nsize = [2000, 60]\n[player]\nspawn = [30, 30]\n[kinds.a]\nbehaviors = [{ type = \"wander\" "
    "}]\n[[spawns]]\nkind = \"a\"\ncount = 5000";
constexpr Address kElsewhere{{9, 9, 9}};

std::uint64_t snapshots_in(Rig& rig, const Peer& peer, double seconds) {
  const std::uint64_t before = peer.session.counters().snapshots;
  rig.run(seconds);
  return peer.session.counters().snapshots - before;
}

std::vector<std::string> sent_to(Rig& rig, const Address& address, double seconds) {
  std::vector<std::string> datagrams;
  rig.tick();
  rig.run(seconds, [&] {
    for (const Datagram& datagram : rig.sent.datagrams) {
      if (datagram.address == address) datagrams.push_back(datagram.bytes);
    }
  });
  return datagrams;
}

TEST(Udp, TakesOverFromTheWebSocketWithFreshKeysForEachDirectionAndSession) {
  Rig rig(kField, {.settings = {.public_udp_port = 4242}});
  const Peer& one = rig.connect();
  const Peer& other = rig.connect();
  rig.run(1);
  rig.run(1, [&] { EXPECT_TRUE(std::ranges::none_of(rig.sent.messages, &SocketMessage::is_snapshot)); });
  EXPECT_TRUE(one.session.uses_udp());
  EXPECT_EQ(one.session.udp_port(), 4242);
  const std::set<std::string> keys{one.welcome.udp().client_to_server_key(), one.welcome.udp().server_to_client_key(),
                                   other.welcome.udp().client_to_server_key(),
                                   other.welcome.udp().server_to_client_key()};
  EXPECT_EQ(keys.size(), 4);
}

TEST(Udp, AnAddressThatHasNotAnsweredGetsOnlyAChallengeNoLargerThanItsRequest) {
  Rig rig(kField);
  Peer& peer = rig.connect();
  peer.udp_up = false;
  rig.run(0.2);
  const v1::UdpOffer& offer = peer.welcome.udp();
  Sealer sealer(offer.lane_id(), offer.client_to_server_key(), 1000);
  const auto send_from = [&](const Address& address, const v1::ClientMessage& message) {
    rig.injected.datagrams.push_back({address, sealer.seal(message.SerializeAsString()).value(), rig.now()});
    return sent_to(rig, kElsewhere, 0.5);
  };
  v1::ClientMessage message;
  message.mutable_use_udp()->set_enabled(true);
  rig.injected.events.push_back({peer.connection, SocketEvent::What::kMessage, message.SerializeAsString(), rig.now()});
  message.mutable_ping();
  EXPECT_TRUE(send_from(kElsewhere, message).empty()) << "too small to be answered";

  message.set_padding(std::string(16, 0));
  const std::vector<std::string> answers = send_from(kElsewhere, message);
  ASSERT_EQ(answers.size(), 1);
  EXPECT_LE(answers[0].size(), message.ByteSizeLong() + kSealBytes);
  v1::ServerMessage challenge;
  ASSERT_TRUE(parse(Opener(offer.server_to_client_key()).open(answers[0]).value(), challenge));

  message.mutable_challenge()->set_nonce(challenge.challenge().nonce() + 1);
  EXPECT_EQ(send_from(kElsewhere, message).size(), 1) << "a wrong answer is only challenged again";
  *message.mutable_challenge() = challenge.challenge();
  EXPECT_EQ(send_from(kElsewhere, message).size(), 10) << "the right one starts the snapshots";
}

TEST(Udp, TruncatedAlteredReplayedAndRandomDatagramsChangeNothingButACounter) {
  Rig attacked(kField);
  Rig calm(kField);
  Peer& peer = attacked.connect();
  peer.session.move_at({8, 0});
  calm.connect().session.move_at({8, 0});
  std::minstd_rand random(1);
  std::uint64_t forged = 0;
  calm.run(3);
  attacked.run(3, [&] {
    for (const Datagram& datagram : attacked.sent.datagrams) EXPECT_EQ(datagram.address, peer.address);
    const auto honest = std::ranges::find(attacked.client_datagrams, peer.address, &Datagram::address);
    if (honest == attacked.client_datagrams.end()) return;
    std::string altered = honest->bytes;
    altered[random() % altered.size()] ^= 0x10;
    std::string noise(random() % 1400, 0);
    std::ranges::generate(noise, [&] { return static_cast<char>(random()); });
    for (const std::string& bytes : {honest->bytes, honest->bytes.substr(0, random() % honest->bytes.size()), altered,
                                     noise, honest->bytes.substr(0, 4) + noise}) {
      attacked.injected.datagrams.push_back({kElsewhere, bytes, attacked.now()});
      ++forged;
    }
  });
  EXPECT_GT(forged, 500);
  EXPECT_EQ(attacked.replication().status().refused_datagrams, forged);
  EXPECT_EQ(attacked.world().hash(), calm.world().hash());
  EXPECT_TRUE(peer.session.uses_udp());
}

TEST(Udp, ASessionSurvivesAChangeOfSourcePort) {
  Rig rig(kField);
  Peer& peer = rig.connect({}, {.latency_ms = 30});
  peer.session.move_at({8, 0});
  rig.run(2);
  peer.address = kElsewhere;
  EXPECT_GE(snapshots_in(rig, peer, 2), 36);
  EXPECT_TRUE(peer.session.uses_udp());
  EXPECT_EQ(peer.session.counters().corrections, 0);
}

TEST(Udp, WhereItIsBlockedPlayGoesOnByWebSocketAndReturnsWhenItOpens) {
  for (const auto& [up, down] : {std::pair(false, false), std::pair(true, false), std::pair(false, true)}) {
    Rig rig(kField);
    Peer& peer = rig.connect({}, {.latency_ms = 30});
    peer.session.move_at({8, 0});
    for (int round = 0; round < 2; ++round) {  // from the start, and then midway
      peer.udp_up = up;
      peer.udp_down = down;
      EXPECT_GE(snapshots_in(rig, peer, 5), 80);
      EXPECT_FALSE(peer.session.uses_udp());
      peer.udp_up = peer.udp_down = true;
      rig.run(3);
      EXPECT_TRUE(peer.session.uses_udp());
    }
    EXPECT_EQ(peer.session.counters().corrections, 0) << up << down;
    EXPECT_EQ(peer.wrong_states, 0);
  }
}

TEST(Udp, APathThatDropsLargeDatagramsIsTriedLessAndLess) {
  Rig rig(kField);
  Peer& peer = rig.connect();
  peer.largest_datagram_down = 100;
  rig.run(30);
  EXPECT_GT(snapshots_in(rig, peer, 30), 560);
}

}  // namespace
}  // namespace drover
