#include "client/sdk/client.h"

namespace drover {
namespace {

using namespace std::chrono_literals;

constexpr Duration kSilenceTimeout = 10s;
constexpr Duration kMinBackOff = 250ms;
constexpr Duration kMaxBackOff = 2s;

/// Whether not to reconnect. Doing so would undo a kick, be refused again, or oust the session that took over.
bool is_final(v1::GoodbyeReason reason) {
  return reason == v1::GOODBYE_REASON_KICKED || reason == v1::GOODBYE_REASON_UNAUTHORIZED ||
         reason == v1::GOODBYE_REASON_REPLACED;
}

}  // namespace

Client::Client(Network& network, ClientOptions options, SessionListener* listener)
    : network_(network), options_(std::move(options)), listener_(listener), path_(options_.impairment, options_.seed) {
  connect();
}

Client::~Client() { leave(); }  // NOLINT(bugprone-exception-escape): only running out of memory throws

void Client::connect() {
  state_ = State::kConnecting;
  deadline_ = Clock::now() + kSilenceTimeout;
  const auto on_message = [this](std::string bytes) {
    const Time now = Clock::now();
    path_.stream_down.push(std::move(bytes), now);
    deliver(now);
  };
  const auto on_datagram = [this](std::string_view bytes) {
    const Time now = Clock::now();
    if (!is_impaired_) return session_->on_datagram(bytes, now);
    path_.datagrams_down.push(std::string(bytes), now);
    deliver(now);
  };
  const auto opened = [this] {
    session_ = std::make_unique<ClientSession>(options_.session, listener_, Clock::now(),
                                               session_ ? session_->resume_secret() : "");
    opened_ = true;
    transmit(Clock::now());
  };
  sockets_ = std::make_unique<Sockets>(
      network_, options_.server,
      Sockets::Handlers{opened, on_message, on_datagram, [this](const std::string& why) { disconnect(why); }});
}

void Client::deliver(Time now) {
  path_.stream_down.pop(now, [&](const std::string& bytes) { session_->on_message(bytes, now); });
  path_.datagrams_down.pop(now, [&](const std::string& bytes) { session_->on_datagram(bytes, now); });
  if (state_ == State::kConnecting && session_->epoch() != nullptr) {
    state_ = State::kPlaying;
    back_off_ = {};
  }
}

void Client::transmit(Time now) {
  const auto send = [this](std::string bytes) { sockets_->send(std::move(bytes)); };
  const auto send_datagram = [this](const std::string& bytes) {
    sockets_->send_datagram(bytes, session_->udp_port().value_or(0));
  };
  for (Packet& packet : session_->take_outgoing()) {
    if (is_impaired_) {
      (packet.by_udp ? path_.datagrams_up : path_.stream_up).push(std::move(packet.bytes), now);
    } else if (packet.by_udp) {
      send_datagram(packet.bytes);
    } else {
      send(std::move(packet.bytes));
    }
  }
  if (!is_impaired_) return;
  path_.stream_up.pop(now, send);
  path_.datagrams_up.pop(now, send_datagram);
}

void Client::update(Time now) {
  if (state_ == State::kWaiting && now >= deadline_) connect();
  if (!sockets_) return;
  if (now > (opened_ ? session_->last_heard() + kSilenceTimeout : deadline_))
    return disconnect("the server is not answering");
  if (!opened_) return;
  if (is_impaired_) deliver(now);
  session_->update(now);
  transmit(now);
}

void Client::disconnect(const std::string& why) {
  if (!sockets_) return;
  const Time now = Clock::now();
  problem_ = why;
  bool is_refused = false;
  if (std::exchange(opened_, false)) {
    path_.stream_down.pop(Time::max(), [&](const std::string& bytes) { session_->on_message(bytes, now); });
    if (const std::optional<v1::Goodbye>& goodbye = session_->goodbye()) {
      problem_ = goodbye->detail();
      is_refused = is_final(goodbye->reason());
    }
  }
  sockets_.reset();
  path_ = ImpairedPath(options_.impairment, ++options_.seed);
  back_off_ = std::clamp(2 * back_off_, kMinBackOff, kMaxBackOff);
  // From half to one and a half times as long, so that clients which were dropped together do not return together.
  deadline_ = now + back_off_ / 2 + back_off_ * random_number<std::uint16_t>() / 0x10000;
  state_ = options_.reconnect && !is_refused ? State::kWaiting : State::kClosed;
}

void Client::leave() {
  if (std::exchange(opened_, false)) {
    session_->leave();
    transmit(Clock::now());
    path_.stream_up.pop(Time::max(), [&](std::string bytes) { sockets_->send(std::move(bytes)); });
  }
  sockets_.reset();
  state_ = State::kClosed;
}

}  // namespace drover
