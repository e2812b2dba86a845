#include "client/viewer/viewer.h"

#include <fmt/format.h>

#include <iostream>

#include "client/viewer/panels/action_prompt.h"
#include "client/viewer/panels/connection_form.h"
#include "client/viewer/panels/hud.h"
#include "client/viewer/panels/inspector_panel.h"
#include "client/viewer/panels/save_dialog.h"
#include "client/viewer/panels/toolbar.h"
#include "client/viewer/window.h"
#include "common/program/exit_status.h"

namespace drover {
namespace {

ClientSession* session_of(Client& client) {
  return client.state() == Client::State::kPlaying ? client.session() : nullptr;
}

/// The client's problem, which for a refused token names the option in place of the protocol's field.
std::string problem_of(const Client& client) {
  const std::string& problem = client.problem();
  if (client.goodbye_reason() != v1::GOODBYE_REASON_UNAUTHORIZED) return problem;
  const bool is_admins = problem.find("admin token") != std::string::npos;
  return problem.substr(0, problem.find(" in Hello.")) + (is_admins ? " (--admin-token)" : " (--token)");
}

/// The secret's latest text. A file that cannot be read, as while a server rewrites it, leaves the text as it was.
std::string reread(Secret& secret) {
  try {
    Secret fresh = secret;
    fresh.read_file();
    fresh.require_text();
    secret = std::move(fresh);
  } catch (const UsageError& error) {
    std::cerr << error.what() << '\n';
  }
  return secret.text();
}

/// One line on the connection, for the window's title and the log.
std::string describe(const Client& client, const Endpoint& server) {
  const ClientSession* session = client.session();
  if (client.state() == Client::State::kPlaying) {
    if (session->is_stalled()) return fmt::format("no answer from {}; waiting for it", server.to_text());
    const std::uint32_t player = session->epoch()->player_id;
    return fmt::format("{} on {} by {}{}", player != 0 ? fmt::format("player {}", player) : "spectating",
                       server.to_text(), session->uses_udp() ? "UDP" : "WebSocket",
                       session->epoch()->admin ? ", as an admin" : "");
  }
  if (client.problem().empty()) return fmt::format("connecting to {}", server.to_text());
  return fmt::format("no connection to {}: {}{}", server.to_text(), problem_of(client),
                     client.state() == Client::State::kClosed ? "" : "; trying again");
}

ClientOptions camera_client_options(ClientOptions options) {
  options.session.spectator = true;
  options.session.resumable = false;
  options.session.names = false;
  options.before_hello = [renew = options.before_hello](SessionOptions& session) {
    renew(session);
    session.token.clear();  // a join token admits one session, and an admin needs none
  };
  return options;
}

class Viewer {
 public:
  explicit Viewer(ViewerOptions options) : options_(std::move(options)), window_(options_.window, options_.scale) {
    connection_form_.address = options_.address;
    options_.client.before_hello = [this](SessionOptions& session) {
      session.token = reread(options_.token);
      session.admin_token = reread(options_.admin_token);
    };
    client_ = std::make_unique<Client>(network_, options_.client, &presenter_);
  }

  void run(const std::atomic<bool>& stop) {
    for (Time last = Clock::now(); !stop && !presenter_.wants_to_quit();) {
      const Time now = Clock::now();
      const Controls controls =
          window_.begin_frame(static_cast<float>(to_seconds(now - std::exchange(last, now))), presenter_.game_keys());
      update_clients(now);
      presenter_.present(session_of(*client_), camera_client_ ? session_of(*camera_client_) : nullptr, controls, now);
      draw_panels(now);
      window_.end_frame(presenter_.draw_list().mesh, presenter_.camera());
      announce_state();
      wait_until(now + from_seconds(1 / options_.frame_rate));
    }
    camera_client_.reset();
    client_->leave();
    network_.drain(std::chrono::seconds(1));
  }

 private:
  void update_clients(Time now) {
    client_->update(now);
    const bool wanted = presenter_.wants_camera_session() && session_of(*client_) != nullptr;
    if (wanted && !camera_client_) camera_client_.emplace(network_, camera_client_options(options_.client));
    if (!wanted) camera_client_.reset();
    if (camera_client_) camera_client_->update(now);
  }

  void draw_panels(Time now) {
    network_graph_.observe(session_of(*client_), now);
    const ClientSession* session = session_of(*client_);
    if (session != nullptr) {
      draw_session_panels(*session);
    } else {
      draw_viewer_notices(presenter_.notices());
      if (connection_form_.draw(describe(*client_, options_.client.server), presenter_.inspector())) reconnect();
    }
    draw_save_dialogs(presenter_.inspector(), presenter_.camera().uncovered());
  }

  void draw_session_panels(const ClientSession& session) {
    draw_hud(session, presenter_, network_graph_);
    draw_action_prompt(session.epoch()->world, presenter_.player_controller());
    if (session.is_stalled()) draw_problem(describe(*client_, options_.client.server));
    if (!presenter_.hud().panels) return;
    draw_toolbar(*session.epoch(), presenter_);
    if (presenter_.inspector().open) inspector_panel_.draw(*session.epoch(), presenter_);
  }

  /// Starts afresh with what the connection form holds.
  void reconnect() {
    ConnectionForm& form = connection_form_;
    try {
      options_.client.server = Endpoint::parse(form.address);
    } catch (const std::invalid_argument& error) {
      form.mistake = error.what();
      return;
    }
    form.mistake.clear();
    if (options_.authority) options_.client.server.tls = options_.authority;
    if (!form.token.empty()) options_.token = {.given = std::exchange(form.token, {})};
    if (!form.admin_token.empty()) options_.admin_token = {.given = std::exchange(form.admin_token, {})};
    client_ = std::make_unique<Client>(network_, options_.client, &presenter_);
  }

  void announce_state() {
    std::string state = describe(*client_, options_.client.server);
    if (state == state_) return;
    state_ = std::move(state);
    window_.set_title("Drover: " + state_);
    std::cerr << state_ << '\n';
  }

  /// Waits in short slices, so that packets are timed and inputs are sent on time, and not just once a frame.
  void wait_until(Time deadline) {
    constexpr Duration kSlice = std::chrono::milliseconds(2);
    network_.run_until(Clock::now());
    while (Clock::now() < deadline) {
      update_clients(Clock::now());
      network_.run_until(std::min(deadline, Clock::now() + kSlice));
    }
  }

  ViewerOptions options_;
  Window window_;
  Presenter presenter_;
  NetworkGraph network_graph_;
  InspectorPanel inspector_panel_;
  ConnectionForm connection_form_;
  Network network_;
  std::unique_ptr<Client> client_;
  std::optional<Client> camera_client_;
  std::string state_;
};

}  // namespace

void run_viewer(const ViewerOptions& options, const std::atomic<bool>& stop) { Viewer(options).run(stop); }

}  // namespace drover
