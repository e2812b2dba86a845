// The parts of a running server that need no process of their own.
#include <gmock/gmock.h>

#include <future>

#include "common/program/http_get.h"
#include "server/service/http_routes.h"
#include "server/service/load_shedder.h"
#include "server/service/log.h"
#include "server/service/pacer.h"
#include "server/service/page.h"
#include "tests/support/process.h"

namespace drover {
namespace {

using namespace std::chrono_literals;
using testing::FieldsAre;
using testing::HasSubstr;

/// A server of 100 ticks a second, each with a snapshot, in virtual time.
struct SimulatedServer {
  void run(Duration span, Duration world, Duration snapshot) {
    late = sent = 0;
    for (const Time end = now + span; now < end;) {
      const bool sends = load_shedder.decide_snapshot() == LoadShedder::Decision::kSend;
      const LoadShedder::Cost cost{world, sends ? snapshot : 0ms};
      now = std::max(now, pacer.due()) + cost.world + cost.snapshots;
      load_shedder.record(cost, pacer.period(), now);
      late += pacer.finish_tick(now) ? 1 : 0;
      sent += sends ? 1 : 0;
    }
  }

  LoadShedder load_shedder;
  Pacer pacer{100, 100, {}};
  Time now;
  int late = 0;
  int sent = 0;
};

TEST(LoadShedder, ShedsBeforeAnyTickIsLateHoldsSteadyAndRecovers) {
  SimulatedServer server;
  server.run(5s, 4ms, 4500us);
  EXPECT_FALSE(server.load_shedder.is_overloaded());
  server.run(5s, 4ms, 5500us);
  EXPECT_TRUE(server.load_shedder.is_overloaded());
  EXPECT_EQ(server.late, 0);
  server.run(60s, 4ms, 5500us);
  EXPECT_NEAR(server.sent, 3000, 1);
  server.run(5s, 4ms, 1ms);
  EXPECT_FALSE(server.load_shedder.is_overloaded());
  EXPECT_EQ(server.load_shedder.stride(), 1);
}

TEST(LoadShedder, ShedsAtMostThreeSnapshotsInFourAndNoneThatCostLittle) {
  for (const auto& [snapshot, stride] : {std::pair(Duration(50ms), 4), std::pair(Duration(100us), 1)}) {
    SimulatedServer server;
    server.run(10s, 12ms, snapshot);
    EXPECT_TRUE(server.load_shedder.is_overloaded());
    EXPECT_EQ(server.load_shedder.stride(), stride);
  }
}

TEST(LoadShedder, TakesAStallForNoOverload) {
  SimulatedServer server;
  for (int i = 0; i < 3; ++i) {
    server.run(1s, 1ms, 1ms);
    server.run(1s, 5s, 1ms);
    EXPECT_FALSE(server.load_shedder.is_overloaded());
  }
}

TEST(Log, AnyTextBecomesOneShortLineOfValidUtf8) {
  EXPECT_EQ(as_one_line("Zoë 狼 🐺"), "Zoë 狼 🐺");
  EXPECT_EQ(as_one_line("a\r\n\x1b[2J\xc2\x9b"), R"(a\x0d\x0a\x1b[2J\xc2\x9b)");
  EXPECT_EQ(as_one_line("\xff \xc0\xaf \xed\xa0\x80 \xe2\x80\xa8 \xe7\x8b"),
            R"(\xff \xc0\xaf \xed\xa0\x80 \xe2\x80\xa8 \xe7\x8b)");
  EXPECT_EQ(as_one_line(std::string(1'000'000, 'x')), std::string(2000, 'x') + "...");
}

TEST(Page, ServesItsOwnFilesUnderAStrictPolicyAndNothingElse) {
  const std::vector<PageFile> files{{"/index.html", "<p>"}, {"/app.js", "1"}};
  const auto strict = testing::Contains(testing::Pair("Content-Security-Policy", HasSubstr("default-src 'none'")));
  EXPECT_THAT(serve_page(files, "/").value(), FieldsAre(200, "<p>", HasSubstr("text/html"), strict));
  EXPECT_THAT(serve_page(files, "/app.js").value(), FieldsAre(200, "1", HasSubstr("text/javascript"), strict));
  for (const char* path : {"/../app.js", "//app.js", "/app.js/", "/%61pp.js", "app.js", ""})
    EXPECT_FALSE(serve_page(files, path)) << path;
  EXPECT_THAT(serve_page({}, "/").value().body, HasSubstr("To get the page"));
}

/// Answers commands only when `poll` is called.
class SlowGame final : public GameSource {
 public:
  ReplicationServer& replication() override { throw std::logic_error("it has no clients"); }
  void submit(v1::Command command, Answer answer) override { waiting.emplace_back(command.id(), std::move(answer)); }
  void poll(Time /*now*/) override {
    for (const auto& [id, answer] : std::exchange(waiting, {})) {
      v1::Reply reply;
      reply.set_id(id);
      if (id % 2 == 0) reply.set_error("even");
      answer(reply);
    }
  }
  void advance(Time /*now*/, const std::function<bool()>& /*has_time*/) override {}
  void publish(Time /*due*/) override {}
  void send_snapshots(const SendBudget& /*budget*/) override {}
  [[nodiscard]] GameStatus status() const override { return {}; }
  std::vector<GameLogLine> take_log_lines() override { return {}; }

  std::vector<std::pair<std::uint32_t, Answer>> waiting;
};

class HttpCommands : public testing::Test {
 protected:
  std::future<HttpReply> post(std::size_t id) {
    return std::async(std::launch::async, http_call,
                      HttpCall{.port = server->port(),
                               .method = "POST",
                               .path = "/v1/commands",
                               .json = R"({"pause":{},"id":)" + std::to_string(id) + "}",
                               .bearer = "token",
                               .timeout = 60s});
  }
  bool exchange_until(const std::function<bool()>& holds) {
    return eventually([&] {
      commands.exchange(game, *server);
      return holds();
    });
  }

  SlowGame game;
  Status status;
  NetCounters counters;
  HttpCommandQueue commands;
  HttpRoutes routes{status, counters, commands, "token"};
  std::optional<Server> server{std::in_place, NetSettings{.port = 0, .udp = false}, routes, counters};
};

TEST_F(HttpCommands, WaitInABoundedQueueAndEachGetsItsOwnReply) {
  std::vector<std::future<HttpReply>> replies;
  for (std::size_t id = 1; id <= HttpCommandQueue::kMaxCommands; ++id) replies.push_back(post(id));
  ASSERT_TRUE(exchange_until([&] { return game.waiting.size() == replies.size(); }));
  EXPECT_THAT(post(99).get(), FieldsAre(429, HasSubstr("limit of 64 commands")));
  EXPECT_EQ(http_get("127.0.0.1", server->port(), "/v1/status", 60s).status, 200);

  game.poll({});
  for (std::size_t id = 1; id <= replies.size(); ++id) {
    ASSERT_TRUE(exchange_until([&] { return replies[id - 1].wait_for(0s) == std::future_status::ready; }));
    const HttpReply reply = replies[id - 1].get();
    EXPECT_EQ(reply.status, id % 2 == 0 ? 400 : 200);
    EXPECT_EQ(json_number(reply.body, "id"), id);
  }
}

TEST_F(HttpCommands, OneThatIsStillWaitingIsToldOfAShutdown) {
  std::future<HttpReply> reply = post(1);
  ASSERT_TRUE(exchange_until([&] { return !game.waiting.empty(); }));
  server.reset();
  EXPECT_THAT(reply.get(), FieldsAre(503, HasSubstr("shutting down")));
}

}  // namespace
}  // namespace drover
