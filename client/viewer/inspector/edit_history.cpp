#include "client/viewer/inspector/edit_history.h"

namespace drover {

std::optional<v1::Command> command_to_remove_what_was_made(const v1::Command& command, const v1::Reply& reply) {
  v1::Command removal;
  if (command.has_add_obstacle()) {
    removal.mutable_remove_obstacle()->set_id(reply.obstacle());
    return removal;
  }
  if (!command.has_spawn()) return std::nullopt;
  const auto count = static_cast<std::uint32_t>(command.spawn().fields().at("count").number_value());
  for (std::uint32_t i = 0; i < count; ++i) removal.mutable_despawn()->add_agents(reply.agent() + i);
  removal.mutable_despawn()->set_skip_dead(true);
  return removal;
}

void EditHistory::add(Edit edit) {
  undone_.clear();
  if (edit.gesture != 0 && !done_.empty() && done_.back().gesture == edit.gesture) {
    done_.back().apply = std::move(edit.apply);
    return;
  }
  if (done_.size() == kMaxEdits) done_.pop_front();
  done_.push_back(std::move(edit));
}

const EditHistory::Edit* EditHistory::next(Direction direction) const {
  const std::deque<Edit>& edits = direction == Direction::kUndo ? done_ : undone_;
  return edits.empty() ? nullptr : &edits.back();
}

void EditHistory::on_stepped(Direction direction, const v1::Reply& reply) {
  const bool is_undo = direction == Direction::kUndo;
  std::deque<Edit>& from = is_undo ? done_ : undone_;
  if (from.empty()) return;
  Edit edit = std::move(from.back());
  from.pop_back();
  if (!reply.error().empty()) return;

  // What has been made again has a new id.
  if (std::optional<v1::Command> removal = command_to_remove_what_was_made(edit.command_for(direction), reply)) {
    v1::Command& opposite = is_undo ? edit.apply : edit.revert;
    if (opposite.has_remove_obstacle()) renumber_obstacle(opposite.remove_obstacle().id(), reply.obstacle());
    opposite = std::move(*removal);
  }
  (is_undo ? undone_ : done_).push_back(std::move(edit));
}

void EditHistory::renumber_obstacle(std::uint32_t from, std::uint32_t to) {
  for (std::deque<Edit>* edits : {&done_, &undone_}) {
    for (Edit& edit : *edits) {
      for (v1::Command* command : {&edit.apply, &edit.revert}) {
        if (command->remove_obstacle().id() == from) command->mutable_remove_obstacle()->set_id(to);
      }
    }
  }
}

void EditHistory::forget_ids() {
  const auto names_an_id = [](const Edit& edit) {
    return edit.apply.has_spawn() || edit.apply.has_add_obstacle() || edit.apply.has_remove_obstacle();
  };
  std::erase_if(done_, names_an_id);
  std::erase_if(undone_, names_an_id);
}

}  // namespace drover
