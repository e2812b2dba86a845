// Names a place in a kind that has settings, and makes the commands that edit that place.
#pragma once

#include "client/viewer/inspector/settings.h"
#include "drover/v1/command.pb.h"

namespace drover {

/// Where some settings live: on a kind, on one of its states, or on a behaviour or a transition of either.
struct SettingsPath {
  std::string kind;
  std::string state;
  std::optional<std::uint32_t> behavior;
  std::optional<std::uint32_t> transition;

  friend bool operator==(const SettingsPath&, const SettingsPath&) = default;
};

v1::Command command_to_set(const SettingsPath& place, const std::string& key, const Value& value);
/// `place` is a behaviour's or a transition's, here and below.
v1::Command command_to_add(const SettingsPath& place, const google::protobuf::Struct& settings);
v1::Command command_to_remove(const SettingsPath& place);

}  // namespace drover
