// Shards that hold to one another until their bonds break.
import { counts, doubles, points, rows } from './arguments.js';
import { Handle, lending, made } from './handle.js';
import type { Mesh } from './mesh.js';
import { Reader } from './record.js';
import type { Bond, Mass } from './types.js';
import { RawShards, type RawStructure } from './wasm/raw.js';

/** Shards that have come loose, and still hold to one another. */
export interface ShardGroup {
  shards: number[];
  mass: Mass;
}

function readGroups(numbers: Float64Array): ShardGroup[] {
  const reader = new Reader(numbers);
  return reader.list(() => ({ shards: reader.list(() => reader.next()), mass: reader.mass() }));
}

/** A shattered thing that still stands. It says what falls, and leaves the falling to your physics engine. */
export class Structure extends Handle<RawStructure> {
  /** @internal */
  constructor(raw: RawStructure) {
    super(raw, 'structure');
  }

  /** From a shatter's pieces and bonds, and the matrix that the cut was given. A shard may have one of its own. */
  static from(shards: { mesh: Mesh; matrix?: ArrayLike<number> }[], bonds: Bond[], matrix: ArrayLike<number> = []): Structure {
    return lending(made(() => new RawShards()), (masses) => {
      for (const shard of shards) masses.add(shard.mesh.raw, doubles(shard.matrix ?? matrix, 'matrix'));
      const numbers = bonds.map(({ pieces, area, centroid, normal }) => [...counts(pieces, 'pieces'), area, ...centroid, ...normal]);
      return new Structure(masses.bonded(rows(numbers, 9, 'a bond')));
    });
  }

  /** Pins a shard, so that it never comes loose and holds up all that is bonded to it. */
  anchor(shard: number): void {
    this.raw.anchor(shard);
  }

  holds(shard: number): boolean {
    return this.raw.holds(shard);
  }

  /** Those that still hold. */
  get bonds(): Bond[] {
    return new Reader(this.raw.bonds()).bonds();
  }

  /** Bonds take `amount` at the point, and less to nothing at the radius; they break at 1. Returns what comes loose. */
  damage(point: ArrayLike<number>, radius: number, amount: number): ShardGroup[] {
    return readGroups(this.raw.damage(points(point), radius, amount));
  }

  /** Takes a shard out. Returns what comes loose without it. */
  remove(shard: number): ShardGroup[] {
    return readGroups(this.raw.remove(shard));
  }
}
