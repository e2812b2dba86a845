// Works out which of a player's teleports its client knew of when it made an input.
//
// An input names a position, so one that was made before a teleport would draw the player back. A client says what it
// knows in `Input.teleports`. This class is for the clients that leave that field out, release 1's among them:
//
// - One that acknowledges snapshots knows of a teleport once it has acknowledged a frame that shows it.
// - Any other is taken to know once it asks for a place nearer to the new position than to the last place that it asked
//   for, or has had a second to notice.
//
// Such a client may also predict, and would then replay its pending inputs from the new position and walk back by
// itself. So until it knows, its snapshots acknowledge inputs that it has yet to make, which leaves it none to replay.
//
// To a client that leaves out `Input.pushed`, each frame in which a knock has moved its player is a teleport.
#pragma once

#include <optional>

#include "common/wire/frame.h"
#include "drover/v1/messages.pb.h"

namespace drover {

class TeleportTracker {
 public:
  /// What a client knew when it made an input.
  struct Knowledge {
    std::uint32_t teleports = 0;
    Vec2 pushed;

    friend bool operator==(const Knowledge&, const Knowledge&) = default;
  };

  /// `start` is the position in the Welcome.
  explicit TeleportTracker(Vec2 start = {}) : last_wanted_(start) {}

  /// Call for each frame that the client is sent. Returns what the snapshot should give as `input_sequence`.
  std::uint32_t on_frame(const Frame::Player& player, std::uint32_t frame, Time due);
  void on_ack(const v1::Ack& ack) { acknowledged_frame_ = ack.frame(); }
  /// Call after `on_ack` for the same message.
  Knowledge on_input(const v1::Input& input, Time arrived);

 private:
  struct Teleport {
    Knowledge facts;
    std::uint32_t frame = 0;  ///< The first that showed it.
    Time shown;
    Vec2 place;
  };

  [[nodiscard]] bool knows_of_latest(Vec2 wanted, Time arrived) const;

  Teleport latest_;
  Knowledge known_;
  Vec2 last_wanted_;
  std::optional<std::uint32_t> acknowledged_frame_;
  bool counts_teleports_ = false;
  bool follows_knocks_ = false;
  bool may_predict_ = false;
};

}  // namespace drover
