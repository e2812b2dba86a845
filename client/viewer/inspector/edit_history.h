// The user's edits, each as a command and the command that takes it back, for undo and redo.
#pragma once

#include <deque>
#include <optional>
#include <string>

#include "drover/v1/command.pb.h"
#include "drover/v1/reply.pb.h"

namespace drover {

/// The command that removes what a `spawn` or an `add_obstacle` has made. Nothing for any other command.
std::optional<v1::Command> command_to_remove_what_was_made(const v1::Command& command, const v1::Reply& reply);

class EditHistory {
 public:
  static constexpr std::size_t kMaxEdits = 1000;

  enum class Direction : std::uint8_t { kUndo, kRedo };

  struct Edit {
    std::string summary;  ///< For a person, as in "radius of guard".
    v1::Command apply;
    v1::Command revert;
    /// Edits in a row with the same number are one drag of a slider, and are undone together. 0 is never the same.
    std::uint64_t gesture = 0;

    [[nodiscard]] const v1::Command& command_for(Direction direction) const {
      return direction == Direction::kUndo ? revert : apply;
    }
  };

  /// Call this once the server has carried the edit out.
  void add(Edit edit);
  /// The edit that an undo or a redo would take. Null if there is none.
  [[nodiscard]] const Edit* next(Direction direction) const;
  /// Call this with the reply to the next edit's command. An edit that was refused is forgotten.
  void on_stepped(Direction direction, const v1::Reply& reply);

  /// Forgets the edits that name an agent or an obstacle by its id, which means something else in a new world.
  void forget_ids();

 private:
  void renumber_obstacle(std::uint32_t from, std::uint32_t to);

  std::deque<Edit> done_;    ///< The latest is last.
  std::deque<Edit> undone_;  ///< The next to redo is last.
};

}  // namespace drover
