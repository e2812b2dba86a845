#include "server/recording/mark_search.h"

#include "common/text/utf8.h"

namespace drover {

bool MarkSearch::run_until(Time deadline) {
  constexpr std::size_t kMaxTextBytes = 200;
  try {
    if (!is_started_) {
      is_started_ = true;
      playhead_.seek(0);
      playhead_.take_changes();
      note_state();
    }
    while (playhead_.next_frame()) {
      const Playhead::Changes changes = playhead_.take_changes();
      if (changes.new_world) note_new_world();
      for (const v1::Event& event : changes.messages) {
        v1::ReplayMark mark;
        mark.set_message(std::string(truncate_utf8(event.message().text(), kMaxTextBytes)));
        if (event.has_message()) add(std::move(mark));
      }
      note_state();
      if (Clock::now() >= deadline) return false;
    }
  } catch (const RecordingError&) {
    return true;  // playing that far reports the damage
  }
  return true;
}

// An id means another agent in each world.
void MarkSearch::note_new_world() {
  if (playhead_.seconds() > asked_at_s_) {
    agent_ = 0;
  } else {
    auto& marks = *marks_.mutable_marks();
    // NOLINTNEXTLINE(modernize-use-ranges): clang 14 cannot
    marks.erase(std::remove_if(marks.begin(), marks.end(), std::mem_fn(&v1::ReplayMark::has_state)), marks.end());
    state_.clear();
  }
  v1::ReplayMark mark;
  mark.set_restart(true);
  add(std::move(mark));
}

void MarkSearch::note_state() {
  const Frame& frame = playhead_.frame();
  if (agent_ == 0 || frame.details.agents.empty()) return;
  if (slot_ >= frame.agents.size() || frame.agents[slot_].id != agent_)
    slot_ = static_cast<std::size_t>(std::ranges::find(frame.agents, agent_, &AgentState::id) - frame.agents.begin());
  if (slot_ >= frame.agents.size()) return;

  const std::vector<std::string>& states = playhead_.world().kinds[frame.agents[slot_].kind].states;
  const std::size_t index = frame.details.agents[slot_].state;
  if (index >= states.size() || states[index] == state_) return;
  v1::ReplayMark mark;
  mark.set_state(states[index]);
  if (!state_.empty()) add(std::move(mark));
  state_ = states[index];
}

void MarkSearch::add(v1::ReplayMark mark) {
  constexpr double kMaxMarksOfASort = 1000;
  const double seconds = playhead_.seconds();
  const auto [last, is_first] = last_seconds_.try_emplace(mark.what_case(), seconds);
  if (!is_first && seconds - last->second <= playhead_.length_s() / kMaxMarksOfASort) return;
  last->second = seconds;
  mark.set_seconds(seconds);
  *marks_.add_marks() = std::move(mark);
}

}  // namespace drover
