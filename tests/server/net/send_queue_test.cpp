#include "server/net/send_queue.h"

#include <gmock/gmock.h>

namespace drover {
namespace {

using enum SocketMessage::Delivery;

std::vector<std::string> drain(SendQueue& queue) {
  std::vector<std::string> messages;
  for (; !queue.empty(); queue.pop()) messages.push_back(queue.front().bytes);
  return messages;
}

TEST(SendQueue, ASlowClientGetsTheNewestSnapshotAndEveryEvent) {
  std::size_t total = 0;
  SendQueue queue(total, 1 << 20);
  for (const SocketMessage& message : std::vector<SocketMessage>{{1, kSnapshot, "being written"},
                                                                 {1, kSnapshot, "stale"},
                                                                 {1, kSnapshotPart, "stale too"},
                                                                 {1, kReliable, "event"},
                                                                 {1, kSnapshot, "new"},
                                                                 {1, kSnapshotPart, "new too"}}) {
    EXPECT_TRUE(queue.push(message));
  }
  EXPECT_THAT(drain(queue), testing::ElementsAre("being written", "event", "new", "new too"));
  EXPECT_EQ(total, 0);
}

TEST(SendQueue, ASlowClientGetsOnlyTheLatestListOfObstacles) {
  std::size_t total = 0;
  SendQueue queue(total, 1 << 20);
  for (const SocketMessage& message : std::vector<SocketMessage>{
           {1, kLatest, "being written"}, {1, kLatest, "stale"}, {1, kReliable, "event"}, {1, kLatest, "new"}}) {
    EXPECT_TRUE(queue.push(message));
  }
  EXPECT_THAT(drain(queue), testing::ElementsAre("being written", "event", "new"));
  EXPECT_EQ(total, 0);
}

TEST(SendQueue, RefusesReliableMessagesPastItsBoundButNotTheGoodbye) {
  std::size_t total = 0;
  SendQueue queue(total, 1 << 30);
  int taken = 0;
  while (taken < 10'000 && queue.push({1, kReliable, std::string(1000, 'x')})) ++taken;
  EXPECT_NEAR(taken, 1000, 50);
  EXPECT_TRUE(queue.push({1, kLast, "goodbye"}));
  EXPECT_EQ(drain(queue).back(), "goodbye");
}

TEST(SendQueue, AllTogetherStayUnderTheServersCapWithRoomLeftForThoseThatKeepUp) {
  std::size_t total = 0;
  const SocketMessage snapshot{1, kSnapshot, std::string(10'000, 'x')};
  std::deque<SendQueue> queues;
  const auto add_stalled = [&](int clients) {
    for (int i = 0; i < clients; ++i) {
      SendQueue& queue = queues.emplace_back(total, 1'000'000);
      EXPECT_TRUE(queue.push(snapshot) && queue.push(snapshot));
    }
  };
  add_stalled(60);
  EXPECT_FALSE(queues.back().empty());
  add_stalled(500);
  EXPECT_LT(total, 1'020'000);
  queues.clear();
  EXPECT_EQ(total, 0);
}

}  // namespace
}  // namespace drover
