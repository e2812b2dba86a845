// The inspector's parts, each on its own.
#include "client/viewer/inspector/inspector.h"

#include <sys/stat.h>

#include "common/geometry/trigonometry.h"
#include "tests/support/matchers.h"
#include "tests/support/process.h"

namespace drover {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

TEST(Camera, PutsTheVantagesDirectionUpTheScreenAndItsCentreBesideThePanel) {
  Camera camera{.center = {50, 50}, .height = 72, .window = {1280, 720}, .covered = 280};
  camera.turn_to({1, 0}, 10);
  EXPECT_THAT(camera.to_pixel({60, 50}), IsNear(500, 260, 0.01));
  EXPECT_THAT(camera.to_world({600, 360}), IsNear(50, 60, 0.001));
  EXPECT_THAT(camera.bounds().size(), IsNear(72, 128, 0.001));
}

TEST(Labels, OfShortArrowsCoverNeitherThoseNorEachOther) {
  const Camera camera{.height = 72, .window = {1280, 720}};
  const std::vector<Label> labels(8, {.at = {1, 0}, .away = {1, 0}, .callout = true});
  const std::vector<Box> boxes = lay_out(labels, std::vector<Vec2>(8, {110, 17}), camera);
  ASSERT_EQ(boxes.size(), 8);
  for (const Box& box : boxes) {
    EXPECT_GT(distance(box.clamp({640, 360}), {640, 360}), 100);
    EXPECT_EQ(std::ranges::count_if(boxes, [&](const Box& other) { return box.overlaps(other); }), 1);
  }
}

class RequestsTest : public testing::Test {
 protected:
  void seek(double seconds) {
    v1::Command command;
    command.mutable_seek()->set_seconds(seconds);
    requests.send_latest("seek", 50ms, {command});
  }

  void flush_at(Duration time) {
    requests.flush(Time(time), [this](const v1::Command& command) {
      sent.push_back(command.seek().seconds());
      return static_cast<std::uint32_t>(sent.size());
    });
  }

  void answer(std::uint32_t id, const std::string& error = "") {
    v1::Reply reply;
    reply.set_id(id);
    reply.set_error(error);
    requests.on_reply(reply);
  }

