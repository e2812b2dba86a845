// The inspector's state and its dealings with the server. It knows nothing of widgets, windows or sockets.
#pragma once

#include "client/sdk/client_session.h"
#include "client/viewer/controls.h"
#include "client/viewer/inspector/explanation_overlay.h"
#include "client/viewer/inspector/saving.h"
#include "client/viewer/inspector/tick_times.h"
#include "client/viewer/inspector/tools.h"
#include "client/viewer/inspector/world_overlays.h"

namespace drover {

enum class CameraMode : std::uint8_t {
  kPlayer,  ///< For a spectator, the same as free.
  kFree,
  kFollow,   ///< The selected agent.
  kVantage,  ///< That, turned so that its velocity points up, with what it cannot see dimmed.
};

struct Layers {
  ExplanationLayers explanation;
  bool vector_fields = false;
  bool flow_field = false;
  bool trails = false;
  bool paths = false;
  bool states = false;
};

/// The panels read and change its members directly.
struct Inspector {
  explicit Inspector(Notices& board) : notices(board), requests(board), tuning(requests, board) {}
  Inspector(const Inspector&) = delete;
  Inspector& operator=(const Inspector&) = delete;
  ~Inspector() = default;

  /// A world has begun, in which ids mean other agents.
  void on_new_world();
  void on_disconnected();
  /// Follows the picture, and asks for whatever is being looked at. While the inspector is closed, that is nothing.
  void update(const ClientSession::Epoch& epoch, std::span<const AgentView> agents, double tick, const Camera& camera);

  void obey(Shortcut shortcut, std::span<const AgentView> agents);
  /// Puts down the tool, or else the vantage, or else the selection. False if there was none of them.
  bool back_out();
  /// Uses the chosen tool. False if that is to select, and nobody is there.
  bool click(Vec2 place, const AgentView* under, const ClientSession::Epoch& epoch);

  void select(std::uint32_t agent);
  /// Selects and follows one of a kind, wherever it is: the next after the one that is selected.
  void find_one(const std::string& kind);
  void set_camera(CameraMode mode, std::span<const AgentView> agents);
  void set_time_scale(float scale);
  void seek(double seconds);
  void load(const std::string& scenario);
  void finish_saving();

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
  std::optional<Saving> saving;
  v1::Pace pace;

  bool open = false;
  CameraMode camera_mode = CameraMode::kPlayer;
  std::string shown_field;          ///< Empty for the sum of all.
  std::optional<Place> pointed_at;  ///< The behaviour whose row the pointer is on.
  bool shows_tick_times = false;

 private:
  void obey_pace(Shortcut shortcut);
  void poll_explanation();
  void poll_fields(const SampleGrid& grid);

  bool kind_follows_selection_ = false;
};

}  // namespace drover
