// The codes that a compact snapshot is written in.

import { ProtocolError } from "./protocol.js";

const MAX_CODE_BITS = 27;

export const signed = (value: number): number => (value >>> 1) ^ -(value & 1);

export class BitReader {
  private position = 0;

  constructor(private readonly bytes: Uint8Array) {}

  bit(): number {
    const byte = this.bytes[this.position >> 3];
    if (byte === undefined) throw new ProtocolError("a compact snapshot runs past its end");
    return (byte >> (this.position++ & 7)) & 1;
  }

  /** Up to 32 bits, lowest first. */
  unsigned(bits: number): number {
    let value = 0;
    for (let i = 0; i < bits; i++) value |= this.bit() << i;
    return value >>> 0;
  }

  /** Reads zeros up to and including a one, and returns how many zeros there were. Stops after `most` zeros. */
  zeros(most: number): number {
    let count = 0;
    while (count < most && this.bit() === 0) count++;
    return count;
  }

  golomb(order: number): number {
    const bits = order + this.zeros(MAX_CODE_BITS + 1 - order);
    if (bits > MAX_CODE_BITS) throw new ProtocolError("a compact snapshot has a code that is too long");
    return this.unsigned(bits) + (1 << bits) - (1 << order);
  }
}
