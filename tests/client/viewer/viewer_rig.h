// The viewer without its window or sockets, joined to a server in virtual time.
#pragma once

#include "client/viewer/presenter.h"
#include "tests/support/rig.h"

namespace drover {

class ViewerRig {
 public:
  ViewerRig(const std::string& toml, SessionOptions options, const ReplicationSettings& settings = {})
      : rig(toml, {.settings = settings}), options_(std::move(options)) {
    rig.replication().admitter().set_authenticator(
        [](const v1::Hello& hello) { return Admission{.admin = !hello.admin_token().empty()}; });
    options_.udp = false;
    open(own_, &presenter);
  }

  /// The server's half of a frame: one tick.
  void serve() {
    if (presenter.wants_camera_session() && !camera_client_.session) {
      options_.spectator = true;
      open(camera_client_, nullptr);
    }
    for (Line* line : {&own_, &camera_client_}) {
      if (!line->session) continue;
      for (Packet& packet : line->session->take_outgoing()) {
        if (!parse(packet.bytes, sent.emplace_back())) throw std::logic_error("the viewer sent no message");
        rig.injected.events.push_back({line->id, SocketEvent::What::kMessage, std::move(packet.bytes), rig.now()});
      }
    }
    rig.tick();
  }

  /// The viewer's half of a frame.
  void present(const Controls& controls = {}) {
    for (Line* line : {&own_, &camera_client_}) {
      if (!line->session) continue;
      for (const SocketMessage& message : rig.sent.messages) {
        if (message.connection == line->id) line->session->on_message(message.bytes, rig.now());
      }
      line->session->update(rig.now());
    }
    presenter.present(own_.session->epoch() != nullptr ? own_.session.get() : nullptr, camera_client_.session.get(),
                      controls, rig.now());
  }

  void run(int frames, const Controls& controls = {}) {
    for (int i = 0; i < frames; ++i) {
      serve();
      present(controls);
    }
  }

  [[nodiscard]] ClientSession& session() const { return *own_.session; }
  [[nodiscard]] Inspector& inspector() { return presenter.inspector(); }

  Rig rig;
  Presenter presenter;
  std::vector<v1::ClientMessage> sent;

 private:
  struct Line {
    ConnectionId id = 0;
    std::unique_ptr<ClientSession> session;
  };

  void open(Line& line, SessionListener* listener) {
    rig.injected.events.push_back({line.id, SocketEvent::What::kOpened, "viewer", rig.now()});
    line.session = std::make_unique<ClientSession>(options_, listener, rig.now());
  }

  SessionOptions options_;
  Line own_{1001};  ///< Past the rig's own peers.
  Line camera_client_{1002};
};

}  // namespace drover
