import { choice, counts, isChannel, numbers, optionNumbers, shapeNumbers, type Slot, slots } from './arguments.js';
import { heap, heapDoubles } from './runtime.js';
import type { CutOptions, ExportedArrays, Hit, Mass, MeshArrays, Outline, PickOptions, Report, Shape, Side, Vec3 } from './types.js';
import { exported, RawBuilder, type RawMesh } from './wasm/raw.js';

/** @internal Flags of the wasm's pick. */
export const [ALL, BARE, EXPORTED] = [4, 8, 16];

export interface Piece {
  /** In its parent's space. Dispose of it when you are done with it. */
  mesh: Mesh;
  /** Its side of each plane. Empty for a piece that reaches round a blade. */
  sides: Side[];
  /** The unit direction away from the cut, in the shape's space. */
  push: Vec3;
}

export interface Cut {
  /** Front ones first; none for a miss. */
  pieces: Piece[];
  outlines: Outline[];
  report: Report;
  /** For a miss, the mesh's side of each plane, unless `keep` drops it. A blade or a swipe drops nothing that it misses. */
  keptWhole?: Side[];
}

const toSides = (fronts: ArrayLike<number>) => Array.from(fronts, (isFront): Side => (isFront ? 'front' : 'back'));
const doubles = (values: ArrayLike<number>, name: string) => numbers<Float64Array>(Float64Array, values, name);

/** Triangles that are ready to be picked and cut. It never changes, and it holds wasm memory until `dispose()`. */
export class Mesh {
  #raw: RawMesh | undefined;
  readonly #slots: Slot[];

  private constructor(raw: RawMesh, slots: Slot[]) {
    this.#raw = raw;
    this.#slots = slots;
  }

  /** Checks and copies the arrays, and builds the tree. `mendSeams` also welds vertices that differ only by rounding. */
  static from(arrays: MeshArrays, { mendSeams = false } = {}): Mesh {
    heap();
    const [builder, all] = [new RawBuilder(), [] as Slot[]];
    try {
      for (const [slot, values] of slots(arrays)) {
        builder.add(slot[2], slot[1] ?? 0, slot[3], values);
        all.push(slot);
      }
      return new Mesh(builder.build(arrays.indices && counts(arrays.indices, 'indices'), counts(arrays.submeshes ?? [], 'submeshes'), mendSeams), all);
    } finally {
      builder.free();
    }
  }

  /** @internal */
  get raw(): RawMesh {
    if (!this.#raw) throw new Error('the mesh has been disposed of');
    return this.#raw;
  }

  get triangleCount(): number {
    return this.raw.triangle_count();
  }

  get timesCut(): number {
    return this.raw.times_cut();
  }

  /** Whether it has no opening. Cutting such a mesh gives closed pieces. */
  get isClosed(): boolean {
    return this.raw.is_closed();
  }

  /** The nearest hit, in the mesh's own space. */
  pick(origin: ArrayLike<number>, direction: ArrayLike<number>, options: PickOptions = {}): Hit | undefined {
    return this.#hits(origin, direction, options, 0)[0];
  }

  /** Every hit, nearest first. A ray through a shared edge or vertex counts once. */
  pickAll(origin: ArrayLike<number>, direction: ArrayLike<number>, options: PickOptions = {}): Hit[] {
    return this.#hits(origin, direction, options, ALL);
  }

  #hits(from: ArrayLike<number>, along: ArrayLike<number>, { near = 0, far = Infinity, radius = 0, faces = 'both' }: PickOptions, flags: number): Hit[] {
    flags |= choice(faces, ['both', 'front', 'back'], 'faces');
    const first = (this.raw.pick(from[0], from[1], from[2], along[0], along[1], along[2], near, far, radius, flags) >>> 0) / 8;
    if (first === 0) throw new RangeError('a ray needs finite numbers, a direction, 0 <= near <= far, and a radius that is not negative');
    const [all, hits] = [heapDoubles(), [] as Hit[]];
    for (let at = first + 1; hits.length < all[first]; at += 13) {
      const t = all[at];
      hits.push({
        t,
        triangle: all[at + 1],
        submesh: all[at + 7],
        barycentric: [all[at + 2], all[at + 3]],
        point: [from[0] + t * along[0], from[1] + t * along[1], from[2] + t * along[2]],
        normal: [all[at + 8], all[at + 9], all[at + 10]],
        faceNormal: [all[at + 4], all[at + 5], all[at + 6]],
        uv: [all[at + 11], all[at + 12]],
      });
    }
    return hits;
  }

