// The programs' options, and the subcommands that need no network.
#include <gmock/gmock.h>

#include "tests/support/process.h"

namespace drover {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr const char* kCar =
    "[world]\nsize = [99, 99]\ntick_rate = 1\n[kinds.'=<b>,\"x']\n[[spawns]]\nkind = '=<b>,\"x'\nat = [1, "
    "1.1]\nvelocity = [3, 0]";

TEST(CommandLine, EachProgramHasHelpAndAVersion) {
  for (const char* program : {"drover-server", "drover-bots"}) {
    EXPECT_THAT(run({program, "--help"}), testing::FieldsAre(0, HasSubstr("Usage"), ""));
    EXPECT_THAT(run({program, "--version"}),
                testing::FieldsAre(0, testing::ContainsRegex("drover-[a-z]+ [0-9]+\\.[0-9]+"), ""));
  }
}

TEST(CommandLine, ABadOptionOrFileIsNamedAndExitsWithTwo) {
  const TemporaryFolder folder;
  const std::string typo = folder.write("typo.toml", "[world]\nsise = [1, 1]");
  const std::string good = folder.write("good.toml", kCar);
  const std::vector<std::pair<Words, std::string>> cases{
      {{"drover-server", "check", typo}, typo + ":2: world has no key \"sise\""},
      {{"drover-server", typo}, typo + ":2:"},
      {{"drover-server", "--port", "70000"}, "--port must be a whole number from 0 to 65535"},
      {{"drover-server", "--bind", "nowhere"}, "--bind must be an address"},
      {{"drover-server", "--prot", "1"}, "--prot"},
      {{"drover-server", "simulate", "chase"}, "--ticks is required"},
      {{"drover-server", "simulate", "chase", "--ticks", "1", "--simd", "avx"}, "auto|scalar"},
      {{"drover-server", "simulate", "chase", "--ticks", "1", "--trace", folder.path("no/such.csv")}, "cannot write"},
      {{"drover-server", "simulate", good, "--ticks", "1", "--plot", good}, "would overwrite"},
      {{"drover-bots", "--loss", "nan"}, "--loss must be a number from 0 to 100"},
      {{"drover-bots", "--connect", "localhost:none"}, "HOST:PORT"}};
  for (const auto& [command, words] : cases) EXPECT_THAT(run(command), testing::FieldsAre(2, "", HasSubstr(words)));
  EXPECT_EQ(read_text(good), kCar);
}

TEST(CommandLine, AVariableStandsInForAFlagAndTheFlagWins) {
  EXPECT_THAT(run({"drover-server"}, {"DROVER_PORT=many"}),
              testing::FieldsAre(2, "", HasSubstr("DROVER_PORT must be")));
  const Process server({"drover-server", "--port", "0"},
                       {"DROVER_PORT=many", "DROVER_SCENARIO=patrol", "DROVER_THREADS=3"});
  ASSERT_TRUE(server.eventually_logs("listening on ws://127.0.0.1:"));
  EXPECT_THAT(server.err(), AllOf(HasSubstr("\"patrol\""), HasSubstr("on 3 threads")));
}

TEST(CommandLine, ListsTheBuiltInScenariosAndPrintsOneThatChecks) {
  EXPECT_THAT(run({"drover-server", "scenarios"}).out, AllOf(StartsWith("chase "), HasSubstr("behaviors/seek")));
  const TemporaryFolder folder;
  const std::string copy = folder.write("mine.toml", run({"drover-server", "scenarios", "chase"}).out);
  EXPECT_THAT(run({"drover-server", "check", copy}), testing::FieldsAre(0, HasSubstr("400 starling"), ""));
}

TEST(Route, PrintsEachQuerysCostByEitherMethod) {
  const TemporaryFolder folder;
  const std::string map = folder.write("m.map", "type octile\nheight 3\nwidth 5\nmap\n...@.\n.T.@.\n...@.\n");
  const std::string queries = folder.write(
      "m.scen", "version 1\n0 my m.map 5 3 0 0 2 2 4\n0\tm.map\t5\t3\t0\t0\t4\t0\t0\n0 m.map 5 3 4 0 4 0 0\n");
  for (const char* method : {"astar", "flow"}) {
    EXPECT_THAT(run({"drover-server", "route", map, "--scen", queries, "--method", method}),
                testing::FieldsAre(0, "4.000\nunreachable\n0.000\n", ""));
  }
  EXPECT_EQ(run({"drover-server", "route", map, "--from", "0,0", "--to", "1,1"}).out, "unreachable\n");
  EXPECT_THAT(run({"drover-server", "route", map, "--from", "0,0", "--to", "5,0"}),
              testing::FieldsAre(2, "", HasSubstr("from 0,0 to 4,2")));
  EXPECT_THAT(run({"drover-server", "map", map, "--json", "--plot", folder.path("m.svg")}).out,
              StartsWith(R"({"width":5,"height":3,"blocked_cells":4,)"));
  EXPECT_THAT(read_text(folder.path("m.svg")), HasSubstr("M3 0h1v1"));
}

TEST(Simulate, WritesATraceAndAPlotInWhichNamesStayText) {
  const TemporaryFolder folder;
  const Finished finished = run({"drover-server", "simulate", folder.write("car.toml", kCar), "--ticks", "5", "--every",
                                 "2", "--json", "--trace", folder.path("t.csv"), "--plot", folder.path("p.svg")});
  EXPECT_THAT(finished,
              testing::FieldsAre(
                  0, AllOf(StartsWith(R"({"ticks":5,"agents":1,"hash":")"), HasSubstr("cpu_ns_per_agent_tick")), ""));
  EXPECT_EQ(read_text(folder.path("t.csv")), R"(tick,id,kind,x,y,vx,vy,heading
0,1,"'=<b>,""x",1,1.1,3,0,0
2,1,"'=<b>,""x",7,1.1,3,0,0
4,1,"'=<b>,""x",13,1.1,3,0,0
)");
  EXPECT_THAT(read_text(folder.path("p.svg")),
              AllOf(StartsWith("<svg"), HasSubstr("<polyline"), HasSubstr("&#60;b&#62;"), Not(HasSubstr("<b>"))));
}

TEST(Simulate, GivesOneHashOnAnyThreadsAndWithoutSimd) {
  const auto hash_with = [](const std::string& threads, const std::string& simd) {
    const std::string out =
        run({"drover-server", "simulate", "chase", "--ticks", "200", "--threads", threads, "--simd", simd}).out;
    return out.substr(out.find("hash"));
  };
  EXPECT_EQ(hash_with("1", "auto"), hash_with("4", "auto"));
  EXPECT_EQ(hash_with("1", "auto"), hash_with("2", "scalar"));
}

TEST(Simulate, AnInterruptedRunLeavesTheOldTraceAsItWas) {
  const TemporaryFolder folder;
  const std::string trace = folder.write("t.csv", "precious");
  Process process({"drover-server", "simulate", "chase", "--ticks", "100000000", "--every", "1000", "--trace", trace});
  const auto files = [&] { return std::distance(std::filesystem::directory_iterator(folder.path("")), {}); };
  ASSERT_TRUE(eventually([&] { return files() == 2; }));
  process.signal(SIGINT);
  EXPECT_EQ(process.wait(), 1);
  EXPECT_EQ(read_text(trace), "precious");
  EXPECT_EQ(files(), 1);
}

}  // namespace
}  // namespace drover
