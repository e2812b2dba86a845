#include "client/viewer/inspector/tuning.h"

#include <fmt/format.h>

namespace drover {
namespace {

using namespace std::chrono_literals;
using google::protobuf::Struct;

/// Every edit's topic starts with this. A setting's topic goes on to name the setting.
constexpr const char* kEditTopic = "edit";

template <typename List>
auto find_named(List& list, std::string_view name) -> decltype(&*list.begin()) {
  const auto found = std::find_if(list.begin(), list.end(), [name](const auto& item) { return item.name() == name; });
  return found != list.end() ? &*found : nullptr;
}

/// Calls `visit` with the description of the kind or the state that `place` is in, if there is one.
void visit_owner(v1::Description& description, const SettingsPath& place, const auto& visit) {
  v1::KindDescription* kind = find_named(*description.mutable_kinds(), place.kind);
  if (kind == nullptr) return;
  if (place.state.empty()) return visit(*kind);
  // NOLINTNEXTLINE(misc-const-correctness): some visitors change the state
  if (auto* state = find_named(*kind->mutable_states(), place.state)) visit(*state);
}

/// Calls `visit(list, index)` for the behaviour or the transition at `place`, if there is one.
void visit_rule(v1::Description& description, const SettingsPath& place, const auto& visit) {
  const auto visit_in = [&](auto& list, std::optional<std::uint32_t> index) {
    if (index && std::cmp_less(*index, list.size())) visit(list, static_cast<int>(*index));
  };
  visit_owner(description, place, [&](auto& owner) {
    visit_in(*owner.mutable_behaviors(), place.behavior);
    visit_in(*owner.mutable_transitions(), place.transition);
  });
}

/// Null if the server has not described that setting.
v1::Setting* setting_at(v1::Description& description, const SettingsPath& place, const std::string& key) {
  Settings* settings = nullptr;
  if (place.behavior || place.transition) {
    visit_rule(description, place, [&](auto& list, int index) { settings = list[index].mutable_settings(); });
  } else {
    visit_owner(description, place, [&](auto& owner) { settings = owner.mutable_settings(); });
  }
  if (settings == nullptr) return nullptr;
  const auto found = std::ranges::find(*settings, key, &v1::Setting::key);
  return found != settings->end() ? &*found : nullptr;
}

std::string summary_of_rule(std::string_view verb, const SettingsPath& place) {
  return fmt::format("{} a {} of {}", verb, place.behavior ? "behaviour" : "transition", place.kind);
}

v1::Command command_to_set_door(const std::string& name, bool open) {
  v1::Command command;
  command.mutable_set_door()->set_name(name);
  command.mutable_set_door()->set_open(open);
  return command;
}

}  // namespace

const v1::KindDescription* Tuning::find_kind(std::string_view name) const {
  return find_named(description_.kinds(), name);
}

Requests::Request Tuning::describe() {
  v1::Command command;
  command.mutable_describe();
  return {std::move(command), [this](const v1::Reply& reply) { on_description(reply.description()); },
          [](const v1::Reply& /*refusal*/) {}};  // a replay has no description, and the user did not ask
}

void Tuning::on_description(const v1::Description& description) {
  if (unsaved_.observe(description.tuning())) history_ = {};
  if (description.scenario() != description_.scenario() && !description_.scenario().empty()) placed_ = {};
  // A description that was made before a pending edit would throw that edit's slider back for a moment.
  if (!requests_.is_busy(kEditTopic)) description_ = description;
  if (!unsaved_.needs_copy()) return;
  requests_.send_latest("copy", 250ms,
                        request_scenario([this](TunedScenario copy) { unsaved_.keep_copy(std::move(copy)); }));
}

void Tuning::poll() {
  requests_.send_latest("poll description", 2s, describe());
  if (!wanted_steps_.empty() && !requests_.is_busy(kEditTopic)) send_next_step();
}

void Tuning::refresh() { requests_.send_latest("describe", 100ms, describe()); }

void Tuning::on_new_world() {
  history_.forget_ids();
  wanted_steps_.clear();
  placed_.forget_ids();
  if (std::exchange(are_placed_agents_saved_, false)) placed_ = {};
}

Requests::Request Tuning::request_for(EditHistory::Edit edit) {
  Requests::Request request{.command = edit.apply};
  request.on_done = [this, edit = std::move(edit)](const v1::Reply& reply) mutable {
    edit.revert = command_to_remove_what_was_made(edit.apply, reply).value_or(edit.revert);
    placed_.on_applied(edit.apply, reply);
    are_placed_agents_saved_ &= !edit.apply.has_spawn();
    history_.add(std::move(edit));
    refresh();
  };
  request.on_refused = [this](const v1::Reply& reply) {
    notices_.add(reply.error(), Notices::Tone::kBad);
    refresh();
  };
  return request;
}

void Tuning::set(const SettingsPath& place, const std::string& key, const Value& value) {
  const std::string topic = fmt::format("{} {}/{}/{}/{}/{}", kEditTopic, place.kind, place.state,
                                        place.behavior.value_or(~0U), place.transition.value_or(~0U), key);
  v1::Setting* setting = setting_at(description_, place, key);
  if (topic != gesture_.topic)
    gesture_ = {gesture_.number + 1, topic, setting != nullptr ? setting->value() : null_value()};
  if (setting != nullptr) *setting->mutable_value() = value.has_null_value() ? setting->default_value() : value;
  requests_.send_latest(topic, 50ms,
                        request_for({.summary = fmt::format("{} of {}", key, place.kind),
                                     .apply = command_to_set(place, key, value),
                                     .revert = command_to_set(place, key, gesture_.start),
                                     .gesture = gesture_.number}));
}

void Tuning::add_behavior(SettingsPath list, const Struct& settings) {
  list.behavior = 0;
  visit_owner(description_, list, [&](const auto& owner) { list.behavior = owner.behaviors_size(); });
  requests_.send(
      request_for({summary_of_rule("adding", list), command_to_add(list, settings), command_to_remove(list)}),
      kEditTopic);
}

void Tuning::add_transition(SettingsPath list, const Struct& settings) {
  list.transition = 0;
  visit_owner(description_, list, [&](const auto& owner) { list.transition = owner.transitions_size(); });
  requests_.send(
      request_for({summary_of_rule("adding", list), command_to_add(list, settings), command_to_remove(list)}),
      kEditTopic);
}

void Tuning::remove_rule(const SettingsPath& place) {
  visit_rule(description_, place, [&](auto& list, int index) {
    requests_.send(request_for({summary_of_rule("removing", place), command_to_remove(place),
                                command_to_add(place, present_settings(list[index]))}),
                   kEditTopic);
    list.DeleteSubrange(index, 1);
  });
}

void Tuning::clone_kind(const std::string& name, const std::string& like, std::function<void()> on_done) {
  if (find_kind(name) != nullptr)
    return notices_.add(fmt::format("There is already a kind named \"{}\"", name), Notices::Tone::kBad);
  v1::Command command;
  v1::DefineKind& define = *command.mutable_define_kind();
  define.set_name(name);
  define.set_like(like);
  (*define.mutable_settings()->mutable_fields())["color"] = null_value();  // so that it gets one of its own
  requests_.send({std::move(command), [this, on_done = std::move(on_done)](const v1::Reply& /*reply*/) {
                    refresh();
                    if (on_done) on_done();
                  }});
}

void Tuning::place(const v1::Command& command) {
  requests_.send(request_for({command.has_spawn() ? "a spawn" : "adding an obstacle", command}), kEditTopic);
}

void Tuning::remove_obstacle(std::uint32_t id) {
  v1::Command question;
  question.mutable_describe_obstacle()->set_id(id);
  const auto remove = [this, id](const v1::Reply& reply) {
    EditHistory::Edit edit{.summary = "removing an obstacle"};
    edit.apply.mutable_remove_obstacle()->set_id(id);
    *edit.revert.mutable_add_obstacle() = reply.obstacle_description().settings();
    requests_.send(request_for(std::move(edit)), kEditTopic);
  };
  requests_.send({std::move(question), remove}, kEditTopic);
}

void Tuning::set_door(const std::string& name, bool open) {
  requests_.send(request_for({(open ? "opening " : "closing ") + name, command_to_set_door(name, open),
                              command_to_set_door(name, !open)}),
                 kEditTopic);
}

void Tuning::send_next_step() {
  const EditHistory::Direction direction = wanted_steps_.front();
  wanted_steps_.pop_front();
  end_gesture();
  const bool is_undo = direction == EditHistory::Direction::kUndo;
  const EditHistory::Edit* edit = history_.next(direction);
  if (edit == nullptr) return notices_.add(is_undo ? "There is nothing to undo" : "There is nothing to redo");
  const v1::Command& command = edit->command_for(direction);
  const auto answered = [this, direction, command,
                         news = (is_undo ? "Undid " : "Redid ") + edit->summary](const v1::Reply& reply) {
    history_.on_stepped(direction, reply);
    refresh();
    if (!reply.error().empty()) return notices_.add(reply.error(), Notices::Tone::kBad);
    placed_.on_applied(command, reply);
    notices_.add(news);
  };
  requests_.send({command, answered, answered}, kEditTopic);
}

Requests::Request Tuning::request_scenario(std::function<void(TunedScenario)> on_done) {
  v1::Command command;
  command.mutable_get_scenario();
  return {std::move(command), [this, on_done = std::move(on_done)](const v1::Reply& reply) {
            on_done({description_.scenario(), reply.scenario(), placed_});
          }};
}

void Tuning::fetch(std::function<void(TunedScenario)> on_done) { requests_.send(request_scenario(std::move(on_done))); }

void Tuning::on_saved(const v1::Tuning& tuning, bool with_placed_agents) {
  unsaved_.on_saved(tuning);
  are_placed_agents_saved_ |= with_placed_agents;
}

}  // namespace drover
