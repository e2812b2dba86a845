// The published test vectors, which every decoder of this protocol must pass. They never change.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <sstream>

#include "client/sdk/replica.h"
#include "common/wire/datagram.h"
#include "common/wire/messages.h"
#include "tests/support/process.h"

namespace drover {
namespace {

std::string read_hex(std::istream& in) {
  std::string digits;
  in >> digits;
  std::string bytes;
  for (std::size_t i = 0; i + 1 < digits.size(); i += 2)
    bytes += static_cast<char>(std::stoi(digits.substr(i, 2), nullptr, 16));
  return bytes;
}

/// The lines of a file of vectors, without its comments.
std::istringstream open_vectors(const char* name) {
  std::istringstream file(read_text(source_folder() / "tests/vectors" / name));
  std::string kept;
  for (std::string line; std::getline(file, line);) kept += line.starts_with('#') || line.empty() ? "" : line + "\n";
  return std::istringstream(kept);
}

std::string to_line(std::size_t seat, const AgentState& a) {
  if (a.id == 0) return fmt::format("{} {}", a == SeatUpdates::kDied ? "died" : "left", seat);
  return fmt::format("agent {} {} {} {} {} {} {} {} {}", seat, a.id, a.kind, a.x, a.y, a.vx, a.vy, a.heading, a.jumps);
}

TEST(Vectors, CompactSnapshotsDecodeAsPublished) {
  std::istringstream file = open_vectors("compact.txt");
  std::string word;
  std::uint32_t tick_rate = 0;
  std::size_t kinds = 0;
  file >> word >> tick_rate >> word >> kinds;
  Replica replica(tick_rate, kinds);
  int messages = 0;
  for (; file >> word; ++messages) {
    ASSERT_EQ(word, "message");
    v1::ServerMessage message;
    ASSERT_TRUE(parse(read_hex(file), message));
    ASSERT_EQ(replica.apply(message.snapshot(), 0), Replica::Result::kApplied);
    for (std::size_t i = 0; i < replica.updates().size(); ++i) {
      if (!SeatUpdates::is_mentioned(replica.updates()[i])) continue;
      std::string line;
      std::getline(file >> std::ws, line);
      ASSERT_EQ(to_line(replica.first_updated_seat() + i, replica.updates()[i]), line);
    }
  }
  EXPECT_GE(messages, 20);
}

TEST(Vectors, DatagramsSealAndOpenAsPublished) {
  std::istringstream file = open_vectors("datagrams.txt");
  int datagrams = 0;
  for (std::uint32_t lane = 0, counter = 0; file >> lane >> counter; ++datagrams) {
    const std::string key = read_hex(file);
    const std::string message = read_hex(file);
    const std::string sealed = read_hex(file);
    EXPECT_EQ(Sealer(lane, key, counter).seal(message), sealed);
    EXPECT_EQ(Opener(key).open(sealed), message);
  }
  EXPECT_GE(datagrams, 3);
}

}  // namespace
}  // namespace drover
