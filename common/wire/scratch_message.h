// A protobuf message for one use, whose parts live on the stack unless it is large.
#pragma once

#include <google/protobuf/arena.h>

#include <array>

namespace drover {

template <typename Message>
class ScratchMessage {
 public:
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): the arena's block needs no initial value
  ScratchMessage() : arena_(block_.data(), block_.size()) {}

  [[nodiscard]] Message& get() { return *message_; }

 private:
  alignas(std::max_align_t) std::array<char, 1536> block_;
  google::protobuf::Arena arena_;
#if GOOGLE_PROTOBUF_VERSION >= 5026000
  Message* message_ = google::protobuf::Arena::Create<Message>(&arena_);
#else
  Message* message_ = google::protobuf::Arena::CreateMessage<Message>(&arena_);
#endif
};

}  // namespace drover
