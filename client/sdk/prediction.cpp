#include "client/sdk/prediction.h"

#include "common/geometry/walk.h"

namespace drover {
namespace {

/// The player moves just under full speed, so that a slightly fast clock never drains the server's allowance.
constexpr float kSpeedFraction = 0.999F;
/// A longer frame moves the player only this far in time, since the server would not grant the whole move.
constexpr float kMaxStepSeconds = 0.2F;
constexpr float kFadeSeconds = 0.1F;
/// A correction longer than the player can run in this time is shown as a jump, and not smoothed.
constexpr float kJumpSeconds = 1;
constexpr std::size_t kMaxPending = 1024;

}  // namespace

Vec2 Prediction::walk(Vec2 from, Vec2 wanted, float allowance) const {
  return walk_toward(world_.arena, from, world_.player().radius, wanted, allowance).position;
}

Vec2 Prediction::position() const { return walk(committed_, committed_ + move_, kUnlimited); }

Vec2 Prediction::shown_position() const {
  const Vec2 place = position();
  return (coast_ == Vec2{} ? place : walk(place, place + coast_, kUnlimited)) + error_;
}

void Prediction::set_motion(const Motion& motion) {
  const Vec2 shift = motion.pushed - motion_.pushed;
  const bool is_slowed = motion.speed_scale < motion_.speed_scale;
  const float slowing = is_slowed ? motion.speed_scale / motion_.speed_scale : 1;
  motion_ = motion;
  if (shift == Vec2{} && coast_ == Vec2{} && !is_slowed) return;
  const Vec2 shown = shown_position();
  coast_ = {};
  granted_ += shift;
  move_ = move_ * slowing;
  for (Input& input : pending_) {
    input.wanted += shift;
    input.allowance *= slowing;
  }
  replay(shown);
}

void Prediction::advance(Vec2 wish, float seconds, float time_rate) {
  const float allowance = world_.player().max_speed * motion_.speed_scale * kSpeedFraction *
                          std::clamp(seconds * time_rate, 0.F, kMaxStepSeconds);
  if (is_finite(wish)) move_ += truncate(wish, allowance);
  allowance_ += allowance;
  if (motion_.knock != Vec2{} && motion_.fade_time_s > 0) {
    const float kept = std::exp(-seconds * time_rate / motion_.fade_time_s);
    coast_ += motion_.knock * (motion_.fade_time_s * (1 - kept));
    motion_.knock = motion_.knock * kept;
  }
  error_ = length_squared(error_) < 1e-8F ? Vec2{} : error_ * std::exp(-seconds / kFadeSeconds);
}

void Prediction::commit(Time now) {
  // The input is the position before sliding, so that the server makes the same sweep along the walls.
  const Vec2 wanted = committed_ + move_;
  committed_ = position();
  if (pending_.size() == kMaxPending) pending_.pop_front();
  pending_.push_back({++sequence_, wanted, committed_, allowance_, now});
  move_ = {};
  allowance_ = 0;
}

void Prediction::restart_at(Vec2 position) {
  committed_ = granted_ = position;
  move_ = error_ = coast_ = {};
  pending_.clear();
}

float Prediction::reconcile(std::uint32_t sequence, Vec2 granted) {
  while (!pending_.empty() && ahead_by(sequence, pending_.front().sequence) >= 0) {
    granted_ = pending_.front().expected;
    pending_.pop_front();
  }
  const float miss = length(world_.arena.offset(granted_, granted));
  if (miss < Arena::kSkin) return 0;

  const Vec2 shown = shown_position();
  granted_ = granted;
  replay(shown);
  return miss;
}

void Prediction::replay(Vec2 shown) {
  committed_ = granted_;
  for (Input& input : pending_) {
    input.expected = walk(committed_, input.wanted, input.allowance);
    committed_ = input.expected;
  }
  error_ = {};
  error_ = world_.arena.offset(shown_position(), shown);
  if (length(error_) > world_.player().max_speed * kJumpSeconds) error_ = {};
}

}  // namespace drover
