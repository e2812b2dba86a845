// Points and vectors, in metres. The origin is the world's top left corner, and y grows downward.

export interface Vec2 {
  readonly x: number;
  readonly y: number;
}

export const ZERO: Vec2 = { x: 0, y: 0 };

export const add = (a: Vec2, b: Vec2): Vec2 => ({ x: a.x + b.x, y: a.y + b.y });
export const subtract = (a: Vec2, b: Vec2): Vec2 => ({ x: a.x - b.x, y: a.y - b.y });
export const scale = (v: Vec2, factor: number): Vec2 => ({ x: v.x * factor, y: v.y * factor });
export const dot = (a: Vec2, b: Vec2): number => a.x * b.x + a.y * b.y;
export const cross = (a: Vec2, b: Vec2): number => a.x * b.y - a.y * b.x;
export const length = (v: Vec2): number => Math.hypot(v.x, v.y);
export const distance = (a: Vec2, b: Vec2): number => Math.hypot(a.x - b.x, a.y - b.y);
export const truncate = (v: Vec2, most: number): Vec2 => (length(v) > most ? scale(v, most / length(v)) : v);

export const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);
/** Unlike `%`, never negative. */
export const modulo = (value: number, period: number): number => value - period * Math.floor(value / period);
/** `value` less the nearest multiple of `period`. */
export const remainder = (value: number, period: number): number => value - period * Math.round(value / period);

/** A copy of a caller's vector. Throws if it is not finite, since the server would end the session over that. */
export function checked(v: Vec2, name: string): Vec2 {
  if (Number.isFinite(Math.fround(v.x)) && Number.isFinite(Math.fround(v.y))) return { x: v.x, y: v.y };
  throw new RangeError(`${name} must have a finite x and y, and has ${v.x} and ${v.y}`);
}
