// Reads through a recording, a little at a time, for the moments that a seek bar marks.
#pragma once

#include <map>

#include "common/recording/playhead.h"
#include "common/wire/protocol.h"
#include "drover/v1/reply.pb.h"

namespace drover {

class MarkSearch {
 public:
  /// `agent` is an id in the world that `playhead` is in, or 0.
  MarkSearch(const Playhead& playhead, std::uint32_t agent)
      : playhead_(playhead), asked_at_s_(playhead.seconds()), agent_(agent) {}

  /// Reads at least one frame. Returns whether the search has ended, which damage to the file also makes it do.
  bool run_until(Time deadline);

  [[nodiscard]] const v1::ReplayMarks& marks() const { return marks_; }

 private:
  void note_new_world();
  void note_state();
  /// Leaves the mark out if another of its sort is too near.
  void add(v1::ReplayMark mark);

  Playhead playhead_;
  double asked_at_s_;
  std::uint32_t agent_;
  bool is_started_ = false;
  std::size_t slot_ = 0;  ///< Where the agent was last found.
  std::string state_;     ///< Empty until the agent has been found.
  std::map<v1::ReplayMark::WhatCase, double> last_seconds_;
  v1::ReplayMarks marks_;
};

}  // namespace drover
