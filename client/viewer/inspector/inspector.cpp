#include "client/viewer/inspector/inspector.h"

#include <fmt/format.h>

namespace drover {
namespace {

using namespace std::chrono_literals;
using Tool = Tools::Tool;

/// The next of a few round speeds.
float next_time_scale(float scale, bool faster) {
  constexpr std::array kScales{0.02F, 0.05F, 0.1F, 0.25F, 0.5F, 1.F, 2.F, 4.F, 8.F, 16.F};
  const auto next = faster ? std::ranges::upper_bound(kScales, scale) - kScales.begin()
                           : std::ranges::lower_bound(kScales, scale) - kScales.begin() - 1;
  return kScales.at(std::clamp<std::ptrdiff_t>(next, 0, std::ssize(kScales) - 1));
}

bool needs_live_world(Shortcut shortcut) {
  constexpr std::array kShortcuts{Shortcut::kRemoveAgent, Shortcut::kSave,         Shortcut::kUndo,
                                  Shortcut::kRedo,        Shortcut::kVectorFields, Shortcut::kFlowField};
  return std::ranges::count(kShortcuts, shortcut) != 0;
}

template <typename Query>
void set_grid(const SampleGrid& grid, Query& query) {
  to_wire(grid.area.min, *query.mutable_min());
  to_wire(grid.area.max, *query.mutable_max());
  query.set_spacing(grid.spacing);
}

}  // namespace

void Inspector::on_new_world() {
  trails.clear();
  vector_field = flow_field = {};
  if (is_replay()) return;  // a seek, after which the same agent is still of interest
  select(0);
  in_trouble.Clear();
  tuning.on_new_world();
  if (open || tuning.has_unsaved_changes()) tuning.refresh();
}

void Inspector::on_disconnected() {
  requests.clear();
  pace.Clear();
  marked_.reset();
}

void Inspector::update(const ClientSession::Epoch& epoch, std::span<const AgentView> agents, double tick,
                       const Camera& camera) {
  const WorldInfo& world = epoch.world;
  // After a seek the new epoch is briefly without its pace, and the seek bar must not vanish from under the pointer.
  if (!is_replay() || epoch.world_details.pace().recording_seconds() > 0) pace = epoch.world_details.pace();
  if (is_replay() && epoch.admin) poll_replay_marks();
  if (!open) return;

  selection.show(tick, agents, world);
  const std::optional<AgentView>& agent = selection.agent();
  if (agent && std::exchange(kind_follows_selection_, false)) tools.kind = world.kinds[agent->kind].name;
  if (std::ranges::find(world.kinds, tools.kind, &KindInfo::name) == world.kinds.end())
    tools.kind = world.kinds[std::min<std::size_t>(1, world.kinds.size() - 1)].name;
  if (layers.trails) {
    trails.observe(agents, camera.bounds().grown(camera.height / 4), tick / world.tick_rate, selection.id());
  } else {
    trails.clear();
  }
  if (is_replay()) return;  // a replay has no simulation to query

  tuning.poll();
  if (selection.id() != 0) poll_explanation();
  poll_fields(SampleGrid::of(camera, world.arena.size()));
  if (layers.trouble) poll_trouble();
  poll_pointed_obstacle();
  if (!shows_tick_times) return;
  v1::Command command;
  command.mutable_get_timings();
  requests.send_latest("timings", 250ms,
                       {std::move(command), [this](const v1::Reply& reply) { tick_times.add(reply.timings()); }});
}

void Inspector::poll_explanation() {
  v1::Command command;
  command.mutable_explain()->set_agent(selection.id());
  const auto told = [this](const v1::Reply& reply) { selection.add(reply.tick(), reply.explanation()); };
  const auto refused = [this, id = selection.id()](const v1::Reply& /*reply*/) {
    if (id != selection.id() || selection.is_in_view()) return;
    notices.add(fmt::format("Agent {} has gone", id));
    select(0);
  };
  requests.send_latest("explain", 30ms, {std::move(command), told, refused});
}

void Inspector::poll_fields(const SampleGrid& grid) {
  const auto poll = [&](const std::string& topic, v1::Command command, SampledField& field) {
    const auto keep = [&field, spacing = grid.spacing](const v1::Reply& reply) { field = {reply.samples(), spacing}; };
    requests.send_latest(topic, 200ms, {std::move(command), keep, keep});
  };
  if (layers.vector_fields) {
    const auto& names = tuning.description().fields();
    if (std::ranges::find(names, shown_field) == names.end()) shown_field.clear();
    v1::Command command;
    set_grid(grid, *command.mutable_sample_field());
    if (!shown_field.empty()) command.mutable_sample_field()->add_fields(shown_field);
    poll("field", std::move(command), vector_field);
  }
  if (layers.flow_field) {
    v1::Command command;
    set_grid(grid, *command.mutable_sample_flow());
    command.mutable_sample_flow()->set_agent(selection.id());
    poll("flow", std::move(command), flow_field);
  }
}

void Inspector::poll_trouble() {
  constexpr std::uint32_t kMaxMarked = 500;
  v1::Command command;
  command.mutable_find_agents()->set_in_trouble(true);
  command.mutable_find_agents()->set_limit(kMaxMarked);
  requests.send_latest("trouble", 300ms,
                       {std::move(command), [this](const v1::Reply& reply) { in_trouble = reply.agents(); }});
}

void Inspector::poll_pointed_obstacle() {
  if (std::exchange(highlighted_id_, pointed_obstacle) == pointed_obstacle) return;
  highlighted_obstacle.reset();
  if (pointed_obstacle == 0) return;
  v1::Command command;
  command.mutable_describe_obstacle()->set_id(pointed_obstacle);
  const auto told = [this, id = pointed_obstacle](const v1::Reply& reply) {
    if (id == highlighted_id_ && reply.error().empty())
      highlighted_obstacle = from_wire(reply.obstacle_description().shape());
  };
  requests.send_latest("obstacle", 30ms, {std::move(command), told, told});
}

void Inspector::poll_replay_marks() {
  const std::pair wanted(selection.id(), std::ranges::count_if(replay_marks.marks(), [&](const v1::ReplayMark& mark) {
                           return mark.restart() && mark.seconds() <= pace.played_seconds();
                         }));
  if (std::exchange(marked_, wanted) == wanted) return;
  v1::Command command;
  command.mutable_list_replay_marks()->set_agent(selection.id());
  requests.send_latest("marks", 200ms,
                       {std::move(command), [this](const v1::Reply& reply) { replay_marks = reply.replay_marks(); }});
}

void Inspector::send_for_agent(v1::Command command) {
  const auto done = [this, command](const v1::Reply& reply) {
    tuning.placed_agents().on_applied(command, reply);
    if (command.has_despawn()) select(0);
  };
  requests.send({std::move(command), done});
}

void Inspector::handle_shortcut(Shortcut shortcut, std::span<const AgentView> agents) {
  if (is_replay() && needs_live_world(shortcut))
    return notices.add("A replay has only frames, so that needs a live world");
  v1::Command command;
  switch (shortcut) {
    case Shortcut::kNextAgent:
    case Shortcut::kPreviousAgent:
      select(next_agent(agents, selection.id(), shortcut == Shortcut::kNextAgent));
      if (selection.id() != 0 && !follows_selection()) camera_mode = CameraMode::kFollow;
      break;
    case Shortcut::kRemoveAgent:
      if (selection.id() == 0) return;
      command.mutable_despawn()->set_agent(selection.id());
      return send_for_agent(std::move(command));
    case Shortcut::kSave: return tuning.fetch([this](TunedScenario tuned) { pending_save.emplace(std::move(tuned)); });
    case Shortcut::kUndo: return tuning.step(EditHistory::Direction::kUndo);
    case Shortcut::kRedo: return tuning.step(EditHistory::Direction::kRedo);
    case Shortcut::kCamera: set_camera(follows_selection() ? CameraMode::kPlayer : CameraMode::kFollow, agents); break;
    case Shortcut::kVantage:
      set_camera(camera_mode == CameraMode::kVantage ? CameraMode::kFollow : CameraMode::kVantage, agents);
      break;
    case Shortcut::kTrails: layers.trails = !layers.trails; break;
    case Shortcut::kVectorFields: layers.vector_fields = !layers.vector_fields; break;
    case Shortcut::kFlowField: layers.flow_field = !layers.flow_field; break;
    default: handle_time_shortcut(shortcut);
  }
}

void Inspector::handle_time_shortcut(Shortcut shortcut) {
  v1::Command command;
  if (shortcut == Shortcut::kSlower || shortcut == Shortcut::kFaster)
    return set_time_scale(next_time_scale(pace.time_scale(), shortcut == Shortcut::kFaster));
  if (shortcut == Shortcut::kRestart && is_replay()) return seek(0);
  if (shortcut == Shortcut::kRestart) command.mutable_restart();
  if (shortcut == Shortcut::kStep) command.mutable_step()->set_ticks(1);
  if (shortcut == Shortcut::kStepBack && is_replay()) command.mutable_step()->set_backward(true);
  if (shortcut == Shortcut::kPause && pace.paused()) command.mutable_resume();
  if (shortcut == Shortcut::kPause && !pace.paused()) command.mutable_pause();
  if (command.what_case() != v1::Command::WHAT_NOT_SET) requests.send({std::move(command)});
}

bool Inspector::back_out() {
  if (!open) return false;
  if (tools.chosen != Tool::kSelect) {
    tools.chosen = Tool::kSelect;
  } else if (camera_mode == CameraMode::kVantage) {
    camera_mode = CameraMode::kFollow;
  } else if (selection.id() != 0) {
    select(0);
    camera_mode = CameraMode::kPlayer;
  } else {
    return false;
  }
  return true;
}

bool Inspector::click(Vec2 place, const AgentView* under, const ClientSession::Epoch& epoch) {
  if (tools.chosen == Tool::kSelect) {
    if (under != nullptr) select(under->id);
    return under != nullptr;
  }
  const bool moves_player = tools.chosen == Tool::kMove && selection.id() == 0;
  std::optional<v1::Command> command =
      tools.command_at(place, moves_player ? epoch.player_id : selection.id(), epoch.world);
  if (command && (command->has_add_obstacle() || command->has_spawn())) {
    tuning.place(*command);
  } else if (command) {
    send_for_agent(std::move(*command));
  }
  return true;
}

void Inspector::select(std::uint32_t agent) {
  selection.select(agent);
  kind_follows_selection_ = true;
  if (agent == 0 && follows_selection()) camera_mode = CameraMode::kFree;
}

void Inspector::find_one(const std::string& kind) {
  v1::Command command;
  command.mutable_find_agents()->set_kind(kind);
  requests.send({std::move(command), [this, kind](const v1::Reply& reply) {
                   const auto& found = reply.agents().agents();
                   if (found.empty()) return notices.add(fmt::format("There is no {} in the world", kind));
                   const auto next = std::ranges::upper_bound(found, selection.id(), {}, &v1::Agent::id);
                   select((next != found.end() ? next : found.begin())->id());
                   if (!follows_selection()) camera_mode = CameraMode::kFollow;
                 }});
}

void Inspector::set_camera(CameraMode mode, std::span<const AgentView> agents) {
  camera_mode = mode;
  if (follows_selection() && selection.id() == 0) select(next_agent(agents, 0, true));
}

void Inspector::set_time_scale(float scale) {
  v1::Command command;
  command.mutable_set_time_scale()->set_scale(scale);
  requests.send({std::move(command)});
}

void Inspector::seek(double seconds) {
  v1::Command command;
  command.mutable_seek()->set_seconds(std::clamp(seconds, 0., pace.recording_seconds()));
  requests.send_latest("seek", 200ms, {std::move(command)});
}

void Inspector::set_state(std::uint32_t agent, const std::string& state) {
  v1::Command command;
  command.mutable_set_state()->set_agent(agent);
  command.mutable_set_state()->set_state(state);
  requests.send({std::move(command)});
}

void Inspector::set_value(std::uint32_t agent, const std::string& name, float value) {
  v1::Command command;
  command.mutable_set_value()->set_agent(agent);
  command.mutable_set_value()->set_name(name);
  command.mutable_set_value()->set_value(value);
  requests.send_latest(fmt::format("value {}/{}", agent, name), 50ms, {std::move(command)});
}

void Inspector::load(const std::string& scenario) {
  v1::Command command;
  command.mutable_load_scenario()->set_name(scenario);
  requests.send({std::move(command), [this](const v1::Reply& /*reply*/) {
                   tuning.refresh();
                   camera_mode = CameraMode::kPlayer;
                 }});
}

void Inspector::save_copy() {
  const TunedScenario* copy = tuning.unsaved().copy();
  if (copy == nullptr) return;
  pending_save.emplace(TunedScenario{copy->name, copy->text, tuning.placed_agents()});
}

void Inspector::finish_save() {
  if (!pending_save || !pending_save->save()) return;
  notices.add("Saved " + pending_save->file().string(), Notices::Tone::kGood);
  for (const std::string& name : pending_save->missing_files()) notices.add("To load it, put " + name + " beside it");
  tuning.on_saved(pending_save->scenario().text.tuning(), pending_save->includes_placed_agents);
  pending_save.reset();
}

}  // namespace drover
