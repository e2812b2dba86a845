// The settings as the server last described them, and the user's changes to them.
#pragma once

#include "client/viewer/inspector/requests.h"
#include "client/viewer/inspector/settings.h"

namespace drover {

/// Where some settings live: on a kind, on one of its states, or on a behaviour of either.
struct SettingsPath {
  std::string kind;
  std::string state;
  std::optional<std::uint32_t> behavior;

  friend bool operator==(const SettingsPath&, const SettingsPath&) = default;
};

class Tuning {
 public:
  Tuning(Requests& requests, Notices& notices) : requests_(requests), notices_(notices) {}

  [[nodiscard]] const v1::Description& description() const { return description_; }
  /// Null if the server has not described that kind.
  [[nodiscard]] const v1::KindDescription* find_kind(std::string_view name) const;

  /// Keeps the description fresh, since other admins and scripts also change settings. Call this in each frame that
  /// shows the description.
  void poll();
  /// Asks for the description now.
  void refresh();

  /// Changes a setting. The description shows the new value at once, and reverts if the server refuses the change.
  void set(const SettingsPath& place, const std::string& key, const Value& value);
  void add_behavior(const SettingsPath& list, const google::protobuf::Struct& settings);
  void remove_behavior(const SettingsPath& place);
  void clone_kind(const std::string& name, const std::string& like, std::function<void()> on_done);
  /// Sends any other command that changes the scenario, and so leaves unsaved changes.
  void change(v1::Command command, std::function<void()> on_done = {});

  [[nodiscard]] bool has_unsaved_changes() const { return unsaved_; }
  void forget_changes() { unsaved_ = false; }

 private:
  Requests::Request describe();
  Settings* settings_at(const SettingsPath& place);

  Requests& requests_;
  Notices& notices_;
  v1::Description description_;
  bool unsaved_ = false;
};

}  // namespace drover
