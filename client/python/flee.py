"""Joins a Drover server, runs from whatever is near, and prints what it sees. docs/clients.md walks through it."""

import asyncio
import sys
from collections import Counter

from websockets import connect  # type: ignore[attr-defined]
from websockets.exceptions import WebSocketException

from drover.v1.geometry_pb2 import Vec2
from drover.v1.messages_pb2 import ClientMessage, ServerMessage
from drover.v1.session_pb2 import Hello, Input, Welcome
from drover.v1.snapshot_pb2 import Snapshot


def escape(world: Welcome, snapshot: Snapshot) -> Vec2:
    """One snapshot's run away from the NPCs and the edges, the nearest counting most. Points are complex numbers."""
    here = complex(snapshot.player_position.x, snapshot.player_position.y)
    agents, size = snapshot.agents, world.arena.size
    threats = [complex(x, y) for kind, x, y in zip(agents.kind, agents.x, agents.y) if kind != 0]
    threats += [complex(x, here.imag) for x in (0, size.x)] + [complex(here.real, y) for y in (0, size.y)]
    away = sum((here - threat) / abs(here - threat) ** 3 for threat in threats if threat != here)
    there = here + away / (abs(away) or 1) * world.kinds[0].max_speed / world.snapshot_rate
    return Vec2(x=there.real, y=there.imag)


async def play(address: str, token: str) -> None:
    url = address if "://" in address else f"ws://{address}"
    async with connect(f"{url.rstrip('/')}/v1/play", max_size=None) as socket:
        hello = Hello(protocol_version=1, name="python", token=token)
        await socket.send(ClientMessage(hello=hello).SerializeToString())
        world, sequence = Welcome(), 0
        async for data in socket:
            assert isinstance(data, bytes)
            message: ServerMessage = ServerMessage.FromString(data)
            if message.HasField("welcome"):
                world = message.welcome
                print(f"joined as player {world.player_id}")
            elif message.HasField("kinds"):
                del world.kinds[:]
                world.kinds.extend(message.kinds.kinds)
            elif message.HasField("snapshot"):
                sequence += 1
                move = Input(sequence=sequence, position=escape(world, message.snapshot))
                await socket.send(ClientMessage(input=move).SerializeToString())
                if sequence % world.snapshot_rate == 0:
                    seen = Counter(world.kinds[kind].name for kind in message.snapshot.agents.kind)
                    print(f"at ({move.position.x:.1f}, {move.position.y:.1f}), seeing {dict(seen)}", flush=True)
            elif message.event.HasField("contact"):
                print(f"caught by a {world.kinds[message.event.contact.kind].name}")
            elif message.HasField("goodbye"):
                raise ConnectionError(message.goodbye.detail)


if __name__ == "__main__":
    try:
        asyncio.run(play(sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1:7777", "".join(sys.argv[2:3])))
    except (OSError, WebSocketException) as error:
        sys.exit(f"disconnected: {error}")
    except KeyboardInterrupt:
        pass