  Notices notices;
  Requests requests{notices};
  std::vector<double> sent;
};

TEST_F(RequestsTest, ASlowServerHearsOnlyTheFirstAndLastOfADrag) {
  for (int i = 1; i <= 100; ++i) {
    seek(i);
    flush_at(i * 1s);
  }
  answer(1);
  flush_at(101s);
  EXPECT_THAT(sent, ElementsAre(1, 100));
}

TEST_F(RequestsTest, AFastServerIsNotAskedMoreOftenThanTheGap) {
  seek(1);
  flush_at(0ms);
  answer(1);
  seek(2);
  flush_at(49ms);
  EXPECT_THAT(sent, ElementsAre(1));
  flush_at(50ms);
  EXPECT_THAT(sent, ElementsAre(1, 2));
}

TEST_F(RequestsTest, ALostConnectionFreesItsTopicsAndARefusalIsShown) {
  seek(1);
  flush_at(0s);
  requests.clear();
  seek(2);
  flush_at(1s);
  answer(1, "stale");
  answer(2, "seek: this is no replay");
  ASSERT_EQ(notices.all().size(), 1);
  EXPECT_EQ(notices.all().front().text, "seek: this is no replay");
}

v1::Setting number_setting(double min, double max, double usual, const std::string& unit = "") {
  v1::Setting setting;
  setting.set_type(v1::SETTING_TYPE_NUMBER);
  setting.set_min(min);
  setting.set_max(max);
  setting.set_unit(unit);
  *setting.mutable_default_value() = number_value(usual);
  return setting;
}

TEST(SliderScale, RisesWithinTheDeclaredRangeAndFindsItsValueAgain) {
  for (const v1::Setting& setting :
       {number_setting(0, 1000, 1), number_setting(0, 1e12, 10), number_setting(0.01, 100, 0.5),
        number_setting(0, 1, 0.5), number_setting(0.001, 1e6, 1), number_setting(-1000, 1000, 0),
        number_setting(1, kInfinity, kInfinity), number_setting(0, 360, 360, "degrees")}) {
    const SliderScale scale(setting, setting.min());
    double last = setting.min();
    for (int pixel = 0; pixel <= 300; ++pixel) {
      const double value = scale.value_at(static_cast<float>(pixel) / 300);
      ASSERT_GE(value, last) << setting.DebugString();
      ASSERT_LE(value, setting.max());
      ASSERT_NEAR(scale.position_of(value), pixel / 300., 0.035) << setting.DebugString();
      last = value;
    }
  }
}

TEST(SliderScale, KeepsEverydayValuesWithinReachOfAHugeRange) {
  const v1::Setting force = number_setting(0, 1e12, 10);
  EXPECT_THAT(SliderScale(force, 10).position_of(10), testing::AllOf(testing::Gt(0.2), testing::Lt(0.5)));
  EXPECT_EQ(SliderScale(force, 10).value_at(0), 0);
  EXPECT_LT(SliderScale(force, 50'000).position_of(50'000), 1);
  EXPECT_EQ(SliderScale(number_setting(0, kInfinity, kInfinity), 5).value_at(1), kInfinity);
  EXPECT_EQ(SliderScale(number_setting(0, 360, 360, "degrees"), 0).value_at(0.75F), 270);
}

TEST(Settings, NumbersAreReadAsPeopleTypeThem) {
  EXPECT_EQ(parse_number(" +2.5 "), 2.5);
  EXPECT_EQ(parse_number("unlimited"), kInfinity);
  EXPECT_EQ(number_value(kInfinity).string_value(), "inf");
  for (const char* bad : {"", " ", "2,5", "nan", "3 m"}) EXPECT_EQ(parse_number(bad), std::nullopt) << bad;
}

WorldInfo small_world() {
  return {.kinds = {{.name = "player", .radius = 0.5F}, {.name = "ox", .radius = 2, .max_speed = 4}}};
}

TEST(AgentSelection, AClickTakesTheNearestThatItIsOnOrJustBeside) {
  const std::vector<AgentView> agents{{1, 1, {10, 10}}, {2, 0, {13, 10}}};
  const Camera camera{.height = 72, .window = {1280, 720}};  // so the slack of 12 pixels is 1.2 m
  EXPECT_EQ(pick(agents, small_world(), camera, {7, 10}), agents.data());
  EXPECT_EQ(pick(agents, small_world(), camera, {12, 10}), &agents[1]);
  EXPECT_EQ(pick(agents, small_world(), camera, {15, 10}), nullptr);
}

TEST(AgentSelection, SteppingGoesRoundTheNpcsInOrderOfId) {
  const std::vector<AgentView> agents{{9, 1}, {3, 1}, {5, 0}, {7, 1}};
  EXPECT_EQ(next_agent(agents, 0, true), 3);
  EXPECT_EQ(next_agent(agents, 3, true), 7);
  EXPECT_EQ(next_agent(agents, 9, true), 3);
  EXPECT_EQ(next_agent(agents, 3, false), 9);
  EXPECT_EQ(next_agent(std::span(agents).first(1), 9, true), 9);
  EXPECT_EQ(next_agent({}, 3, true), 0);
}

TEST(AgentSelection, ShowsTheExplanationOfTheTickThatIsDrawn) {
  AgentSelection selection;
  selection.select(4);
  const auto explain = [&](std::uint32_t agent, std::uint64_t tick, float x) {
    v1::Explanation explanation;
    explanation.mutable_agent()->set_id(agent);
    explanation.mutable_agent()->set_kind("ox");
    explanation.mutable_agent()->mutable_position()->set_x(x);
    selection.add(tick, explanation);
  };
  const auto shown_at = [&](double tick) {
    selection.show(tick, {}, small_world());
    return selection.agent().value_or(AgentView{}).position.x;
  };
  explain(4, 10, 1);
  explain(4, 12, 2);
  explain(4, 14, 3);
  EXPECT_EQ(shown_at(12.4), 2);
  explain(4, 14, 4);  // paused, and tuned
  explain(5, 14, 5);
  EXPECT_EQ(shown_at(14), 4);
}

void add_view(v1::Explanation& explanation, float radius, float degrees) {
  v1::FieldOfView& view = *explanation.add_behaviors()->mutable_view();
  view.set_radius(radius);
  view.set_angle(to_radians(degrees));
}

bool covers(const Mesh& mesh, Vec2 point) {
  const auto corners = mesh.vertices();
  for (std::size_t i = 0; i < corners.size(); i += 3) {
    const auto side = [&](std::size_t from, std::size_t to) {
      return cross(corners[i + to].position - corners[i + from].position, point - corners[i + from].position) > 0;
    };
    if (side(0, 1) == side(1, 2) && side(1, 2) == side(2, 0)) return true;
  }
  return false;
}

TEST(ExplanationOverlay, TheShadeCoversJustWhatNoBehaviourSees) {
  v1::Explanation explanation;
  add_view(explanation, 20, 90);
  add_view(explanation, 5, 270);
  const AgentView agent{1, 1, {50, 50}, {}, {0, 1}};
  const Camera camera{.center = {50, 50}, .height = 72, .window = {1280, 720}};
  const WorldInfo world = small_world();
  DrawList draw_list;
  ExplanationOverlay{explanation, agent, world, camera, {}, {}, 1, draw_list}.add_shade();
  for (const Vec2 seen : {Vec2{51, 69}, Vec2{54.5F, 50.3F}}) EXPECT_FALSE(covers(draw_list.mesh, seen)) << seen;
  for (const Vec2 unseen : {Vec2{51, 71}, Vec2{56, 50.3F}, Vec2{50.3F, 45.5F}, Vec2{-10, 15}})
    EXPECT_TRUE(covers(draw_list.mesh, unseen)) << unseen;
}

TEST(ExplanationOverlay, AWallCastsAShadowInWhatTransitionsWatch) {
  v1::Explanation explanation;
  explanation.mutable_view()->set_radius(30);
  explanation.mutable_view()->set_angle(kPi);
  const AgentView agent{1, 1, {50, 50}, {}, {1, 0}};
  const Camera camera{.center = {50, 50}, .height = 72, .window = {1280, 720}};
  WorldInfo world = small_world();
  world.arena = Arena({100, 100}, Edges::kWall, {{.shape = Obstacle::Shape::kWall, .points = {{60, 45}, {60, 55}}}});
  DrawList draw_list;
  ExplanationOverlay{explanation, agent, world, camera, {}, {}, 1, draw_list}.add_shade();
  EXPECT_FALSE(covers(draw_list.mesh, {59, 51}));
  EXPECT_TRUE(covers(draw_list.mesh, {61, 51}));
  EXPECT_FALSE(covers(draw_list.mesh, {61, 60}));
}

TEST(ExplanationOverlay, ForcesAreToScaleUpToTheUsualAndStayOnTheScreenBeyond) {
  EXPECT_FLOAT_EQ(force_pixels(10, 10), 2 * force_pixels(5, 10));
  EXPECT_GT(force_pixels(100, 10), force_pixels(50, 10));
  EXPECT_LT(force_pixels(1e12F, 0), 360);
}

TEST(SampleGrid, NeverAsksForMoreThanTheServerGives) {
  for (const Vec2 window : {Vec2{320, 240}, Vec2{1280, 720}, Vec2{8192, 8192}}) {
    for (const float height : {5.F, 60.F, 5000.F}) {
      const Camera camera{.center = {2000, 2000}, .height = height, .window = window, .right = normalize({1, 1})};
      const SampleGrid grid = SampleGrid::of(camera, {4096, 4096});
      EXPECT_LE((grid.area.size().x / grid.spacing + 1) * (grid.area.size().y / grid.spacing + 1), 4096);
      EXPECT_TRUE(grid.area.contains(camera.center));
    }
  }
}

TEST(Trails, FollowAnAgentButNotThroughATeleport) {
  Trails trails;
  std::vector<AgentView> agents{{1, 1}};
  double seconds = 0;
  for (const float x : {10.F, 11.F, 12.F, 60.F, 61.F}) {
    agents[0].position = {x, 10};
    trails.observe(agents, {{}, {100, 100}}, seconds += 0.2, 0);
  }
  DrawList draw_list;
  trails.add(agents, small_world(), {.height = 72, .window = {1280, 720}}, draw_list);
  EXPECT_TRUE(covers(draw_list.mesh, {10.4F, 10.01F}));
  EXPECT_TRUE(covers(draw_list.mesh, {60.4F, 10.01F}));
  EXPECT_FALSE(covers(draw_list.mesh, {30, 10.01F}));
}

TEST(TickTimes, AreTheDifferencesOfTheTotals) {
  TickTimes times;
  for (const auto& [ticks, seconds] : {std::pair(100, 1.), std::pair(110, 1.02), std::pair(110, 1.02)}) {
    v1::Timings totals;
    totals.set_ticks(ticks);
    totals.add_systems()->set_name("steer");
    totals.mutable_systems(0)->set_seconds(seconds);
    times.add(totals);
  }
  EXPECT_THAT(times.samples(), ElementsAre(ElementsAre(testing::FloatEq(2))));
}

PendingSave saving_to(const std::string& path) {
  v1::ScenarioText scenario;
  scenario.set_toml("new");
  scenario.add_files("keep.tmx");
  PendingSave pending_save({"keep", scenario});
  EXPECT_EQ(std::exchange(pending_save.path, path), "keep-tuned.toml");
  return pending_save;
}

TEST(PendingSave, AsksBeforeItOverwritesAndAsksAgainForAnotherFile) {
  const TemporaryFolder folder;
  const std::string first = folder.write("first.toml", "old");
  const std::string second = folder.write("second.toml", "old");
  PendingSave pending_save = saving_to(first);
  EXPECT_FALSE(pending_save.save());
  EXPECT_TRUE(pending_save.asks_to_overwrite());
  pending_save.path = second;
  EXPECT_FALSE(pending_save.save());
  EXPECT_EQ(read_text(second), "old");
  EXPECT_TRUE(pending_save.save());
  EXPECT_EQ(read_text(first), "old");
  EXPECT_EQ(read_text(second), "new");
  EXPECT_THAT(pending_save.missing_files(), ElementsAre("keep.tmx"));
}

TEST(PendingSave, ReplacesAFileWholeEvenThroughALink) {
  const TemporaryFolder folder;
  const std::string file = folder.write("real.toml", "old");
  std::filesystem::create_hard_link(file, folder.path("open in an editor"));
  std::filesystem::create_symlink(file, folder.path("link.toml"));
  PendingSave pending_save = saving_to(" " + folder.path("link.toml") + " ");
  EXPECT_FALSE(pending_save.save());
  EXPECT_TRUE(pending_save.save());
  EXPECT_EQ(read_text(file), "new");
  EXPECT_EQ(read_text(folder.path("open in an editor")), "old");
  EXPECT_TRUE(std::filesystem::is_symlink(folder.path("link.toml")));
}

TEST(PendingSave, SaysWhyItCannot) {
  const TemporaryFolder folder;
  ASSERT_EQ(mkfifo(folder.path("pipe").c_str(), 0600), 0);
  for (const auto& [path, why] :
       {std::pair(folder.path("no/such.toml"), "No such file or directory"),
        std::pair(folder.path(""), "is not a file"), std::pair(folder.path("pipe"), "is not a file"),
        std::pair(std::string(" "), "give the file a name")}) {
    PendingSave pending_save = saving_to(path);
    EXPECT_FALSE(pending_save.save());
    EXPECT_THAT(pending_save.problem(), HasSubstr(why));
  }
}

}  // namespace
}  // namespace drover
