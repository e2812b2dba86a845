"""Draws the two pictures of docs/navigation.md from real runs, and prints the figures that go with them."""

import cmath
import csv
import math
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SERVER = ROOT / "build/release/bin/drover-server"
IMAGES = ROOT / "docs/images"
TICK_RATE = 30
RADIUS = 0.2
CENTER = 50 + 50j
BLUE, ORANGE, WHITE, GREY = "#4aa8e8", "#f2a93b", "#e8ecf1", "#8a9bb0"

Body = tuple[complex, complex]
"""Position from the scene's centre, and velocity."""


def point(place: complex) -> str:
    return f"[{(CENTER + place).real:.4f}, {(CENTER + place).imag:.4f}]"


def person(name: str, speed: float, behavior: str, time_gap: float = 0) -> str:
    keys = f"radius = {RADIUS}, max_speed = {speed:.2f}, avoidance = true, time_gap = {time_gap}"
    return f"kinds.{name} = {{ {keys}, behaviors = [{{ {behavior} }}] }}"


def simulate(lines: list[str], seconds: int) -> list[list[Body]]:
    """The agents at each whole second, in the order in which they were spawned."""
    with tempfile.TemporaryDirectory() as folder:
        scenario, trace = Path(folder, "scene.toml"), Path(folder, "trace.csv")
        scenario.write_text("\n".join([f"world = {{ size = [100, 100], tick_rate = {TICK_RATE} }}", *lines]))
        options = [f"--ticks={seconds * TICK_RATE}", f"--every={TICK_RATE}", f"--trace={trace}"]
        subprocess.run([str(SERVER), "simulate", str(scenario), *options], check=True, stdout=subprocess.DEVNULL)
        with trace.open(newline="") as file:
            rows = sorted(csv.DictReader(file), key=lambda row: int(row["id"]))
    frames: list[list[Body]] = [[] for _ in range(seconds + 1)]
    for row in rows:
        x, y, vx, vy = (float(row[key]) for key in ("x", "y", "vx", "vy"))
        frames[int(row["tick"]) // TICK_RATE].append((complex(x, y) - CENTER, complex(vx, vy)))
    return frames


def write_svg(name: str, width: int, height: int, parts: list[str]) -> None:
    head = f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
    head += f'font-family="sans-serif" font-size="13" fill="{WHITE}">'
    ground = f'<rect width="{width}" height="{height}" fill="#1b2029"/>'
    (IMAGES / name).write_text("\n".join([head, ground, *parts, "</svg>\n"]))


def counter_flow() -> None:
    """Two crowds of 60 in a corridor 3.6 m wide."""
    corners = ", ".join(point(corner) for corner in (-35 - 1.8j, 35 - 1.8j, 35 + 1.8j, -35 + 1.8j, -35 - 1.8j))
    places = [complex(3 + 0.75 * (i // 4), 0.75 * (i % 4 - 1.5) + 0.1 * math.sin(i * i)) for i in range(60)]
    spawns = [
        f'{{ kind = "a", at = {point(-way * place)}, goal = {point(way * 33)} }}' for way in (1, -1) for place in places
    ]
    kind = person("a", 1.34, 'type = "navigate", target = "goal"')
    frames = simulate([kind, f"obstacles = [{{ wall = [{corners}] }}]", f"spawns = [{', '.join(spawns)}]"], 15)

    scale, parts = 22, []
    for row, second in enumerate((0, 4, 9, 15)):
        middle = 360 + (58 + row * 102) * 1j
        parts.append(f'<text x="8" y="{middle.imag - 45:.0f}">{second} s</text>')
        for side in (-1.8, 1.8):
            parts.append(f'<path d="M0 {middle.imag + side * scale:.0f}h720" stroke="{GREY}" stroke-width="2"/>')
        for i, (position, _) in enumerate(frames[second]):
            at, color = middle + position * scale, BLUE if i < len(places) else ORANGE
            parts.append(f'<circle cx="{at.real:.1f}" cy="{at.imag:.1f}" r="{RADIUS * scale:.1f}" fill="{color}"/>')
    write_svg("counter-flow.svg", 720, 414, parts)


def weidmann(density: float) -> float:
    return 1.34 * (1 - math.exp(-1.913 * (1 / density - 1 / 5.4)))


def ring_speed(density: float, time_gap: float) -> float:
    """The mean speed round a ring corridor from 4 to 6 m, of people whose own speeds are 1.14 to 1.54 m/s."""
    count = round(density * math.pi * (6**2 - 4**2))
    outer = ", ".join(point(cmath.rect(6, i * math.tau / 48)) for i in range(49))
    places = [cmath.rect(4.3 + 0.46 * (i % 4), i * math.tau / count) for i in range(count)]
    spawns = [f'{{ kind = "k{i % 5}", at = {point(place)} }}' for i, place in enumerate(places)]
    lines = [person(f"k{k}", 1.14 + 0.1 * k, 'type = "field", fields = ["round"]', time_gap) for k in range(5)]
    lines.append(f'fields.round = {{ type = "vortex", at = {point(0)}, strength = 1.7, radius = 5 }}')
    lines.append(f"obstacles = [{{ wall = [{outer}] }}, {{ circle = {{ center = {point(0)}, radius = 4 }} }}]")
    frames = simulate([*lines, f"spawns = [{', '.join(spawns)}]"], 25)[15:]
    speeds = [(velocity / (1j * position) * abs(position)).real for frame in frames for position, velocity in frame]
    return sum(speeds) / len(speeds)


def speed_against_density() -> None:
    def place(density: float, speed: float) -> tuple[float, float]:
        return 60 + density * 120, 280 - speed * 180

    def line(samples: list[tuple[float, float]], color: str) -> str:
        points = " ".join("{:.1f},{:.1f}".format(*place(*sample)) for sample in samples)
        return f'<polyline points="{points}" fill="none" stroke="{color}" stroke-width="2"/>'

    def text(density: float, speed: float, words: str, color: str = WHITE, anchor: str = "middle") -> str:
        x, y = place(density, speed)
        return f'<text x="{x:.0f}" y="{y:.0f}" fill="{color}" text-anchor="{anchor}">{words}</text>'

    parts = [line([(0, 1.45), (0, 0), (4, 0)], GREY), text(2, -0.22, "People a square metre"), text(-0.3, 1.42, "m/s")]
    parts += [text(density, -0.1, str(density)) for density in range(5)]
    parts += [text(-0.08, speed - 0.02, f"{speed:g}", anchor="end") for speed in (0, 0.4, 0.8, 1.2)]
    parts.append(line([(step / 20, weidmann(step / 20)) for step in range(2, 81)], WHITE))
    parts.append(text(0.15, 0.34, "Weidmann", anchor="start"))
    for time_gap, color, height in ((0, ORANGE, 0.22), (1, BLUE, 0.1)):
        samples = [(density, ring_speed(density, time_gap)) for density in (0.25, 0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4)]
        parts += [line(samples, color), text(0.15, height, f"time_gap = {time_gap}", color, "start")]
        print(f"time_gap {time_gap}:", *(f"{d}: {speed:.2f} ({weidmann(d):.2f})" for d, speed in samples), sep="  ")
    write_svg("speed-density.svg", 560, 332, parts)


if __name__ == "__main__":
    counter_flow()
    speed_against_density()
