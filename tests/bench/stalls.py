"""Gives a server one large job after another, and measures what a bystander suffers meanwhile."""

import json
import random
import re
import signal
import socket
import subprocess
import tempfile
import time
import urllib.error
import urllib.request
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from programs import PROGRAMS, TOKEN, WITHOUT_PROXIES, Json, peak_bytes, serving, status, workload

MAP_SIDE = 2048
OBSTACLES = 10_000


@dataclass
class Stall:
    what: str
    gap_ms: float
    """The longest time between two of the bystander's snapshots."""
    seconds: float
    """How long the job took."""
    websocket_bytes: float
    """What the server sent on WebSockets meanwhile. The bystander's snapshots go by UDP."""
    peak_bytes: int
    """The server's, so far."""


def websocket_bytes(port: int) -> float:
    with WITHOUT_PROXIES.open(f"http://127.0.0.1:{port}/metrics") as reply:
        return float(re.findall(r'drover_sent_bytes_total{transport="websocket"} (.*)', reply.read().decode())[0])


def watch(what: str, port: int, server: int, job: Callable[[], object]) -> Stall:
    with tempfile.NamedTemporaryFile(suffix=".json") as results:
        command = [str(PROGRAMS / "drover-bots"), f"--connect=127.0.0.1:{port}", f"--json={results.name}"]
        with subprocess.Popen([*command, "--bots=1", "--duration=120"], stdout=subprocess.DEVNULL) as bystander:
            try:
                while status(port)["udp_clients"] == 0 and bystander.poll() is None:
                    time.sleep(0.05)
                time.sleep(0.3)
                sent_before = websocket_bytes(port)
                began = time.monotonic()
                job()
                seconds = time.monotonic() - began
                time.sleep(0.5)
                sent = websocket_bytes(port) - sent_before
            finally:
                bystander.send_signal(signal.SIGINT)
        report = json.loads(Path(results.name).read_text())
    if not report["passed"]:
        raise RuntimeError(f"{what}: the bystander failed: {report['errors']}")
    return Stall(what, report["snapshot_gap_ms"]["max"], seconds, sent, peak_bytes(server))


def post(port: int, body: bytes) -> None:
    request = urllib.request.Request(f"http://127.0.0.1:{port}/v1/commands", body, {"Authorization": f"Bearer {TOKEN}"})
    try:
        with WITHOUT_PROXIES.open(request) as reply:
            reply.read()
    except urllib.error.HTTPError as error:
        raise RuntimeError(f"a command was refused: {error.read().decode()}") from None


def commands(port: int, *some: Json, pause: float = 0) -> Callable[[], None]:
    """A job that gives the commands in turn. A refusal raises an error."""
    bodies = [json.dumps(command, separators=(",", ":")).encode() for command in some]

    def job() -> None:
        for body in bodies:
            post(port, body)
            time.sleep(pause)

    return job


def join_as_json(port: int) -> None:
    """Reads the Welcome and throws it away, since parsing it here would take a core from the server."""
    hello = b'{"hello":{"protocolVersion":1}}'
    with socket.create_connection(("127.0.0.1", port), timeout=60) as connection, connection.makefile("rb") as stream:
        connection.sendall(
            b"GET /v1/play HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n"
            b"Sec-WebSocket-Protocol: drover.v1.json\r\n\r\n"
        )
        while stream.readline().strip():
            pass
        connection.sendall(bytes([0x81, 0x80 | len(hello), 0, 0, 0, 0]) + hello)
        if stream.read(2) != b"\x81\x7f" or not stream.read(int.from_bytes(stream.read(8))).startswith(b'{"welcome"'):
            raise RuntimeError("the JSON client was not sent a large Welcome")


def swings(port: int) -> Callable[[], None]:
    return commands(port, *({"set_door": {"name": "gate", "open": i % 2 == 0}} for i in range(30)), pause=0.1)


GATE = '[[obstacles]]\nname = "gate"\nwall = [[20, 20], [24, 20]]\n'


def on_a_large_map(folder: Path) -> Iterator[Stall]:
    choose = random.Random(1).choices
    rows = "".join("".join(choose(".@", (4, 1), k=MAP_SIDE)) + "\n" for _ in range(MAP_SIDE))
    (folder / "large.map").write_text(f"type octile\nheight {MAP_SIDE}\nwidth {MAP_SIDE}\nmap\n{rows}")
    scenario = """
        world.map = "large.map"
        player = { radius = 0.3, spawn = [30, 30, 20, 20] }
        kinds.hound = { radius = 0.3, behaviors = [{ type = "navigate", target = "player" }] }
        spawns = [{ kind = "hound", count = 200, area = [0, 0, 100, 100] }]
        """
    with serving(scenario + GATE, folder) as (port, server):
        yield watch("a JSON client joins a 2,048 x 2,048 map", port, server, lambda: join_as_json(port))
        yield watch("a door on that map swings 10 times a second", port, server, swings(port))
        new_size = {"name": "ogre", "like": "hound", "settings": {"radius": 0.45}}
        job = commands(port, {"define_kind": new_size}, {"spawn": {"kind": "ogre", "count": 10}})
        yield watch("a navigator of a new size on that map", port, server, job)


def among_obstacles(folder: Path) -> Iterator[Stall]:
    trees = "".join(
        f"[[obstacles]]\ncircle = {{ center = [{4 + i % 100 * 5}, {4 + i // 100 * 5}], radius = 0.5 }}\n"
        for i in range(OBSTACLES)
    )
    with serving(workload("load", 20_000) + GATE + trees, folder) as (port, server):
        yield watch(f"nothing, among {OBSTACLES:,} obstacles", port, server, lambda: time.sleep(3))
        yield watch("a door among them swings 10 times a second", port, server, swings(port))
        job = commands(port, {"add_obstacle": {"circle": {"center": [9, 9], "radius": 2}}}, {"get_scenario": {}})
        yield watch("add_obstacle and get_scenario among them", port, server, job)


def in_a_crowd(folder: Path) -> Iterator[Stall]:
    draw = random.Random(1).randrange
    vectors = [[draw(10, 99) / 10, draw(10, 99) / 10] for _ in range(623 * 623)]
    field = {"name": "wind", "settings": {"type": "grid", "columns": 623, "vectors": vectors}}
    area = {"min": {"x": 0, "y": 0}, "max": {"x": 630, "y": 630}, "spacing": 10}
    jobs: dict[str, list[Json]] = {
        "define_field of 3.7 MiB": [{"define_field": field}],
        "get_scenario with that field": [{"get_scenario": {}}],
        "small edits beside that field": [{"define_kind": {"name": "prey", "settings": {"max_speed": 4}}}] * 10,
        "describe, explain and sample_field": [{"describe": {}}, {"explain": {"agent": 1}}, {"sample_field": area}],
        "find_agents for 20,000": [{"find_agents": {"limit": 20_000}}] * 3,
        "set_goal for 47,500": [{"set_goal": {"kind": "prey", "goal": {"x": 9, "y": 9}}}],
        "despawn of 47,500": [{"despawn": {"kind": "prey"}}],
        "spawn of 47,500": [{"spawn": {"kind": "prey", "count": 47_500}}],
    }
    with serving(workload("load", 50_000), folder) as (port, server):
        for what, some in jobs.items():
            yield watch(what, port, server, commands(port, *some))


def all_stalls() -> Iterator[Stall]:
    for scene in (on_a_large_map, among_obstacles, in_a_crowd):
        with tempfile.TemporaryDirectory() as folder:
            yield from scene(Path(folder))
