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
    RC_ASSERT(Box::around(velocity, 0.0314F).contains(state.velocity()));
    RC_ASSERT(std::abs(std::remainder(state.heading_radians() - std::atan2(facing.y, facing.x), kFullTurn)) <
              to_radians(2.51F));
  });
}

/// The example in docs/protocol.md, assembled from that page's rules.
TEST(Compact, IsBitForBitWhatTheSpecificationSays) {
  const std::string bytes = from_digits(
      "010 000 11000 11100 "                                            // orders 2 and 0, ids of 4 bits, offsets of 8
      "00 010 01000 "                                                   // age 2
      "1 01000 111 1 011 "                                              // moved: velocity +2, -2; position 0, +1
      "00 100 10 "                                                      // skip 1
      "00 101 "                                                         // left
      "00 001 1001 1 0000010 00 11 00101000 11100000 1000001 1000000 "  // fresh
      "00 000 1000101000001000");                                       // end, checksum 4177
  const AgentState then{.id = 5, .x = 100, .y = 200, .vx = 16, .vy = 0, .heading = AgentState::kAlongVelocity};
  const AgentState now{.id = 5, .x = 107, .y = 201, .vx = 18, .vy = -2, .heading = AgentState::kAlongVelocity};
  const AgentState fresh{.id = 9, .x = 74, .y = 60, .vx = 16, .kind = 1, .heading = 32};
  const Header header{.velocity_order = 2, .position_order = 0, .id_bits = 4, .offset_bits = 8};
  const Predictor predictor(6, 60);

  std::string written;
  const std::array entries{DeltaMaker(header).delta(0, now, then, 2, predictor), Entry::removal(2, false),
                           Entry::fresh(3, fresh)};
  EXPECT_EQ(write_part(header, {64, 64}, entries, 1000, written), 3);
  EXPECT_EQ(written, bytes);

  Baselines baselines;
  baselines[2] = {{&then, 1}, predictor};
  std::vector<SeatUpdate> updates;
  ASSERT_EQ(read_part(bytes, {64, 64}, baselines, 2, updates), ReadResult::kOk);
  ASSERT_EQ(updates.size(), 3);
  EXPECT_EQ(updates[0].agent, now);
  EXPECT_EQ(updates[1].seat, 2);
  EXPECT_EQ(updates[2].agent, fresh);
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

TEST(Compact, AnyEntriesComeBackExactlyInPartsThatFit) {
  expect_property(150, [] {
    const Header header{static_cast<unsigned>(draw_int(0, 8)), static_cast<unsigned>(draw_int(0, 8)), 32, 21};
    const int spread = draw_flag() ? 4 : 32767;
    std::vector<AgentState> then(draw_int(1, 150));
    std::vector<AgentState> now(then.size());
    Baselines baselines;
    for (std::uint32_t age = 1; age <= 2; ++age)
      baselines.at(age) = {then, {static_cast<std::uint64_t>(draw_int(0, 500)), 60}};
    std::vector<Entry> entries;
    for (std::size_t i = 0; i < then.size(); ++i) {
      const auto seat = static_cast<Seat>(i);
      const auto age = static_cast<std::uint32_t>(draw_int(1, 3));
      const int what = draw_int(0, 7);
      then[i] = draw_state(~0U - seat, spread);
      now[i] = what < 2 ? then[i] : draw_state(then[i].id, spread);
      if (what < 4)
        entries.push_back(DeltaMaker(header).delta(seat, now[i], then[i], age, baselines.at(age).predictor));
      if (what == 4) entries.push_back(Entry::fresh(seat, now[i]));
      if (what == 5) entries.push_back(Entry::removal(seat, draw_flag()));
    }

    const std::size_t most_bytes = draw_int(40, 300);
    std::string part;
    std::vector<SeatUpdate> updates;
    for (std::span<const Entry> rest = entries; !rest.empty(); rest = rest.subspan(updates.size())) {
      const std::size_t taken = write_part(header, {}, rest, most_bytes, part);
      RC_ASSERT(taken > 0U && part.size() <= most_bytes);
      RC_ASSERT(read_part(part.substr(0, part.size() - 1), {}, baselines, 1025, updates) == ReadResult::kMalformed);
      RC_ASSERT(read_part(part, {}, baselines, 1025, updates) == ReadResult::kOk && updates.size() == taken);
      for (std::size_t i = 0; i < taken; ++i) {
        RC_ASSERT(updates[i].seat == rest[i].seat && updates[i].died == (rest[i].is == Entry::Is::kDied));
        RC_ASSERT(updates[i].agent == (rest[i].agent != nullptr ? *rest[i].agent : AgentState{}));
      }
    }
  });
}

TEST(Compact, RandomBytesAreRefused) {
  const std::vector<AgentState> seats(64, {.id = 1});
  Baselines baselines;
  baselines.fill({seats, {3, 60}});
  expect_property(1000, [&] {
    std::vector<SeatUpdate> updates;
    const auto bytes = *rc::gen::resize(
        rc::kNominalSize, rc::gen::container<std::vector<std::uint8_t>>(rc::gen::inRange<std::uint8_t>(1, 255)));
    RC_ASSERT(read_part(std::string(bytes.begin(), bytes.end()), {}, baselines, 4, updates) == ReadResult::kMalformed);
  });
}

}  // namespace
}  // namespace drover::compact
