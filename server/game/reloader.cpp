#include "server/game/reloader.h"

#include "server/match/tuning.h"

namespace drover {

void Reloader::follow(std::shared_ptr<WatchedScenario> admins) {
  worker_.dispose(std::exchange(admins_, std::move(admins)));
  // The admin's choice came later than any save that is still being applied.
  worker_.dispose(std::move(fresh_));
  worker_.dispose(std::move(merge_));
}

std::optional<Reloader::Result> Reloader::poll(Match& current) {
  std::optional<Result> result;
  try {
    result = advance(current);
  } catch (const RulesError& error) {
    worker_.dispose(std::move(fresh_));
    worker_.dispose(std::move(merge_));
    result = Result{.error = error.what()};
  }
  if (result) result->requests = serving_ - std::exchange(served_, serving_);
  return result;
}

std::optional<Reloader::Result> Reloader::advance(Match& current) {
  if (!error_.empty()) return Result{.error = std::exchange(error_, {})};
  if (!fresh_) {
    if (loader_.pending_loads() == 0) load_if_saved(current);
  } else if (current.share_scenario() != base_ && fresh_->scenario().text == base_->text) {
    // An admin has tuned the scenario since the load began, and that tuning is to be kept too.
    worker_.dispose(std::move(fresh_));
    worker_.dispose(std::move(merge_));
    load(current);
  } else if (!merge_) {
    start_merge(current);
  } else if (merged_.wait_for(Duration::zero()) == std::future_status::ready) {
    return finish_merge(current);
  }
  return std::nullopt;
}

// The two scenarios may share a file, such as a script. Its save is then for the admin's, which is the one running.
void Reloader::load_if_saved(const Match& current) {
  const bool own_is_saved = std::ranges::any_of(
      own_->take_changes(), [this](const std::string& file) { return !admins_ || !admins_->watches(file); });
  const bool admins_is_saved = admins_ && !admins_->take_changes().empty();
  if (!own_is_saved && !admins_is_saved && served_ == requests_) return;
  is_own_ = own_is_saved ? !admins_is_saved : !admins_;
  load(current);
}

void Reloader::load(const Match& current) {
  merges_tried_ = 0;
  serving_ = requests_;
  base_ = current.share_scenario();
  loader_.load([scenario = is_own_ ? own_ : admins_, base = base_] { return keep_tuning(*base, scenario->load()); },
               [this](std::unique_ptr<Match> fresh, const std::string& error) {
                 fresh_ = std::move(fresh);
                 error_ = error;
               });
}

void Reloader::start_merge(const Match& current) {
  merge_ = std::make_shared<ScenarioReload>(current.begin_reload(fresh_->share_scenario(), fresh_->can_restore()));
  const auto task = std::make_shared<std::packaged_task<void()>>([merge = merge_] { merge->prepare(); });
  merged_ = task->get_future();
  worker_.post([task] { (*task)(); });
}

std::optional<Reloader::Result> Reloader::finish_merge(Match& current) {
  // A script that edits the world on every tick would overtake every merge, so the last try is made here and now.
  constexpr int kMaxBackgroundMerges = 3;
  const std::shared_ptr<const Scenario> before = current.share_scenario();
  Match::Reloaded outcome = current.finish_reload(*merge_);
  ++merges_tried_;
  if (outcome == Match::Reloaded::kOvertaken && merges_tried_ == kMaxBackgroundMerges) {
    ScenarioReload merge = current.begin_reload(fresh_->share_scenario(), fresh_->can_restore());
    merge.prepare();
    outcome = current.finish_reload(merge);
  }
  worker_.dispose(std::move(merge_));
  if (outcome == Match::Reloaded::kOvertaken) return std::nullopt;

  if (is_own_) worker_.dispose(std::move(admins_));
  worker_.dispose(std::move(base_));
  Result result{
      .name = fresh_->scenario().name, .is_own = is_own_, .lost_tuning = loses_tuning(*before, fresh_->scenario())};
  result.replacement = std::move(fresh_);
  if (outcome == Match::Reloaded::kInPlace) worker_.dispose(std::move(result.replacement));
  return result;
}

}  // namespace drover
