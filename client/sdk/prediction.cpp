#include "client/sdk/prediction.h"

#include "common/geometry/walk.h"

namespace drover {
namespace {

/// A hair under full speed, so that a clock that runs slightly fast never drains the server's allowance.
constexpr float kPace = 0.999F;
/// After a longer hitch the player has simply lost time: the server would not grant it all.
constexpr float kLongestStep = 0.2F;
constexpr float kFadeSeconds = 0.1F;
/// A correction of more than this many seconds' running is shown as the jump that it is.
constexpr float kJumpSeconds = 1;
constexpr std::size_t kMaxPending = 1024;

}  // namespace

Vec2 Prediction::walk(Vec2 from, Vec2 wanted, float allowance) const {
  return walk_toward(world_.arena, from, world_.player().radius, wanted, allowance).position;
}

Vec2 Prediction::position() const { return walk(committed_, committed_ + move_, kUnlimited); }

void Prediction::advance(Vec2 wish, float seconds, float time_rate) {
  const float stride = world_.player().max_speed * kPace * std::clamp(seconds * time_rate, 0.F, kLongestStep);
  if (is_finite(wish)) move_ += truncate(wish, stride);
  stride_ += stride;
  error_ = length_squared(error_) < 1e-8F ? Vec2{} : error_ * std::exp(-seconds / kFadeSeconds);
}

void Prediction::commit(Time now) {
  // The wish is sent and not its outcome, so that the server makes the very same sweep along the walls.
  const Vec2 wanted = committed_ + move_;
  committed_ = position();
  if (pending_.size() == kMaxPending) pending_.pop_front();
  pending_.push_back({++sequence_, wanted, committed_, stride_, now});
  move_ = {};
  stride_ = 0;
}

float Prediction::reconcile(std::uint32_t sequence, Vec2 granted) {
  for (; !pending_.empty() && ahead_by(sequence, pending_.front().sequence) >= 0; pending_.pop_front())
    granted_ = pending_.front().expected;
  const float miss = length(world_.arena.offset(granted_, granted));
  if (miss < Arena::kSkin) return 0;

  const Vec2 shown = shown_position();
  committed_ = granted_ = granted;
  for (Input& input : pending_) committed_ = input.expected = walk(committed_, input.wanted, input.stride);
  error_ = world_.arena.offset(position(), shown);
  if (length(error_) > world_.player().max_speed * kJumpSeconds) error_ = {};
  return miss;
}

}  // namespace drover
