// Welcomes and obstacles, which can be large and which many clients share.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <google/protobuf/util/message_differencer.h>

#include <boost/json/parse.hpp>

#include "common/wire/json_writer.h"
#include "tests/support/raw_client.h"
#include "tests/support/rig.h"

namespace drover {
namespace {

using Form = LargeMessage::Form;

/// The message in both forms is what protobuf itself makes of `expected`.
void expect_to_encode_as(const LargeMessage& message, const v1::ServerMessage& expected) {
  v1::ServerMessage parsed;
  ASSERT_TRUE(parse(joined(message, Form::kBinary), parsed));
  EXPECT_TRUE(google::protobuf::util::MessageDifferencer::Equals(parsed, expected)) << parsed.DebugString();
  EXPECT_EQ(boost::json::parse(joined(message, Form::kJson)),
            boost::json::parse(write_json(expected, Zeros::kWritten)));
}

TEST(LargeMessages, AreWhatProtobufWouldHaveWrittenWhole) {
  const auto tiles = std::make_shared<TileMap>(300, 200, 0.5F);
  for (int x = 0; x < 300; x += 2) tiles->set_cost(x, x / 2, 0);
  const std::vector<Obstacle> obstacles{{.points = {{0, 2}}, .radius = 1},
                                        {.shape = Obstacle::Shape::kWall, .points = {{1, 1}, {5, 0}}}};
  for (const Arena& arena : {Arena({150, 100}, Edges::kWall, obstacles, tiles), Arena({9, 9}, Edges::kWrap)}) {
    const auto world = std::make_shared<WorldInfo>(WorldInfo{60, 20, 45, {{.name = "player"}}, arena});
    const WorldDescription description(world, 7);
    v1::ServerMessage expected;
    to_wire(*world, *expected.mutable_welcome());
    expected.mutable_welcome()->set_epoch(7);
    expect_to_encode_as(*large_welcome(description.common_fields(), description.scenery()), expected);
    to_wire(arena.obstacles(), *expected.mutable_obstacles()->mutable_obstacles());
    expect_to_encode_as(*description.all_obstacles(), expected);
  }
  v1::ServerMessage expected;
  expected.mutable_reply()->mutable_scenario()->set_toml(std::string(20'000, '"'));
  expect_to_encode_as(*large_reply(std::make_shared<v1::Reply>(expected.reply()), 0), expected);
}

TEST(LargeMessages, EncodeTheSceneryOnceAndTheTilesOutlastADoor) {
  const auto world = std::make_shared<WorldInfo>();
  world->arena = Arena({64, 64}, Edges::kWall, {}, std::make_shared<TileMap>(64, 64, 1));
  WorldDescription description(world, 1);
  const auto welcome = [&] { return large_welcome(description.common_fields(), description.scenery()); };
  EXPECT_FALSE(welcome()->is_ready(Form::kJson));
  const LargeMessage::Pieces first = welcome()->encode(Form::kJson);
  EXPECT_TRUE(welcome()->is_ready(Form::kJson));
  EXPECT_FALSE(welcome()->is_ready(Form::kBinary));

  description.set_obstacles({{.points = {{5, 5}}, .radius = 1}}, {});
  EXPECT_FALSE(welcome()->is_ready(Form::kJson));
  EXPECT_THAT(first, testing::Contains(description.scenery().tiles->get(Form::kJson)));
}

TEST(Obstacles, AChangeCostsAClientOneObstacleUnlessItKnowsOnlyWholeLists) {
  std::string toml = "world.size = [500, 500]\n";
  for (int i = 0; i < 400; ++i)
    toml += fmt::format("[[obstacles]]\ncircle = {{ center = [{}, 9], radius = 0.4 }}\n", i);
  Rig rig(toml);
  const Peer& modern = rig.connect();
  constexpr ConnectionId kOld = 99;
  rig.injected.events.push_back({kOld, SocketEvent::What::kOpened, "peer", rig.now()});
  rig.injected.events.push_back({kOld, SocketEvent::What::kMessage, hello_message().SerializeAsString(), rig.now()});
  rig.run(0.5);

  for (const char* command :
       {R"({"add_obstacle":{"circle":{"center":[9,99],"radius":2}}})", R"({"remove_obstacle":{"index":200}})"}) {
    ASSERT_EQ(rig.command(command).error(), "");
    rig.tick();
    WireObstacles truth;
    to_wire(rig.world().arena().obstacles(), truth);
    int whole_lists = 0;
    for (const SocketMessage& sent : rig.sent.messages) {
      v1::ServerMessage message;
      ASSERT_TRUE(parse(sent.bytes, message));
      EXPECT_TRUE(sent.connection == kOld ? !message.has_obstacle_changes() : sent.bytes.size() < 100);
      whole_lists += message.obstacles().obstacles_size() == truth.size() ? 1 : 0;
    }
    EXPECT_EQ(whole_lists, 1);
    EXPECT_TRUE(std::ranges::equal(modern.epoch().world.arena.obstacles(), rig.world().arena().obstacles(), {},
                                   &Obstacle::points, &Obstacle::points));
  }
}

}  // namespace
}  // namespace drover
