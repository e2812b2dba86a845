// One admitted client: its inputs in, and its snapshots and events out.
#pragma once

#include <optional>

#include "common/wire/messages.h"
#include "server/replication/delta_encoder.h"
#include "server/replication/details_encoder.h"
#include "server/replication/host.h"
#include "server/replication/settings.h"
#include "server/replication/udp_channel.h"

namespace drover {

/// What all sessions of one epoch share.
struct EpochContext {
  ReplicationSettings settings;
  Host& host;
  WorldInfo world;
  std::uint32_t epoch = 1;
  History history;
  SharedDeltas shared_deltas;
  bool kinds_added = false;
};

class Session {
 public:
  struct Terms {
    v1::Encoding encoding = v1::ENCODING_PLAIN;
    bool spectator = false;
    bool admin = false;
    bool json = false;
    bool names = false;
  };

  Session(ConnectionId connection, const Terms& terms, Time now);

  /// Offers UDP in the next Welcome.
  void open_lane(std::uint32_t id, std::uint16_t port);
  /// Starts an epoch afresh, and sends `welcome`, which describes the world. `player` is 0 for a spectator.
  void begin(const EpochContext& context, v1::Welcome welcome, std::uint32_t player, Time now);
  /// Its player went with the last epoch's world, and that id may now be another's.
  void lose_player() { player_ = 0; }

  /// A message after Hello, from either transport. Returns what is wrong with it, if anything is.
  std::optional<std::string_view> receive(const EpochContext& context, const v1::ClientMessage& message,
                                          const Datagram* datagram, Time arrived, Time now);

  /// Notes how things stand in the history's newest frame, and returns the centre of its view.
  Vec2 owe_snapshot(const EpochContext& context);
  /// Sends that frame. It touches nothing outside this session, so sessions can do it in parallel.
  void send_snapshot(const EpochContext& context, Time now);
  /// A catch of this client's player.
  void tell(const v1::Event& event, Time now);
  /// Any event, to a subscriber.
  void report(const v1::Event& event, Time now);
  void send(const v1::ServerMessage& message, SocketMessage::Delivery delivery = SocketMessage::Delivery::kReliable);
  /// Moves all that waits to be sent into `out`.
  void flush(Time now, Outbound& out);

  [[nodiscard]] std::uint32_t player() const { return player_; }
  [[nodiscard]] const Terms& terms() const { return terms_; }
  Congestion::Fates take_fates() { return feed_ ? feed_->congestion().take_fates() : Congestion::Fates{}; }
  [[nodiscard]] UdpChannel* lane() { return lane_ ? &*lane_ : nullptr; }
  [[nodiscard]] bool uses_udp() const { return use_udp_; }

 private:
  std::optional<std::string_view> take_input(const EpochContext& context, const v1::Input& input);
  std::optional<std::string_view> take_action(const EpochContext& context, const v1::Action& action, Time arrived);
  void answer_ping(const v1::Ping& ping, const Datagram* datagram, Duration held);

  [[nodiscard]] View view(const EpochContext& context) const;

  ConnectionId connection_;
  Terms terms_;
  std::uint32_t player_ = 0;
  View camera_;
  std::uint32_t input_sequence_ = 0;
  View framed_view_;  ///< This and the next are as of the newest frame, whose snapshot may go out a few ticks later.
  std::uint32_t framed_input_sequence_ = 0;

  std::vector<TokenBucket> action_rates_;
  std::optional<DeltaEncoder> feed_;
  std::optional<DetailsEncoder> details_;
  std::optional<v1::UdpOffer> offer_;  ///< Until it has been sent.
  std::optional<UdpChannel> lane_;
  bool use_udp_ = false;

  TokenBucket event_rate_;
  TokenBucket report_rate_;
  std::uint32_t unreported_ = 0;
  std::optional<v1::Event> untold_;  ///< The latest catch that the rate held back, with a count of the others.
  Outbound out_;
};

}  // namespace drover
