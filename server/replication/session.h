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
  bool kinds_added = false;  ///< Since the epoch began.
};

class Session {
 public:
  /// What was agreed at Hello. It holds for the whole session.
  struct Options {
    v1::Encoding encoding = v1::ENCODING_PLAIN;
    bool spectator = false;
    bool admin = false;
    bool json = false;
    bool names = false;  ///< Whether the client is sent the roster of players' names.
  };

  Session(ConnectionId connection, const Options& options, Time now);

  /// Offers UDP in the next Welcome.
  void open_udp_channel(std::uint32_t id, std::uint16_t port);
  /// Starts an epoch afresh, and sends `welcome`, which describes the world. `player` is 0 for a spectator.
  void begin(const EpochContext& context, v1::Welcome welcome, std::uint32_t player, Time now);
  /// Forgets the player, which belonged to the last epoch's world. Its id may be another agent's in the new world.
  void lose_player() { player_ = 0; }

  /// Handles a message after Hello. `datagram` is null if it came on the WebSocket. Returns what is wrong with the
  /// message, if anything is.
  std::optional<std::string_view> receive(const EpochContext& context, const v1::ClientMessage& message,
                                          const Datagram* datagram, Time arrived, Time now);

  /// Fixes the view and the last input as of the history's newest frame, and returns the centre of that view.
  Vec2 prepare_snapshot(const EpochContext& context);
  /// Sends the prepared snapshot. It changes nothing outside this session, so sessions can send in parallel.
  void send_snapshot(const EpochContext& context, Time now);
  /// Sends a contact with this client's player. Beyond a rate limit, contacts are merged into the latest.
  void send_contact(const v1::Event& event, Time now);
  /// Sends any event to an admin who has subscribed. Beyond a rate limit, events are only counted.
  void send_subscribed_event(const v1::Event& event, Time now);
  void send(const v1::ServerMessage& message, SocketMessage::Delivery delivery = SocketMessage::Delivery::kReliable);
  /// Moves all that waits to be sent into `out`.
  void flush(Time now, Outbound& out);

  [[nodiscard]] std::uint32_t player() const { return player_; }
  [[nodiscard]] const Options& options() const { return options_; }
  CongestionControl::PartCounts take_part_counts() {
    return delta_encoder_ ? delta_encoder_->congestion().take_part_counts() : CongestionControl::PartCounts{};
  }
  [[nodiscard]] UdpChannel* udp_channel() { return udp_ ? &*udp_ : nullptr; }
  [[nodiscard]] bool uses_udp() const { return use_udp_; }

 private:
  std::optional<std::string_view> take_input(const EpochContext& context, const v1::Input& input);
  std::optional<std::string_view> take_action(const EpochContext& context, const v1::Action& action, Time arrived);
  void switch_transport(bool use_udp);
  void answer_ping(const v1::Ping& ping, const Datagram* datagram, Duration held);

  [[nodiscard]] View view(const EpochContext& context) const;

  ConnectionId connection_;
  Options options_;
  std::uint32_t player_ = 0;
  View camera_;
  std::uint32_t input_sequence_ = 0;
  // These two are as of the newest frame, whose snapshot may go out a few ticks later.
  View frame_view_;
  std::uint32_t frame_input_sequence_ = 0;

  std::vector<TokenBucket> action_rates_;
  std::optional<DeltaEncoder> delta_encoder_;
  std::optional<DetailsEncoder> details_encoder_;
  std::optional<v1::UdpOffer> udp_offer_;  ///< Until it has been sent.
  std::optional<UdpChannel> udp_;
  bool use_udp_ = false;

  TokenBucket contact_rate_;
  TokenBucket subscription_rate_;
  std::uint32_t skipped_events_ = 0;
  std::optional<v1::Event> held_contact_;  ///< The latest contact that was held back, with a count of the earlier ones.
  Outbound out_;
};

}  // namespace drover
