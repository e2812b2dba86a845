// The settings as the server last described them, and the user's changes to them.
#pragma once

#include "client/viewer/inspector/edit_history.h"
#include "client/viewer/inspector/requests.h"
#include "client/viewer/inspector/settings_path.h"
#include "client/viewer/inspector/unsaved_tuning.h"

namespace drover {

class Tuning {
 public:
  Tuning(Requests& requests, Notices& notices) : requests_(requests), notices_(notices) {}

  [[nodiscard]] const v1::Description& description() const { return description_; }
  /// Null if the server has not described that kind.
  [[nodiscard]] const v1::KindDescription* find_kind(std::string_view name) const;

  /// Keeps the description fresh, since other admins and scripts also change settings, and sends the next undo or redo.
  /// Call this in each frame that shows the description.
  void poll();
  /// Asks for the description now.
  void refresh();
  void on_new_world();

  /// Changes a setting. The description shows the new value at once, and reverts if the server refuses the change.
  /// Changes to one setting are undone together, until `end_gesture`.
  void set(const SettingsPath& place, const std::string& key, const Value& value);
  void end_gesture() { gesture_.topic.clear(); }
  void add_behavior(SettingsPath list, const google::protobuf::Struct& settings);
  void add_transition(SettingsPath list, const google::protobuf::Struct& settings);
  /// Removes a behaviour or a transition.
  void remove_rule(const SettingsPath& place);
  /// This cannot be undone, since a world never loses a kind.
  void clone_kind(const std::string& name, const std::string& like, std::function<void()> on_done);
  /// Sends a `spawn` or an `add_obstacle`.
  void place(const v1::Command& command);
  void remove_obstacle(std::uint32_t id);
  void set_door(const std::string& name, bool open);

  /// Undoes or redoes one edit, once the server has answered all that came before.
  void step(EditHistory::Direction direction) { wanted_steps_.push_back(direction); }
  [[nodiscard]] const EditHistory& history() const { return history_; }

  /// Asks for the scenario as it is tuned now.
  void fetch(std::function<void(TunedScenario)> on_done);
  void on_saved(const v1::Tuning& tuning, bool with_placed_agents);
  /// Whether leaving now could lose tuning.
  [[nodiscard]] bool has_unsaved_changes() const { return unsaved_.exists() || unsaved_.lost() != nullptr; }
  [[nodiscard]] UnsavedTuning& unsaved() { return unsaved_; }
  [[nodiscard]] PlacedAgents& placed_agents() { return placed_; }

 private:
  /// One drag of one setting's widget.
  struct Gesture {
    std::uint64_t number = 0;
    std::string topic;
    Value start;
  };

  Requests::Request describe();
  void on_description(const v1::Description& description);
  Requests::Request request_for(EditHistory::Edit edit);
  Requests::Request request_scenario(std::function<void(TunedScenario)> on_done);
  void send_next_step();

  Requests& requests_;
  Notices& notices_;
  v1::Description description_;
  EditHistory history_;
  Gesture gesture_;
  std::deque<EditHistory::Direction> wanted_steps_;
  UnsavedTuning unsaved_;
  PlacedAgents placed_;
  bool are_placed_agents_saved_ = false;
};

}  // namespace drover
