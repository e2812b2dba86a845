// One frame of the viewer: the user's controls go in and a picture comes out. It has no window, sockets or clock.
#pragma once

#include "client/viewer/drawn_events.h"
#include "client/viewer/inspector/inspector.h"
#include "client/viewer/player_controller.h"
#include "client/viewer/scene.h"

namespace drover {

/// Which parts of the HUD are shown.
struct HudChoices {
  bool panels = true;
  bool network = false;
  bool help = false;
};

class Presenter final : public SessionListener {
 public:
  static constexpr float kInspectorWidth = 350;  ///< Pixels.

  /// `session` is null unless the client is playing. `camera_session` is a second, spectating session, or null.
  void present(ClientSession* session, ClientSession* camera_session, const Controls& controls, Time now);

  /// A player is sent only the agents near its body. So when the camera leaves the body, the viewer needs a second
  /// session that spectates at the camera.
  [[nodiscard]] bool wants_camera_session() const { return has_body_ && inspector_.camera_mode != CameraMode::kPlayer; }
  [[nodiscard]] bool wants_to_quit() const { return quit_; }

  [[nodiscard]] const Camera& camera() const { return camera_; }
  [[nodiscard]] const DrawList& draw_list() const { return draw_list_; }
  [[nodiscard]] std::span<const AgentView> agents() const { return agents_; }
  /// The tick at which the agents are drawn, with a fraction.
  [[nodiscard]] double tick() const { return tick_; }
  /// From the session that supplied the agents. The reference is valid until the sessions next run.
  [[nodiscard]] const WorldDetails& world_details() const { return *world_details_; }
  [[nodiscard]] const HudChoices& hud() const { return hud_; }
  /// Messages from the game.
  [[nodiscard]] const Notices& messages() const { return messages_; }
  /// Notices from the viewer itself.
  [[nodiscard]] const Notices& notices() const { return notices_; }
  [[nodiscard]] Inspector& inspector() { return inspector_; }
  [[nodiscard]] PlayerController& player_controller() { return player_controller_; }
  /// The keys that do the game's actions. While the inspector is open, its own shortcuts have them.
  [[nodiscard]] Letters game_keys() const { return inspector_.open ? Letters() : game_keys_; }

  void on_welcome(const v1::Welcome& welcome) override;
  void on_obstacles_changed() override { world_changed_ = true; }
  void on_reply(const v1::Reply& reply) override { inspector_.requests.on_reply(reply); }
  void on_event(const v1::Event& event) override;

 private:
  using Epoch = ClientSession::Epoch;

  void handle_shortcut(Shortcut shortcut, const Epoch* epoch);
  void back_out();
  /// With unsaved changes, the first call only warns.
  void ask_to_quit();
  void toggle_whole_level(const WorldInfo& world);
  void handle_pointer(Controls controls, ClientSession& session, Time now, float seconds);
  void gather_agents(const ClientSession& session, const ClientSession* camera_session, Time now);
  void aim_camera(const Epoch& epoch, float seconds);

  void draw(const Epoch& epoch, const Controls& controls, Time now);
  void draw_world_overlays(const WorldInfo& world);
  void draw_zone_names(std::span<const ZoneInfo> zones);
  void draw_agents(const WorldInfo& world);
  void draw_names(const Epoch& epoch);
  void draw_pointer(const WorldInfo& world, Vec2 place);

  Notices messages_;
  Notices notices_;
  Inspector inspector_{notices_};
  PlayerController player_controller_;
  HudChoices hud_;
  Camera camera_;
  Scene scene_;
  DrawnEvents drawn_events_;
  DrawList draw_list_;
  Letters game_keys_;
  std::vector<AgentView> agents_;
  double tick_ = 0;
  const WorldDetails* world_details_ = nullptr;
  std::vector<std::uint32_t> caught_by_;  ///< The kinds that have caught the player since the last frame.

  std::optional<Time> presented_;
  std::optional<Vec2> world_size_;
  /// While the camera frames the whole level: its height and its mode before that.
  std::optional<std::pair<float, CameraMode>> before_framing_;
  Time warned_until_;
  bool world_changed_ = false;
  bool has_body_ = false;
  bool click_was_taken_ = false;  ///< The inspector took the click, so the held button is ignored.
  bool quit_ = false;
};

}  // namespace drover
