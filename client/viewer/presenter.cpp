#include "client/viewer/presenter.h"

namespace drover {
namespace {

using namespace std::chrono_literals;

bool is_time_shortcut(Shortcut shortcut) {
  return shortcut == Shortcut::kPause || shortcut == Shortcut::kStep || shortcut == Shortcut::kStepBack ||
         shortcut == Shortcut::kSlower || shortcut == Shortcut::kFaster || shortcut == Shortcut::kRestart;
}

/// Whether the camera session's agents can be drawn. Its first few snapshots show the middle of the world, because the
/// server has not yet heard where the camera is.
bool is_ready(const ClientSession* camera_session, const ClientSession::Epoch& epoch) {
  constexpr std::uint64_t kSettlingSnapshots = 5;
  return camera_session != nullptr && camera_session->epoch() != nullptr &&
         camera_session->epoch()->number == epoch.number &&
         camera_session->epoch()->world.kinds.size() <= epoch.world.kinds.size() &&
         camera_session->counters().snapshots >= kSettlingSnapshots;
}

}  // namespace

void Presenter::on_welcome(const v1::Welcome& welcome) {
  world_changed_ = true;
  has_body_ = welcome.player_id() != 0;
  // A world with actions is a game, so a player's inspector starts closed: it would take the clicks.
  inspector_.open = welcome.admin() && (world_size_ ? inspector_.open : welcome.actions().empty() || !has_body_);
  if (!inspector_.open) inspector_.camera_mode = CameraMode::kPlayer;
  if (!welcome.resumed()) inspector_.on_new_world();
  player_controller_.on_new_world();
  drawn_events_.clear();
  const Vec2 size = from_wire(welcome.arena().size());
  if (std::exchange(world_size_, size) == size) return;
  before_framing_.reset();
  camera_.center = from_wire(welcome.position());
  camera_.height = std::min({welcome.view_radius(), 100.F, 1.1F * size.y});
}

void Presenter::on_event(const v1::Event& event) {
  if (event.has_message()) messages_.add(event.message().text());
  if (event.has_diagnostic()) inspector_.diagnostics.add(event, notices_);
  if (event.has_custom()) drawn_events_.add(event);
  if (event.has_contact()) caught_by_.push_back(event.contact().kind());
}

void Presenter::present(ClientSession* session, ClientSession* camera_session, const Controls& controls, Time now) {
  const auto seconds = static_cast<float>(to_seconds(now - std::exchange(presented_, now).value_or(now)));
  messages_.age(seconds);
  notices_.age(seconds);
  if (controls.closed) ask_to_quit();
  for (const Shortcut shortcut : controls.shortcuts)
    handle_shortcut(shortcut, session != nullptr ? session->epoch() : nullptr);
  camera_.window = controls.window;
  camera_.covered = inspector_.open && hud_.panels ? kInspectorWidth : 0;
  camera_.zoom(controls.zoom_steps);
  if (controls.zoom_steps != 0) before_framing_.reset();
  if (session == nullptr) return inspector_.on_disconnected();  // the last picture stays

  const Epoch& epoch = *session->epoch();
  if (std::exchange(world_changed_, false)) scene_.set_world(epoch.world);
  game_keys_ = has_body_ ? keys_of_actions(epoch.world) : Letters();
  gather_agents(*session, camera_session, now);
  handle_pointer(controls, *session, now, seconds);
  inspector_.update(epoch, agents_, tick_, camera_);
  inspector_.requests.flush(now, [session](v1::Command command) { return session->command(std::move(command)); });

  aim_camera(epoch, seconds);
  if (ClientSession* spectator = has_body_ ? camera_session : session)
    spectator->look_at(camera_.center, length(camera_.window) * camera_.metres_per_pixel() / 2);
  draw(epoch, controls, now);
  // The panels set these again in each frame in which they still apply.
  inspector_.pointed_at.reset();
  inspector_.pointed_obstacle = 0;
  inspector_.shows_tick_times = false;
}

void Presenter::handle_shortcut(Shortcut shortcut, const Epoch* epoch) {
  switch (shortcut) {
    case Shortcut::kBack: return back_out();
    case Shortcut::kHelp: hud_.help = !hud_.help; return;
    case Shortcut::kNetwork: hud_.network = !hud_.network; return;
    case Shortcut::kPanels: hud_.panels = !hud_.panels; return;
    default: break;
  }
  if (epoch == nullptr) {
    if (shortcut == Shortcut::kSave) inspector_.save_copy();
    return;
  }
  if (shortcut == Shortcut::kFrameLevel) return toggle_whole_level(epoch->world);
  if (is_time_shortcut(shortcut) && epoch->admin) return inspector_.handle_shortcut(shortcut, agents_);
  if (!epoch->admin) {
    return notices_.add(
        "That needs the server's admin token. Start the viewer with --admin-token-file FILE, or with "
        "DROVER_ADMIN_TOKEN set.");
  }
  inspector_.open = shortcut != Shortcut::kInspector || !inspector_.open;
  if (!inspector_.open) inspector_.camera_mode = CameraMode::kPlayer;
  inspector_.handle_shortcut(shortcut, agents_);
}

void Presenter::toggle_whole_level(const WorldInfo& world) {
  if (const auto before = std::exchange(before_framing_, {})) {
    camera_.height = before->first;
    if (inspector_.open) inspector_.camera_mode = before->second;
    return;
  }
  before_framing_ = {camera_.height, inspector_.camera_mode};
  camera_.height = camera_.height_to_frame(world.arena.size());
  // Only a free camera is sent the agents that are beyond the player's view.
  const bool sees_all = world.view_radius >= length(world.arena.size());
  if (inspector_.open && (!sees_all || inspector_.follows_selection())) inspector_.camera_mode = CameraMode::kFree;
}

void Presenter::back_out() {
  if (hud_.help) {
    hud_.help = false;
    return;
  }
  if (player_controller_.prompt()) return player_controller_.answer_prompt({});
  if (!inspector_.back_out()) ask_to_quit();
}

void Presenter::ask_to_quit() {
  const Time now = presented_.value_or(Time());
  quit_ |= !inspector_.tuning.has_unsaved_changes() || now < warned_until_;
  warned_until_ = now + 5s;
  if (!quit_) notices_.add("Your changes are not saved. Ctrl+S saves them, and leaving again discards them.");
}

void Presenter::gather_agents(const ClientSession& session, const ClientSession* camera_session, Time now) {
  const Epoch& own = *session.epoch();
  const ClientSession& source = wants_camera_session() && is_ready(camera_session, own) ? *camera_session : session;
  source.agents_to_draw(now, agents_);
  world_details_ = &source.epoch()->world_details;
  if (&source != &session) {
    const auto player = std::ranges::find(agents_, own.player_id, &AgentView::id);
    if (player != agents_.end()) player->position = own.prediction.shown_position();
  }
  tick_ = source.epoch()->drawn_tick(now);
}

void Presenter::handle_pointer(Controls controls, ClientSession& session, Time now, float seconds) {
  const Epoch& epoch = *session.epoch();
  const Vec2 place = camera_.to_world(controls.pointer);
  CameraMode& mode = inspector_.camera_mode;
  if (controls.left.pressed) {
    click_was_taken_ = inspector_.open && inspector_.click(place, pick(agents_, epoch.world, camera_, place), epoch);
    if (click_was_taken_ && inspector_.tools.chosen != Tools::Tool::kSelect)
      scene_.start_ripple({place, 30 * camera_.metres_per_pixel(), 0x6cb0ff, 0.4}, now);
  }
  controls.left.held &= !click_was_taken_;

  const bool roams = !has_body_ || mode != CameraMode::kPlayer;
  const bool drags = (controls.left.held && roams) || (controls.right.held && (roams || inspector_.open));
  if (drags && !controls.left.pressed && !controls.right.pressed && controls.pointer_moved != Vec2{}) {
    camera_.center -= camera_.to_world_offset(controls.pointer_moved);
    mode = CameraMode::kFree;
  }
  if (drags) controls.left = controls.right = {};
  if (!has_body_ || mode == CameraMode::kFree) {
    if (controls.direction != Vec2{}) mode = CameraMode::kFree;
    camera_.center += std::exchange(controls.direction, {}) * (camera_.height * seconds);
  }
  if (has_body_) player_controller_.apply_controls(controls, place, agents_, session, now);
}

void Presenter::aim_camera(const Epoch& epoch, float seconds) {
  const std::optional<AgentView>& agent = inspector_.selection.agent();
  Vec2 up{0, -1};
  if (inspector_.follows_selection() && agent) {
    camera_.follow(agent->position, seconds);
    constexpr float kMinSteadySpeed = 0.2F;  // m/s; a slower velocity has no steady direction
    if (inspector_.camera_mode == CameraMode::kVantage)
      up = length(agent->velocity) > kMinSteadySpeed ? normalize(agent->velocity) : agent->heading;
  } else if (has_body_ && inspector_.camera_mode == CameraMode::kPlayer) {
    camera_.follow(epoch.prediction.shown_position(), seconds);
  }
  if (inspector_.camera_mode != CameraMode::kVantage) camera_.stay_over(epoch.world.arena.size());
  camera_.turn_to(up, seconds);
}

}  // namespace drover
