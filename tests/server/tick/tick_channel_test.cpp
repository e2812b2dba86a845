#include "server/tick/tick_channel.h"

#include <gtest/gtest.h>

namespace drover {
namespace {

TickOutput with_frame(std::uint64_t tick, std::vector<TickOutput::Notice> notices = {}) {
  return {.notices = std::move(notices), .frame = std::make_shared<Frame>(Frame{.tick = tick})};
}

TEST(TickChannel, KeepsEveryNoticeInOrderAndOnlyTheNewestFrame) {
  TickChannel channel;
  channel.post(with_frame(1, {TickOutput::Removed{7}}));
  channel.post(with_frame(2));
  channel.post(with_frame(3, {TickOutput::Removed{8}}));
  const std::vector<TickOutput> outputs = channel.take_outputs({});
  ASSERT_EQ(outputs.size(), 2);
  EXPECT_EQ(outputs[0].frame, nullptr);
  EXPECT_EQ(std::get<TickOutput::Removed>(outputs[0].notices.at(0)).player, 7);
  EXPECT_EQ(outputs[1].frame->tick, 3);
  EXPECT_EQ(std::get<TickOutput::Removed>(outputs[1].notices.at(0)).player, 8);
}

TEST(TickChannel, IsFullUntilTheOtherSideHasTakenWhatWaits) {
  TickChannel channel;
  channel.post(TickInput{.requests = {TickInput::Command{.bytes = std::size_t{64} << 20U}}});
  channel.post(TickOutput{.notices = std::vector<TickOutput::Notice>(200'000)});
  EXPECT_TRUE(channel.is_input_full() && channel.is_output_full());
  EXPECT_EQ(channel.take_inputs().size(), 1);
  EXPECT_EQ(channel.take_outputs({}).size(), 1);
  EXPECT_FALSE(channel.is_input_full() || channel.is_output_full());
}

}  // namespace
}  // namespace drover
