// How the page turns input into actions, with no browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { create } from "@bufbuild/protobuf";
import { letterOf, pointerActionsOf } from "../../page/action_bindings.js";
import { nearestTarget } from "../../page/auto_aim.js";
import { UnitSelection } from "../../page/unit_selection.js";
import { ActionInfoSchema, ActionInput } from "../../sdk/generated/drover/v1/world_pb.js";
import { npcAt, PLAYER_ID, worldWith } from "../support/world.js";

test("the buttons do the first two aimed actions, unless an action takes a selection", () => {
  const { UNSPECIFIED: AIM, SELECTION, TEXT } = ActionInput;
  const buttonsFor = (...inputs: ActionInput[]): unknown[] => {
    const { left, right } = pointerActionsOf(inputs.map((takes) => create(ActionInfoSchema, { takes })));
    return [left, right];
  };
  assert.deepEqual(buttonsFor(TEXT, AIM, AIM, AIM), [1, 2]);
  assert.deepEqual(buttonsFor(AIM, AIM, SELECTION), [undefined, 2]);
  assert.deepEqual(buttonsFor(TEXT), [undefined, undefined]);
});

test("an action's key is the printed letter, or the key's place where no action could have that letter", () => {
  assert.equal(letterOf({ key: "b", code: "KeyN" }), "B"); // Dvorak
  assert.equal(letterOf({ key: "a", code: "KeyQ" }), "Q"); // AZERTY
  assert.equal(letterOf({ key: "е", code: "KeyT" }), "T"); // Russian
  assert.equal(letterOf({ key: "Enter", code: "Enter" }), undefined);
});

test("only owned units are selected, and with none selected, all are ordered", () => {
  const world = worldWith(
    { radius: 0.5 },
    [2, 3, 4].map((id) => ({ id, owner: PLAYER_ID })),
  );
  const agents = [2, 3, 4, 5].map((id) => npcAt(id, 10 * id, 10));
  const selection = new UnitSelection();
  selection.update(world, agents);
  assert.deepEqual(selection.unitsToOrder, [2, 3, 4]);
  selection.addWithin({ min: { x: 30.4, y: 0 }, max: { x: 60, y: 20 } });
  assert.deepEqual(selection.unitsToOrder, [3, 4]);
  assert.deepEqual([selection.toggleAt({ x: 31, y: 10 }, 1), selection.toggleAt({ x: 50, y: 10 }, 1)], [true, false]);
  assert.deepEqual(selection.unitsToOrder, [4]);
  selection.update(world, agents.slice(0, 2));
  assert.deepEqual(selection.unitsToOrder, [2, 3]);
});

test("an order names at most 180 units, which fit in an action's data whatever their ids", () => {
  const ids = Array.from({ length: 200 }, (_, i) => 2 ** 32 - 1 - i);
  const selection = new UnitSelection();
  selection.update(
    worldWith(
      {},
      ids.map((id) => ({ id, owner: PLAYER_ID })),
    ),
    ids.map((id) => npcAt(id)),
  );
  assert.equal(selection.unitsToOrder.length, 180);
  assert.ok(JSON.stringify({ units: selection.unitsToOrder }).length <= 2048);
});

test("a button aims past an ally and a bystander at an enemy", () => {
  const world = worldWith({}, [
    { id: PLAYER_ID, team: 1 },
    { id: 2, team: 1 },
    { id: 4, team: 2 },
  ]);
  const agents = [2, 3, 4].map((id) => npcAt(id, id, 0));
  assert.equal(nearestTarget(world, agents, { x: 0, y: 0 }).x, 4);
  assert.equal(nearestTarget(world, agents.slice(0, 2), { x: 0, y: 0 }).x, 3);
});