  /** Cuts it, as `matrix` (16 numbers, by columns) places it in the shape's space. The mesh itself stays. */
  cut(shape: Shape, options: CutOptions = {}, matrix: ArrayLike<number> = []): Cut {
    const [kind, values] = shapeNumbers(shape);
    const result = this.raw.cut(doubles(matrix, 'matrix'), kind, doubles(values, 'the shape'), doubles(optionNumbers(options), 'options'));
    const [count, outlineCount, capped, bridged, open, forcedEars] = result.summary();
    const pieces = Array.from({ length: count }, (_, at): Piece => {
      const [x, y, z, ...sides] = result.place(at);
      return { mesh: new Mesh(result.mesh(at), this.#slots), push: [x, y, z], sides: toSides(sides) };
    });
    const [flat, outlines] = [result.outlines(), [] as Outline[]];
    for (let at = 0; outlines.length < outlineCount; at += 2 + 3 * flat[at + 1]) {
      outlines.push({ kind: (['outer', 'hole', 'open'] as const)[flat[at]], points: flat.subarray(at + 2, at + 2 + 3 * flat[at + 1]) });
    }
    const fronts = result.kept_whole();
    result.free();
    return { pieces, outlines, report: { capped, bridged, open, forcedEars }, ...(fronts && { keptWhole: toSides(fronts) }) };
  }

  /** New arrays, with positions relative to a pivot. A posed mesh gives its rest shape, with its skin and morphs. */
  toArrays(pivot: ArrayLike<number> = [0, 0, 0]): ExportedArrays {
    const [vertices, indices, ...ends] = this.raw.export(pivot[0], pivot[1], pivot[2]);
    const arrays: Record<string, unknown> = {
      indices: new Uint32Array(heap(), indices, ends.at(-1)).slice(),
      submeshes: Uint32Array.from(ends, (end, at) => (end - (ends[at - 1] ?? 0)) / 3),
    };
    for (const slot of this.#slots) {
      const [name, index, kind, width] = slot;
      const address = exported(kind, index ?? 0) >>> 0;
      if (address === 0) continue;
      const values = new Float32Array(heap(), address, vertices * width).slice();
      const entry = isChannel(slot) ? { width, values } : values;
      if (index === undefined) arrays[name] = entry;
      else ((arrays[name] ??= []) as unknown[])[index] = entry;
    }
    return arrays as unknown as ExportedArrays;
  }

  /** As posed, and as a matrix with any scale places it. An open mesh gets an estimate. */
  mass(matrix: ArrayLike<number> = []): Mass {
    const [volume, x, y, z, a, b, c, ...rotation] = this.raw.mass(doubles(matrix, 'matrix'));
    return { volume, center: [x, y, z], moments: [a, b, c], rotation: rotation as Mass['rotation'] };
  }

  /** The corners of its convex hull, three numbers each. */
  hull(limit = 64): Float32Array {
    return this.raw.hull(limit);
  }

  /** A new mesh that shares this one's data, with 16 numbers for each joint and a weight for each morph target. */
  posed(joints: ArrayLike<number>, morphWeights: ArrayLike<number> = []): Mesh {
    return new Mesh(this.raw.posed(doubles(joints, 'joints'), numbers<Float32Array>(Float32Array, morphWeights, 'morphWeights')), this.#slots);
  }

  /** A new, rigid mesh in the shape of this one's pose. */
  baked(): Mesh {
    return new Mesh(this.raw.baked(), this.#slots);
  }

  /** Another owner of the same data. It copies nothing. */
  clone(): Mesh {
    return new Mesh(this.raw.share(), this.#slots);
  }

  /** Frees its wasm memory, once no piece shares it. */
  dispose(): void {
    const raw = this.#raw;
    this.#raw = undefined;
    try {
      raw?.free();
    } catch {
      // A call that trapped never gave back its borrow of the mesh, so that memory cannot be freed.
    }
  }
}
