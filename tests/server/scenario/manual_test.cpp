// The manual's tables of keys are those that the code declares. `./dev docs` rewrites them, through this test.
#include <gtest/gtest.h>

#include <fstream>

#include "server/scenario/reference.h"
#include "server/scenario/scenario.h"
#include "tests/support/process.h"

namespace drover {
namespace {

TEST(Manual, HasEveryTableOfKeysAsDeclared) {
  std::map<std::string, std::string> missing = reference_tables();
  for (const auto& entry : std::filesystem::directory_iterator(source_folder() / "docs")) {
    if (entry.path().extension() != ".md") continue;
    const std::string page = read_text(entry);
    std::string fresh = page;
    std::erase_if(missing, [&](const auto& table) {
      const std::string marker = "<!-- keys: " + table.first + " -->\n";
      if (fresh.find(marker) == std::string::npos) return false;
      const std::size_t begin = fresh.find(marker) + marker.size();
      std::size_t end = begin;
      while (end < fresh.size() && fresh[end] == '|') end = fresh.find('\n', end) + 1;
      fresh.replace(begin, end - begin, table.second);
      return true;
    });
    if (std::getenv("DROVER_REWRITE_DOCS") != nullptr) {  // NOLINT(concurrency-mt-unsafe): nothing sets variables
      std::ofstream(entry.path()) << fresh;
    } else {
      EXPECT_EQ(page, fresh) << entry << " is out of date; run ./dev docs";
    }
  }
  for (const auto& [subject, table] : missing) ADD_FAILURE() << "no page has <!-- keys: " << subject << " -->";
}

TEST(Manual, ItsWholeScenariosLoad) {
  int loaded = 0;
  for (const char* name : {"README.md", "docs/scenarios.md"}) {
    const std::string page = read_text(source_folder() / name);
    for (std::size_t at = page.find("```toml\n[world]"); at != std::string::npos;
         at = page.find("```toml\n[world]", at), ++loaded) {
      at = page.find('\n', at);
      EXPECT_GT(make_world(parse_scenario(name, page.substr(at, page.find("```", at) - at))).agent_count(), 0);
    }
  }
  EXPECT_GE(loaded, 2);
}

}  // namespace
}  // namespace drover
