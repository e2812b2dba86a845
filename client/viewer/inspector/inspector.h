// The inspector's state and its dealings with the server. It knows nothing of widgets, windows or sockets.
#pragma once

#include "client/sdk/client_session.h"
#include "client/viewer/controls.h"
#include "client/viewer/inspector/diagnostics.h"
#include "client/viewer/inspector/explanation_overlay.h"
#include "client/viewer/inspector/pending_save.h"
#include "client/viewer/inspector/tick_times.h"
#include "client/viewer/inspector/tools.h"
#include "client/viewer/inspector/world_overlays.h"

namespace drover {

enum class CameraMode : std::uint8_t {
  kPlayer,  ///< For a spectator, the same as free.
  kFree,
  kFollow,   ///< Follows the selected agent.
  kVantage,  ///< Like kFollow, but the agent's velocity points up, and what it cannot see is dimmed.
};

struct Layers {
  ExplanationLayers explanation;
  bool vector_fields = false;
  bool flow_field = false;
  bool trails = false;
  bool paths = false;
  bool states = false;
  bool zones = false;
  bool sight_cones = false;
  bool near_ranges = false;
  bool trouble = false;
};

/// The panels read and change these members directly.
struct Inspector {
  explicit Inspector(Notices& notice_list)
      : notices(notice_list), requests(notice_list), tuning(requests, notice_list) {}
  Inspector(const Inspector&) = delete;
  Inspector& operator=(const Inspector&) = delete;
  ~Inspector() = default;

  /// Call this when a world begins, since the old ids then mean other agents.
  void on_new_world();
  void on_disconnected();
  /// Tracks the drawn agents, and polls the server for whatever is being shown. A closed inspector polls for nothing.
  void update(const ClientSession::Epoch& epoch, std::span<const AgentView> agents, double tick, const Camera& camera);

  void handle_shortcut(Shortcut shortcut, std::span<const AgentView> agents);
  /// Leaves the tool, or else the vantage, or else the selection. Returns false if there was nothing to leave.
  bool back_out();
  /// Uses the chosen tool. Returns false if the tool is Select and no agent is under the pointer.
  bool click(Vec2 place, const AgentView* under, const ClientSession::Epoch& epoch);

  void select(std::uint32_t agent);
  /// Selects and follows an agent of `kind`, in view or not: the next by id after the selected agent.
  void find_one(const std::string& kind);
  void set_camera(CameraMode mode, std::span<const AgentView> agents);
  void set_time_scale(float scale);
  void seek(double seconds);
  void set_state(std::uint32_t agent, const std::string& state);
  /// `agent` is 0 for one of the world's values.
  void set_value(std::uint32_t agent, const std::string& name, float value);
  void load(const std::string& scenario);
  /// Begins to save the copy of the tuning that the viewer keeps, for when the server is out of reach.
  void save_copy();
  void finish_save();

  [[nodiscard]] bool is_replay() const { return pace.recording_seconds() > 0; }
  [[nodiscard]] bool follows_selection() const {
    return camera_mode == CameraMode::kFollow || camera_mode == CameraMode::kVantage;
  }

  Notices& notices;
  Requests requests;
  Tuning tuning;
  AgentSelection selection;
  Tools tools;
  Layers layers;
  Trails trails;
  SampledField vector_field;
  SampledField flow_field;
  TickTimes tick_times;
  Diagnostics diagnostics;
  v1::FoundAgents in_trouble;
  v1::ReplayMarks replay_marks;
  std::optional<Obstacle> highlighted_obstacle;
  std::optional<PendingSave> pending_save;
  v1::Pace pace;

  bool open = false;
  CameraMode camera_mode = CameraMode::kPlayer;
  std::string shown_field;                 ///< The vector field to show; empty for the sum of all.
  std::optional<SettingsPath> pointed_at;  ///< The behaviour whose row the pointer is on.
  std::uint32_t pointed_obstacle = 0;      ///< The id of the obstacle whose row the pointer is on.
  bool shows_tick_times = false;

 private:
  void handle_time_shortcut(Shortcut shortcut);
  void poll_explanation();
  void poll_fields(const SampleGrid& grid);
  void poll_trouble();
  void poll_pointed_obstacle();
  void poll_replay_marks();
  /// Sends a despawn or a teleport, which may be of an agent that was placed by hand.
  void send_for_agent(v1::Command command);

  /// What `replay_marks` was asked for: an agent, and the number of the recorded world in which that id was chosen.
  std::optional<std::pair<std::uint32_t, std::ptrdiff_t>> marked_;
  std::uint32_t highlighted_id_ = 0;
  bool kind_follows_selection_ = false;
};

}  // namespace drover
