// Reads the flat lists of numbers in which the wasm gives its results, in the order that `record.rs` writes them.
import { KINDS, LISTS } from './arguments.js';
import { heap } from './runtime.js';
import type { Bond, ExportedArrays, Findings, Mass, Outline, Place, Side, Vec3 } from './types.js';

export class Reader {
  #at = 0;

  constructor(private readonly numbers: Float64Array) {}

  next(): number {
    return this.numbers[this.#at++];
  }

  take(count: number): Float64Array {
    return this.numbers.subarray(this.#at, (this.#at += count));
  }

  optional(): number | undefined {
    const number = this.next();
    return number < 0 ? undefined : number;
  }

  pair(): [number, number] {
    return [this.next(), this.next()];
  }

  vector(): Vec3 {
    return [this.next(), this.next(), this.next()];
  }

  quaternion(): [number, number, number, number] {
    return [...this.vector(), this.next()];
  }

  list<T>(read: () => T): T[] {
    const items: T[] = [];
    for (const count = this.next(); items.length < count; ) items.push(read());
    return items;
  }

  points(): Float32Array {
    return new Float32Array(this.take(this.next()));
  }

  sides(): Side[] {
    return this.list(() => (this.next() ? 'front' : 'back'));
  }

  place(): Place {
    const [place, cell] = [{ sides: this.sides(), push: this.vector() }, this.optional()];
    return cell === undefined ? place : { ...place, cell };
  }

  mass(): Mass {
    return { volume: this.next(), center: this.vector(), moments: this.vector(), rotation: this.quaternion() };
  }

  bonds(): Bond[] {
    return this.list(() => ({ pieces: this.pair(), area: this.next(), centroid: this.vector(), normal: this.vector() }));
  }

  findings(): Findings {
    const outlines = this.list((): Outline => ({ kind: (['outer', 'hole', 'open'] as const)[this.next()], points: this.points() }));
    const report = { capped: this.next(), bridged: this.next(), open: this.next(), forcedEars: this.next() };
    return { outlines, report, bonds: this.bonds() };
  }

  /** A copy of numbers that are in the wasm's memory. */
  floats(): Float32Array {
    return new Float32Array(heap(), this.next(), this.next()).slice();
  }

  arrays(): ExportedArrays {
    const indices = new Uint32Array(heap(), this.next(), this.next()).slice();
    const arrays: Record<string, unknown> = { indices, submeshes: new Uint32Array(this.take(this.next())) };
    this.list(() => {
      const [[name, fixedWidth], index, width, values] = [KINDS[this.next()], this.next(), this.next(), this.floats()];
      const entry = fixedWidth ? values : { width, values };
      if (LISTS[name]) ((arrays[name] ??= []) as unknown[])[index] = entry;
      else arrays[name] ??= entry;
    });
    return arrays as unknown as ExportedArrays;
  }
}
