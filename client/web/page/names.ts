// Turns the names that players chose into labels that can be seen, take little room and differ from each other.

export interface Label {
  /** The name without its invisible characters. Never blank. */
  readonly name: string;
  /** `name`, cut to the width that a label has on the map. */
  readonly short: string;
  /** Such as "#12" where another player's name looks the same, and otherwise "". */
  readonly tag: string;
}

export const LABEL_FONT = "12px system-ui, sans-serif";
const MAX_LABEL_PIXELS = 110;

/** Characters that draw nothing. U+2800 is the blank Braille pattern. */
const INVISIBLE = /[\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}\u2800]/gu;
/** The invisible characters that emoji and some scripts need: the joiners, and the emoji variation selector. */
const JOINER = /\u200c|\u200d|\ufe0f/u;

/** For a Latin letter, the digits and the lower-case Latin, Cyrillic and Greek letters that pass for it in some case. */
const LOOKALIKES = {
  a: "аα",
  b: "вβ",
  c: "с",
  e: "еε",
  h: "нһη",
  j: "ј",
  k: "кκ",
  l: "1i|іι",
  m: "мμ",
  n: "ν",
  o: "0оο",
  p: "рρ",
  s: "ѕ",
  t: "тτ",
  x: "хχ",
  y: "уυ",
  z: "ζ",
};
const LATIN_FOR = new Map(
  Object.entries(LOOKALIKES).flatMap(([latin, others]) => Array.from(others, (other) => [other, latin] as const)),
);

/** Returns "" if nothing of the name can be seen. */
export function visibleName(name: string): string {
  const cleaned = name
    .replace(/\s/gu, " ")
    .replace(INVISIBLE, (character) => (JOINER.test(character) ? character : ""))
    .replace(/(\p{M}{3})\p{M}+/gu, "$1") // a tall stack of accents would cover the map
    .replace(/ +/g, " ")
    .trim();
  return /[^\p{M}\p{Cf} ]/u.test(cleaned) ? cleaned : "";
}

/** Names that are easily mistaken for each other have the same key. A typed "#12" is ignored, since it imitates a tag. */
function lookalikeKey(name: string): string {
  const plain = name.normalize("NFKD").toLowerCase().replace(INVISIBLE, "");
  const letters = plain.replace(/[\p{M} ]/gu, "").replace(/(#\d+)+$/, "");
  return Array.from(letters, (letter) => LATIN_FOR.get(letter) ?? letter).join("");
}

interface Entry extends Omit<Label, "tag"> {
  readonly chosen: string;
  readonly key: string;
}

export class NameLabels {
  /** By player id. This is a new map whenever a player has joined, left or been renamed. */
  labels: ReadonlyMap<number, Label> = new Map();

  private entries = new Map<number, Entry>();
  private readonly ruler = document.createElement("canvas").getContext("2d");

  constructor() {
    if (this.ruler) this.ruler.font = LABEL_FONT;
  }

  update(names: ReadonlyMap<number, string>): void {
    const known = (id: number, chosen: string): Entry | undefined => {
      const entry = this.entries.get(id);
      return entry?.chosen === chosen ? entry : undefined;
    };
    const players = [...names];
    if (names.size === this.entries.size && players.every(([id, chosen]) => known(id, chosen))) return;
    this.entries = new Map(players.map(([id, chosen]) => [id, known(id, chosen) ?? this.entryFor(id, chosen)]));

    const uses = new Map<string, number>();
    for (const { key } of this.entries.values()) uses.set(key, (uses.get(key) ?? 0) + 1);
    this.labels = new Map(
      [...this.entries].map(([id, { name, short, key }]) => [
        id,
        { name, short, tag: uses.get(key) === 1 ? "" : `#${id}` },
      ]),
    );
  }

  private entryFor(id: number, chosen: string): Entry {
    const name = visibleName(chosen) || `player ${id}`;
    const short = this.shorten(name);
    return { chosen, name, short, key: lookalikeKey(short) };
  }

  /** Cuts by width and not by length, since one character can be as wide as ten others. */
  private shorten(name: string): string {
    const fits = (text: string): boolean => (this.ruler?.measureText(text).width ?? 0) <= MAX_LABEL_PIXELS;
    if (fits(name)) return name;
    let kept = "";
    for (const letter of name.match(/\P{M}\p{M}*/gu) ?? []) {
      if (!fits(`${kept}${letter}…`)) break;
      kept += letter;
    }
    return `${kept}…`;
  }
}
