#include "client/viewer/inspector/settings_path.h"

namespace drover {
namespace {

/// Fills in the fields that the commands on behaviours and on transitions share.
template <typename RuleCommand>
RuleCommand& addressed(RuleCommand* command, const SettingsPath& place) {
  command->set_kind(place.kind);
  command->set_state(place.state);
  command->set_index(place.behavior.value_or(place.transition.value_or(0)));
  return *command;
}

google::protobuf::Struct& table_to_change(const SettingsPath& place, v1::Command& command) {
  if (place.behavior) return *addressed(command.mutable_change_behavior(), place).mutable_settings();
  if (place.transition) return *addressed(command.mutable_change_transition(), place).mutable_settings();
  command.mutable_define_kind()->set_name(place.kind);
  google::protobuf::Struct& kind = *command.mutable_define_kind()->mutable_settings();
  if (place.state.empty()) return kind;
  google::protobuf::Struct& states = *(*kind.mutable_fields())["states"].mutable_struct_value();
  return *(*states.mutable_fields())[place.state].mutable_struct_value();
}

}  // namespace

v1::Command command_to_set(const SettingsPath& place, const std::string& key, const Value& value) {
  v1::Command command;
  (*table_to_change(place, command).mutable_fields())[key] = value;
  return command;
}

v1::Command command_to_add(const SettingsPath& place, const google::protobuf::Struct& settings) {
  v1::Command command;
  if (place.behavior) {
    *addressed(command.mutable_add_behavior(), place).mutable_settings() = settings;
  } else {
    *addressed(command.mutable_add_transition(), place).mutable_settings() = settings;
  }
  return command;
}

v1::Command command_to_remove(const SettingsPath& place) {
  v1::Command command;
  if (place.behavior) {
    addressed(command.mutable_remove_behavior(), place);
  } else {
    addressed(command.mutable_remove_transition(), place);
  }
  return command;
}

}  // namespace drover
