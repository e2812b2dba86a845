// What the page decides to draw, with no browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { barOf } from "../../page/bars.js";
import { Camera } from "../../page/camera.js";
import { type Mark, markFor } from "../../page/drawn_events.js";
import { groupsOf } from "../../page/groups.js";
import { outlineOfCone } from "../../page/sight_cones.js";
import { allegianceOf, sharesSight } from "../../page/teams.js";
import { boundsOf } from "../../sdk/capsule.js";
import { cross, distance, type Vec2 } from "../../sdk/vec2.js";
import { assertNear } from "../support/wire.js";
import { npcAt, PLAYER_ID, worldWith } from "../support/world.js";

const AT = { x: 1, y: 2 };
const mark = (name: string, data: unknown, at?: Vec2): Mark | undefined => markFor({ name, data, at, tick: 9 });

test("a line and a ring have the documented defaults, which their data may replace", () => {
  const usual = { tick: 9, color: "#fff3c4" };
  const to = { x: 3, y: 4 };
  assert.deepEqual(mark("line", { to }, AT), { ...usual, shape: "line", from: AT, to, seconds: 0.2 });
  assert.deepEqual(mark("ring", undefined, AT), { ...usual, shape: "ring", center: AT, radius: 1, seconds: 0.5 });
  assert.deepEqual(mark("line", { from: [5, 6], to: [3, 4], color: "#00ff00", seconds: 60 }, AT), {
    tick: 9,
    color: "#00ff00",
    shape: "line",
    from: { x: 5, y: 6 },
    to,
    seconds: 10,
  });
});

test("an event that is not as documented is not drawn", () => {
  const ignored = [
    mark("bell", {}, AT),
    mark("line", {}, AT),
    mark("line", { to: AT }),
    mark("line", { to: { x: "1", y: 2 } }, AT),
    mark("ring", {}),
    mark("ring", { radius: -1 }, AT),
    mark("ring", { seconds: 0 }, AT),
    mark("ring", { color: "url(x)" }, AT),
  ];
  assert.deepEqual(ignored.filter(Boolean), []);
});

test("a bar is hidden at its initial value, and shows the first bounded value that is visible", () => {
  const values = [{ name: "secret", min: 0, max: 1, initial: 1 }, { name: "score" }, { name: "alarm", min: 0, max: 8 }];
  const world = worldWith(
    { values },
    [0, 2, 8].map((alarm, i) => ({ id: 2 + i, values: [0, 5, alarm], hidden: 1 })),
  );
  assert.deepEqual(
    [2, 3, 4].map((id) => barOf(world, npcAt(id))),
    [undefined, 0.25, 1],
  );
});

test("a state's colour comes before the team's, which then becomes an outline, and the kind's comes last", () => {
  const kind = { color: 0x111111, states: ["calm", "angry"], stateLooks: [{}, { color: 0 }] };
  const details = [
    { id: 2 },
    { id: 3, state: 1 },
    { id: 4, team: 1 },
    { id: 5, team: 2, state: 1 },
    { id: 6, team: 1 },
  ];
  const groups = groupsOf(
    worldWith(kind, details),
    1,
    details.map(({ id }) => npcAt(id)),
  );
  assert.deepEqual(
    groups.map(({ color, edge, agents }) => [color, edge, agents.length]),
    [
      [0x111111, undefined, 1],
      [0, undefined, 1],
      [0x4aa8e8, undefined, 2],
      [0, 0xe8554e, 1],
    ],
  );
});

test("a player shares its team's sight, or with no team, that of the teamless agents that it owns", () => {
  const others = [
    { id: 2, team: 1, owner: PLAYER_ID },
    { id: 3, team: 1 },
    { id: 4, team: 2 },
    { id: 5 },
    { id: 6, owner: PLAYER_ID },
  ];
  const npcs = others.map(({ id }) => npcAt(id));
  const inTeam = worldWith({}, [{ id: PLAYER_ID, team: 1 }, ...others]);
  assert.deepEqual(
    npcs.map((npc) => allegianceOf(inTeam, npc)),
    ["own", "ally", "enemy", "neutral", "own"],
  );
  assert.deepEqual(
    npcs.filter((npc) => sharesSight(inTeam, npc)).map(({ id }) => id),
    [2, 3],
  );
  const alone = worldWith({}, others);
  assert.deepEqual(
    npcs.filter((npc) => sharesSight(alone, npc)).map(({ id }) => id),
    [6],
  );
});

test("the view follows the player, and under fog stops a margin past the world's edge", () => {
  const viewAt = (fog: boolean, zoom: number): number[] => {
    const camera = new Camera();
    camera.resize(1000, 1000);
    camera.enter(Object.assign(worldWith({}, []), { fog, viewRadius: 50 }), AT);
    camera.zoom(zoom);
    camera.follow({ x: 0, y: 60 });
    return [camera.toScreen({ x: 0, y: 60 }).x, camera.center.y].map(Math.round);
  };
  assert.deepEqual(viewAt(false, 1), [500, 60]);
  assert.deepEqual(viewAt(true, 1), [200, 60]);
  // At 4 pixels a metre the whole world is 400 pixels wide, and lies in the middle.
  assert.deepEqual(viewAt(true, 70 / 250), [300, 50]);
});

test("a sight cone is a sector, less the shadow of a wall", () => {
  const areaOf = (points: Vec2[]): number =>
    points.reduce((sum, point, i) => sum + cross(point, points[(i + 1) % points.length] ?? point) / 2, 0);
  const { arena } = worldWith({}, []);
  const eye = npcAt(2, 50, 50);
  const cone = { radius: 10, angle: Math.PI };
  assertNear(areaOf(outlineOfCone(arena, eye, cone)), 50 * Math.PI, 0.1);
  assert.ok(outlineOfCone(arena, eye, { ...cone, angle: 2 * Math.PI }).every((point) => distance(point, eye) > 9.99));
  // The wall spans a right angle, so it turns a quarter of a disc into a triangle.
  const points = [
    { x: 54, y: 46 },
    { x: 54, y: 54 },
  ];
  arena.obstacles = [{ shape: "wall", points, radius: 0, bounds: boundsOf(points, 0) }];
  assertNear(areaOf(outlineOfCone(arena, eye, cone)), 25 * Math.PI + 16, 0.1);
});
