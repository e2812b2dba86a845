// Applies a scenario's files to the running match whenever they are saved, or an admin asks.
#pragma once

#include "common/jobs/worker.h"
#include "server/game/match_loader.h"
#include "server/game/watched_scenario.h"

namespace drover {

/// A save is loaded as a whole new match, which checks everything. It is then merged with the running match, and the
/// new match is used only if the merge needs a restart. Both steps run off the tick thread.
class Reloader {
 public:
  struct Result {
    std::string error;                   ///< If not empty, nothing has changed.
    std::string name;                    ///< Of the scenario.
    std::unique_ptr<Match> replacement;  ///< Null if the running match has taken on the changes.
    bool is_own = false;                 ///< Otherwise it is the scenario that an admin has loaded.
    bool lost_tuning = false;
    std::size_t requests = 0;  ///< How many calls of `request` this answers.
  };

  /// `own` is the scenario that the server was started with, which is watched for good.
  Reloader(std::shared_ptr<WatchedScenario> own, MatchLoader& loader, Worker& worker)
      : own_(std::move(own)), loader_(loader), worker_(worker) {}

  /// Also watches the scenario that an admin has loaded, for as long as it runs.
  void follow(std::shared_ptr<WatchedScenario> admins);
  /// Loads the running scenario again, saved or not.
  void request() { ++requests_; }
  /// Returns something once for each save. It never waits.
  std::optional<Result> poll(Match& current);

 private:
  std::optional<Result> advance(Match& current);
  void load_if_saved(const Match& current);
  void load(const Match& current);
  void start_merge(const Match& current);
  std::optional<Result> finish_merge(Match& current);

  std::shared_ptr<WatchedScenario> own_;
  std::shared_ptr<WatchedScenario> admins_;
  MatchLoader& loader_;
  Worker& worker_;

  std::size_t requests_ = 0;
  std::size_t served_ = 0;

  // A reload that is under way.
  std::size_t serving_ = 0;  ///< The requests that had been made when it began.
  bool is_own_ = false;
  std::string error_;
  std::unique_ptr<Match> fresh_;
  std::shared_ptr<ScenarioReload> merge_;
  std::future<void> merged_;
  int merges_tried_ = 0;
  std::shared_ptr<const Scenario> base_;  ///< The match's scenario when the save was noticed.
};

}  // namespace drover
