#include "client/viewer/inspector/tuning.h"

#include <fmt/format.h>

namespace drover {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view kEditTopics = "set ";

template <typename List>
auto find_named(List& list, std::string_view name) -> decltype(&*list.begin()) {
  const auto found = std::find_if(list.begin(), list.end(), [name](const auto& item) { return item.name() == name; });
  return found != list.end() ? &*found : nullptr;
}

v1::Command command_to_set(const SettingsPath& place, const std::string& key, const Value& value) {
  v1::Command command;
  google::protobuf::Struct* table = nullptr;
  if (place.behavior) {
    v1::ChangeBehavior& change = *command.mutable_change_behavior();
    change.set_kind(place.kind);
    change.set_state(place.state);
    change.set_index(*place.behavior);
    table = change.mutable_settings();
  } else {
    command.mutable_define_kind()->set_name(place.kind);
    table = command.mutable_define_kind()->mutable_settings();
    if (!place.state.empty()) {
      table = (*table->mutable_fields())["states"].mutable_struct_value();
      table = (*table->mutable_fields())[place.state].mutable_struct_value();
    }
  }
  (*table->mutable_fields())[key] = value;
  return command;
}

}  // namespace

const v1::KindDescription* Tuning::find_kind(std::string_view name) const {
  return find_named(description_.kinds(), name);
}

Requests::Request Tuning::describe() {
  v1::Command command;
  command.mutable_describe();
  return {std::move(command),
          [this](const v1::Reply& reply) {
            // A description that was made before a pending edit would throw that edit's slider back for a moment.
            if (!requests_.is_busy(kEditTopics)) description_ = reply.description();
          },
          [](const v1::Reply& /*refusal*/) {}};  // a replay has no description, and the user did not ask
}

void Tuning::poll() { requests_.send_latest("poll description", 2s, describe()); }
void Tuning::refresh() { requests_.send_latest("describe", 100ms, describe()); }

Settings* Tuning::settings_at(const SettingsPath& place) {
  const auto within = [&place](auto* owner) -> Settings* {
    if (owner == nullptr) return nullptr;
    if (!place.behavior) return owner->mutable_settings();
    const auto index = static_cast<int>(*place.behavior);
    return index < owner->behaviors_size() ? owner->mutable_behaviors(index)->mutable_settings() : nullptr;
  };
  v1::KindDescription* kind = find_named(*description_.mutable_kinds(), place.kind);
  return kind == nullptr || place.state.empty() ? within(kind)
                                                : within(find_named(*kind->mutable_states(), place.state));
}

void Tuning::set(const SettingsPath& place, const std::string& key, const Value& value) {
  if (Settings* settings = settings_at(place)) {
    for (v1::Setting& setting : *settings) {
      if (setting.key() == key)
        *setting.mutable_value() = value.kind_case() == Value::kNullValue ? setting.default_value() : value;
    }
  }
  const std::string topic =
      fmt::format("{}{}/{}/{}/{}", kEditTopics, place.kind, place.state, place.behavior.value_or(~0U), key);
  const auto done = [this](const v1::Reply& /*reply*/) {
    unsaved_ = true;
    refresh();
  };
  const auto refused = [this](const v1::Reply& reply) {
    notices_.add(reply.error(), Notices::Tone::kBad);
    refresh();
  };
  requests_.send_latest(topic, 50ms, {command_to_set(place, key, value), done, refused});
}

void Tuning::add_behavior(const SettingsPath& list, const google::protobuf::Struct& settings) {
  v1::Command command;
  v1::AddBehavior& add = *command.mutable_add_behavior();
  add.set_kind(list.kind);
  add.set_state(list.state);
  *add.mutable_settings() = settings;
  change(std::move(command));
}

void Tuning::remove_behavior(const SettingsPath& place) {
  v1::Command command;
  v1::RemoveBehavior& remove = *command.mutable_remove_behavior();
  remove.set_kind(place.kind);
  remove.set_state(place.state);
  remove.set_index(place.behavior.value_or(0));
  change(std::move(command));
}

void Tuning::clone_kind(const std::string& name, const std::string& like, std::function<void()> on_done) {
  if (find_kind(name) != nullptr)
    return notices_.add(fmt::format("There is already a kind named \"{}\"", name), Notices::Tone::kBad);
  v1::Command command;
  v1::DefineKind& define = *command.mutable_define_kind();
  define.set_name(name);
  define.set_like(like);
  (*define.mutable_settings()->mutable_fields())["color"] = null_value();  // so that it gets one of its own
  change(std::move(command), std::move(on_done));
}

void Tuning::change(v1::Command command, std::function<void()> on_done) {
  requests_.send({std::move(command), [this, on_done = std::move(on_done)](const v1::Reply& /*reply*/) {
                    unsaved_ = true;
                    refresh();
                    if (on_done) on_done();
                  }});
}

}  // namespace drover
