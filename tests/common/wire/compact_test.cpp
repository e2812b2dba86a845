// The compact encoding of snapshots, and the quantisation under it.
#include "common/geometry/trigonometry.h"
#include "common/wire/compact_reader.h"
#include "common/wire/compact_writer.h"
#include "tests/support/property.h"

namespace drover::compact {
namespace {

/// From '0' and '1' in the order of the stream; spaces are for the reader.
std::string from_digits(std::string_view digits) {
  std::string bytes;
  unsigned count = 0;
  for (const char digit : digits) {
    if (digit == ' ') continue;
    if (count % 8 == 0) bytes += '\0';
    bytes.back() = static_cast<char>(bytes.back() | (digit - '0') << (count++ % 8));
  }
  return bytes;
}

TEST(Quantizing, StaysWithinTheStatedErrors) {
  expect_property(3000, [] {
    const Vec2 position = draw_point({{0, 0}, {4096, 4096}});
    const Vec2 velocity = draw_point(Box::around({}, draw_flag() ? 0.5F : 2000));
    const Vec2 facing = draw_flag() ? normalize(velocity, {1, 0}) : direction_of(draw_float(-4, 4));
    AgentState state;
    state.quantize(position, velocity, facing);
    RC_ASSERT(Box::around(position, 0.0079F).contains(state.position()));
    RC_ASSERT(Box::around(velocity, 0.0627F).contains(state.velocity()));
    RC_ASSERT(std::abs(std::remainder(state.heading_radians() - std::atan2(facing.y, facing.x), kFullTurn)) <
              to_radians(3));
  });
}

/// The example in docs/protocol.md, assembled from that page's rules.
TEST(Compact, IsBitForBitWhatTheSpecificationSays) {
  const std::string bytes = from_digits(
      "010 000 000 11000 11100 "                                       // orders 2, 0 and 0, ids of 4 bits, offsets of 8
      "0000001 01000 "                                                 // age 2
      "1 1 01000 111 1 011 "                                           // one moved: velocity +2, -2; position 0, +1
      "0001 1 "                                                        // skip 1
      "000001 "                                                        // left
      "00001 1001 1 0000010 00 11 00101000 11100000 1000001 1000000 "  // fresh
      "000000001 0010100000001000");                                   // end, checksum 4116
  const AgentState then{.id = 5, .x = 100, .y = 200, .vx = 8, .vy = 0, .heading = AgentState::kAlongVelocity};
  const AgentState now{.id = 5, .x = 107, .y = 200, .vx = 10, .vy = -2, .heading = AgentState::kAlongVelocity};
  const AgentState fresh{.id = 9, .x = 74, .y = 60, .vx = 16, .kind = 1, .heading = 32};
  const Header header{.velocity_order = 2, .position_order = 0, .id_bits = 4, .offset_bits = 8};
  const Predictor predictor(6, 60);

  std::array<char, 1000> buffer{};
  const std::array entries{DeltaMaker(header).delta(0, now, then, 2, predictor), Entry{}, Entry::removal(false),
                           Entry::fresh(0, fresh)};
  const Part written = write_part({header, {64, 64}, entries, {&fresh, 1}}, 0, buffer);
  EXPECT_EQ(written.next_seat, 4);
  EXPECT_EQ(written.bytes, bytes);

  Baselines baselines;
  baselines[2] = {{&then, 1}, predictor};
  SeatUpdates updates;
  ASSERT_EQ(read_part(bytes, {64, 64}, baselines, 2, updates), ReadResult::kOk);
  EXPECT_EQ(updates.first_seat, 0);
  EXPECT_EQ(updates.states, (std::vector{now, SeatUpdates::kNotMentioned, SeatUpdates::kLeft, fresh}));
}

AgentState draw_state(std::uint32_t id, int spread) {
  return {.id = id,
          .x = draw_int(0, 8 * spread),
          .y = draw_int(0, 8 * spread),
          .vx = static_cast<std::int16_t>(draw_int(-spread, spread)),
          .vy = static_cast<std::int16_t>(draw_int(-spread, spread)),
          .kind = static_cast<std::uint16_t>(id % 1025),
          .heading = static_cast<std::uint8_t>(draw_flag() ? AgentState::kAlongVelocity : draw_int(0, 128)),
          .jumps = static_cast<std::uint8_t>(draw_int(0, 8) / 7)};
}

void assert_round_trip(const SnapshotContent& content, const Baselines& baselines, std::size_t most_bytes) {
  const std::span<const Entry> entries = content.entries;
  std::vector<char> buffer(most_bytes + BitWriter::kSlack);
  SeatUpdates updates;
  for (std::size_t seat = 0; seat < entries.size();) {
    const Part written = write_part(content, seat, buffer);
    const std::size_t end = written.next_seat;
    const std::string part(written.bytes);
    RC_ASSERT(end > seat && part.size() <= most_bytes);
    RC_ASSERT(read_part(part.substr(0, part.size() - 1), {}, baselines, 1025, updates) == ReadResult::kMalformed);
    RC_ASSERT(read_part(part, {}, baselines, 1025, updates) == ReadResult::kOk);
    std::vector<std::pair<std::size_t, AgentState>> expected;
    for (; seat < end; ++seat) {
      const AgentState removal = entries[seat].op == Op::kDied ? SeatUpdates::kDied : SeatUpdates::kLeft;
      if (entries[seat].op != Op::kSkip)
        expected.emplace_back(seat, entries[seat].carries_agent() ? content.agents[seat] : removal);
    }
    std::vector<std::pair<std::size_t, AgentState>> decoded;
    updates.for_each([&](std::uint32_t at, const AgentState& state) { decoded.emplace_back(at, state); });
    RC_ASSERT(decoded == expected);
  }
}

TEST(Compact, AnyEntriesComeBackExactlyInPartsThatFit) {
  expect_property(150, [] {
    const Header header{static_cast<unsigned>(draw_int(0, 8)), static_cast<unsigned>(draw_int(0, 8)), 32, 21};
    const int spread = draw_flag() ? 4 : 32767;
    std::vector<AgentState> then(draw_int(1, 150));
    std::vector<AgentState> now(then.size());
    Baselines baselines;
    for (std::uint32_t age = 1; age <= 2; ++age)
      baselines.at(age) = {then, {static_cast<std::uint64_t>(draw_int(0, 500)), 60}};
    std::vector<Entry> entries(then.size());
    for (std::size_t seat = 0; seat < then.size(); ++seat) {
      const auto age = static_cast<std::uint32_t>(draw_int(1, 3));
      const int what = draw_int(0, 10);
      then[seat] = draw_state(~0U - static_cast<Seat>(seat), spread);
      now[seat] = what < 2 ? then[seat] : draw_state(then[seat].id, spread);
      if (what < 6) now[seat].heading = then[seat].heading;
      if (what < 7)
        entries[seat] = DeltaMaker(header).delta(seat, now[seat], then[seat], age, baselines.at(age).predictor);
      if (what == 7) entries[seat] = Entry::fresh(seat, now[seat]);
      if (what == 8) entries[seat] = Entry::removal(draw_flag());
    }

    assert_round_trip({header, {}, entries, now}, baselines, draw_int(40, 300));
  });
}

TEST(Compact, RandomBytesAreRefused) {
  const std::vector<AgentState> seats(64, {.id = 1});
  Baselines baselines;
  baselines.fill({seats, {3, 60}});
  expect_property(1000, [&] {
    SeatUpdates updates;
    const auto bytes = *rc::gen::resize(
        rc::kNominalSize, rc::gen::container<std::vector<std::uint8_t>>(rc::gen::inRange<std::uint8_t>(1, 255)));
    RC_ASSERT(read_part(std::string(bytes.begin(), bytes.end()), {}, baselines, 4, updates) == ReadResult::kMalformed);
  });
}

}  // namespace
}  // namespace drover::compact
