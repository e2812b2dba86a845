// The world's events, as the wire has them.
#pragma once

#include "common/wire/messages.h"
#include "server/sim/world.h"

namespace drover {

/// Returns nothing for an event that clients learn of in another way.
std::optional<v1::Event> to_wire(const Event& event, const World& world);

v1::Event message_event(const std::string& text, const World& world);
v1::Event custom_event(const std::string& name, const std::string& data, std::optional<Vec2> at, const World& world);

/// Under fog, a contact says nothing of an NPC that the player's team does not see.
Contact as_told_to_player(const Contact& contact, const World& world);

}  // namespace drover
