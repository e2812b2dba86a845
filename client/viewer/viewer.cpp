#include "client/viewer/viewer.h"

#include <iostream>

#include "client/viewer/hud.h"
#include "client/viewer/scene.h"
#include "client/viewer/window.h"

namespace drover {
namespace {

class Viewer final : private SessionListener {
 public:
  explicit Viewer(const ViewerOptions& options)
      : options_(options), window_(options.window), client_(network_, options.client, this) {}
  Viewer(const Viewer&) = delete;
  Viewer& operator=(const Viewer&) = delete;
  ~Viewer() override = default;

  void run(const std::atomic<bool>& stop) {
    for (Time last = Clock::now(); !stop;) {
      const Time now = Clock::now();
      const auto seconds = static_cast<float>(to_seconds(now - std::exchange(last, now)));
      const Controls controls = window_.begin_frame(seconds);
      if (controls.quit) break;
      obey(controls, seconds);
      client_.update(now);
      draw(now, seconds);
      wait_until(now + from_seconds(1 / options_.frame_rate));
    }
    client_.leave();
    network_.drain(std::chrono::seconds(1));
  }

 private:
  [[nodiscard]] const ClientSession::Epoch* epoch() const {
    return client_.session() != nullptr ? client_.session()->epoch() : nullptr;
  }

  void on_welcome(const v1::Welcome& welcome) override {
    scene_.set_world(epoch()->world);
    if (welcome.resumed()) return;
    camera_.center = from_wire(welcome.position());
    camera_.height = std::min({welcome.view_radius(), 100.F, 1.1F * welcome.arena().size().y()});
  }

  void on_obstacles_changed() override { scene_.set_world(epoch()->world); }

  void on_event(const v1::Event& event) override {
    if (!event.has_contact() || epoch() == nullptr || event.contact().kind() >= epoch()->world.kinds.size()) return;
    scene_.add_ripple(epoch()->prediction.shown_position(), epoch()->world.kinds[event.contact().kind()].color,
                      Clock::now());
  }

  void obey(const Controls& controls, float seconds) {
    camera_.window = window_.size();
    camera_.zoom(controls.zoom_steps);
    if (controls.toggle_graph) hud_.toggle_graph();
    if (controls.toggle_panels) hud_.toggle_panels();
    if (client_.state() != Client::State::kPlaying) return;

    ClientSession& session = *client_.session();
    const WorldInfo& world = epoch()->world;
    const bool keys = controls.direction != Vec2{};
    if (epoch()->player_id == 0) {
      const Vec2 pan = controls.pointer ? (camera_.to_world(*controls.pointer) - camera_.center) * 2
                                        : controls.direction * camera_.height;
      camera_.center = Box{{}, world.arena.size()}.clamp(camera_.center + pan * seconds);
      session.look_at(camera_.center, length(camera_.bounds().size()) / 2);
    } else if (keys || steering_by_keys_) {
      session.move_at(normalize(controls.direction) * world.player().max_speed);
    } else if (controls.pointer) {
      session.move_to(camera_.to_world(*controls.pointer));
    }
    steering_by_keys_ = keys;
  }

  void draw(Time now, float seconds) {
    mesh_.clear();
    if (const ClientSession::Epoch* current = epoch()) {
      client_.session()->agents_to_draw(now, agents_);
      if (current->player_id != 0) camera_.follow(current->prediction.shown_position(), seconds);
      scene_.build(current->world, agents_, current->player_id, camera_, now, mesh_);
    }
    hud_.observe(client_, now);
    hud_.draw(client_, options_.client.server, agents_);
    window_.end_frame(mesh_, camera_);

    if (std::string state = describe(client_, options_.client.server); state != state_) {
      state_ = std::move(state);
      window_.set_title("Drover: " + state_);
      std::cerr << state_ << '\n';
    }
  }

  /// In short slices, so that packets are timed and inputs sent when they are due, and not when a frame is.
  void wait_until(Time deadline) {
    constexpr Duration kSlice = std::chrono::milliseconds(2);
    network_.run_until(Clock::now());
    while (Clock::now() < deadline) {
      client_.update(Clock::now());
      network_.run_until(std::min(deadline, Clock::now() + kSlice));
    }
  }

  const ViewerOptions& options_;
  Window window_;
  Network network_;
  Client client_;
  Camera camera_;
  Scene scene_;
  Hud hud_;
  Mesh mesh_;
  std::vector<AgentView> agents_;
  std::string state_;
  bool steering_by_keys_ = false;
};

}  // namespace

void run_viewer(const ViewerOptions& options, const std::atomic<bool>& stop) { Viewer(options).run(stop); }

}  // namespace drover
