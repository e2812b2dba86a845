// Which of a world's actions the pointer's buttons and the letter keys do.

import { type ActionInfo, ActionInput } from "../sdk/index.js";

/** Indexes into the world's actions. */
export interface PointerActions {
  /** The first action that takes only an aim. */
  readonly aimed: number | undefined;
  /** The first action that takes a selection. If there is one, the left button selects and the right button orders. */
  readonly order: number | undefined;
  readonly left: number | undefined;
  readonly right: number | undefined;
}

export function pointerActionsOf(actions: readonly ActionInfo[]): PointerActions {
  const taking = (input: ActionInput): number[] =>
    actions.flatMap(({ takes }, index) => (takes === input ? index : []));
  const [aimed, secondAimed] = taking(ActionInput.UNSPECIFIED);
  const [order] = taking(ActionInput.SELECTION);
  return { aimed, order, left: order === undefined ? aimed : undefined, right: order ?? secondAimed };
}

/** Whether the action first asks the person for a choice or for text. */
export function needsPrompt({ takes }: ActionInfo): boolean {
  return takes === ActionInput.CHOICE || takes === ActionInput.TEXT;
}

/**
 * The letter that a key stands for as an action's `key`. That is the letter printed on it, unless no action could have
 * that letter; then it is the letter in the key's place on QWERTY. So a Cyrillic keyboard has every letter, and AZERTY,
 * whose Q and Z keys move the player, has those two letters on its A and W keys.
 */
export function letterOf({ key, code }: Pick<KeyboardEvent, "key" | "code">): string | undefined {
  const printed = key.toUpperCase();
  return /^(?![WASD])[A-Z]$/.test(printed) ? printed : /^Key([A-Z])$/.exec(code)?.[1];
}
