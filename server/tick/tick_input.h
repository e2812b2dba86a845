// All that clients ask of a world. It is a plain value, with no pointer into a session or a world.
#pragma once

#include <memory>
#include <optional>
#include <variant>

#include "common/geometry/vec2.h"
#include "common/wire/traffic.h"
#include "drover/v1/command.pb.h"
#include "server/tick/player_claim.h"

namespace drover {

/// Who is owed the reply to a command.
struct Requester {
  ConnectionId connection = 0;
  bool has_session = true;  ///< False for a command that came by HTTP.
};

struct TickInput {
  /// Asks for a player. Each is answered by one `TickOutput::Joined`.
  struct Join {
    ConnectionId client = 0;
    std::string name;
    std::uint32_t resumes = 0;         ///< A player to take over. If it is gone, the client gets a new player.
    std::uint32_t input_sequence = 0;  ///< What frames are to report until the first Move.
    std::string claims;                ///< Of its token, as JSON text. Empty if it has none.
  };

  struct Leave {
    std::uint32_t player = 0;
  };

  struct Move {
    std::uint32_t player = 0;
    std::uint32_t sequence = 0;
    Vec2 wanted;                  ///< Finite.
    std::uint32_t teleports = 0;  ///< That the client knew of. If there have been more, the player does not move.
    Vec2 pushed;                  ///< How far the client knew that knocks had moved the player.
    /// Whether `wanted` is to be shifted by any push since. Otherwise such a push counts as a teleport.
    bool follows_knocks = false;
    std::optional<float> heading;
  };

  /// An action that has passed its rate limit.
  struct Action {
    std::uint32_t player = 0;
    std::uint32_t index = 0;  ///< Into the world's actions.
    Vec2 aim;
    Time seen;         ///< When the frames that were on the player's screen were due.
    std::string data;  ///< As the client gave it.
  };

  /// From an admin. Each is answered by one `TickOutput::Reply`.
  struct Command {
    Requester from;
    std::shared_ptr<const v1::Command> command;
    std::size_t bytes = 0;  ///< Its size as it arrived.
  };

  /// An admin's session has ended, so it needs no more events.
  struct AdminGone {
    ConnectionId admin = 0;
  };

  /// A PlayerClaim replaces the last one for its player. They come only to a world that keeps them.
  using Request = std::variant<Join, Leave, Move, Action, Command, AdminGone, PlayerClaim>;

  /// The world in which the requests' player ids have their meaning. A later world ignores the requests that have one.
  std::uint32_t epoch = 0;
  std::vector<Request> requests;  ///< In the order in which they arrived.
  /// Clients want one in this many of the frames that fall due. 0 means none, as nobody is watching.
  unsigned frame_stride = 0;
};

}  // namespace drover
