#include "client/viewer/inspector/unsaved_tuning.h"

namespace drover {
namespace {

bool is_same(const v1::Tuning& one, const v1::Tuning& other) {
  return one.id() == other.id() && one.digest() == other.digest();
}

}  // namespace

bool UnsavedTuning::is_unsaved(const v1::Tuning& tuning) const {
  return tuning.digest() != 0 && !is_same(tuning, saved_);
}

bool UnsavedTuning::observe(const v1::Tuning& tuning) {
  const bool is_gone = current_.id() != 0 && tuning.id() != current_.id();
  if (is_gone) {
    if (copy_ && exists()) lost_.push_back(std::move(*copy_));
    copy_.reset();
  }
  current_ = tuning;
  return is_gone;
}

bool UnsavedTuning::needs_copy() const { return exists() && !(copy_ && is_same(copy_->text.tuning(), current_)); }

void UnsavedTuning::keep_copy(TunedScenario copy) {
  if (copy.text.tuning().id() == current_.id()) copy_ = std::move(copy);
}

void UnsavedTuning::on_saved(const v1::Tuning& tuning) {
  if (tuning.id() == current_.id()) saved_ = tuning;
  std::erase_if(lost_, [&](const TunedScenario& lost) { return is_same(lost.text.tuning(), tuning); });
}

void UnsavedTuning::discard_lost() {
  if (!lost_.empty()) lost_.pop_back();
}

}  // namespace drover
