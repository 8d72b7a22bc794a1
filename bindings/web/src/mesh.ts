import { counts, doubles, faceNumber, floats, optionNumbers, points, slots } from './arguments.js';
import { Handle, lending, made } from './handle.js';
import { checkNames, CUT_OPTIONS } from './options.js';
import { Reader } from './record.js';
import { heapDoubles } from './runtime.js';
import { withShape } from './shapes.js';
import type { AnyShape, CutOptions, ExportedArrays, Findings, Hit, Mass, MeshArrays, PickOptions, Place, Side, Vec3 } from './types.js';
import { RawBuilder, type RawMesh } from './wasm/raw.js';

/** @internal Flags of the wasm's pick. */
export const [ALL, BARE, EXPORTED] = [4, 8, 16];

export interface Piece extends Place {
  /** In its parent's space. Dispose of it when you are done with it. */
  mesh: Mesh;
}

export interface Cut extends Omit<Findings, 'bonds'> {
  /** Front ones first; none for a miss. */
  pieces: Piece[];
  /** For a miss, the mesh's side of each plane, unless `keep` drops it. A blade or a swipe drops nothing that it misses. */
  keptWhole?: Side[];
}

/** How a rigid body moves. */
export interface Motion {
  /** Its centre of mass, and the velocity of that. */
  center: Vec3;
  linear: Vec3;
  angular: Vec3;
}

/** What a physics engine needs to set a piece going. */
export interface PieceBody extends Motion, Pick<Mass, 'moments' | 'rotation'> {
  mass: number;
}

/** What a piece inherits from the body that was cut. It leaves along its `push`, with this much more `pushSpeed`. */
export interface ParentBody extends Partial<Motion> {
  density?: number;
  push?: Vec3;
  pushSpeed?: number;
}

/** Triangles that are ready to be picked and cut. It never changes, and it holds wasm memory until `dispose()`. */
export class Mesh extends Handle<RawMesh> {
  /** @internal */
  constructor(raw: RawMesh) {
    super(raw, 'mesh');
  }

  /** Checks and copies the arrays, and builds the tree. `mendSeams` also welds vertices that differ only by rounding. */
  static from(arrays: MeshArrays, { mendSeams = false } = {}): Mesh {
    return lending(made(() => new RawBuilder()), (builder) => {
      for (const [slot, values] of slots(arrays)) builder.add(...slot, values);
      return new Mesh(builder.build(arrays.indices && counts(arrays.indices, 'indices'), counts(arrays.submeshes ?? [], 'submeshes'), mendSeams));
    });
  }

  get triangleCount(): number {
    return this.raw.triangle_count();
  }

  get timesCut(): number {
    return this.raw.times_cut();
  }

  /** The submesh that caps go to by default: the one after the source mesh's last. */
  get capSubmesh(): number {
    return this.raw.cap_submesh();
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

  #hits(from: ArrayLike<number>, along: ArrayLike<number>, options: PickOptions, flags: number): Hit[] {
    const { near = 0, far = Infinity, radius = 0 } = options;
    flags |= faceNumber(options);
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
  cut(shape: AnyShape, options: CutOptions = {}, matrix: ArrayLike<number> = []): Cut & Findings {
    checkNames(options, CUT_OPTIONS);
    const { raw } = this;
    return lending(withShape(shape, (tool) => raw.cut(doubles(matrix, 'matrix'), tool, optionNumbers(options))), (result) => {
      const reader = new Reader(result.describe());
      const pieces = reader.list(() => reader.place()).map((place, at): Piece => ({ mesh: new Mesh(result.mesh(at)), ...place }));
      const [findings, [keptWhole]] = [reader.findings(), reader.list(() => reader.sides())];
      return { pieces, ...findings, ...(keptWhole && { keptWhole }) };
    });
  }

  /** New arrays, with positions relative to a pivot. A posed mesh gives its rest shape, with its skin and morphs. */
  toArrays(pivot: ArrayLike<number> = [0, 0, 0]): ExportedArrays {
    return new Reader(this.raw.export(pivot[0], pivot[1], pivot[2])).arrays();
  }

  /** As posed, and as a matrix with any scale places it. An open mesh gets an estimate. */
  mass(matrix: ArrayLike<number> = []): Mass {
    return new Reader(this.raw.mass(doubles(matrix, 'matrix'))).mass();
  }

  /** Its mass, inertia and inherited motion, as a matrix places it. */
  body(parent: ParentBody = {}, matrix: ArrayLike<number> = []): PieceBody {
    checkNames(parent, ['density', 'center', 'linear', 'angular', 'push', 'pushSpeed']);
    const vectors = [parent.center, parent.linear, parent.angular, parent.push].map((vector) => vector ?? [0, 0, 0]);
    const reader = new Reader(this.raw.body(doubles(matrix, 'matrix'), parent.density ?? 1, points(...vectors), parent.pushSpeed ?? 0));
    const inertia = { mass: reader.next(), moments: reader.vector(), rotation: reader.quaternion() };
    return { ...inertia, center: reader.vector(), linear: reader.vector(), angular: reader.vector() };
  }

  /** The corners of at most `limit` convex hulls that together cover it. A convex mesh gets one. */
  colliders(limit = 16): Float32Array[] {
    const reader = new Reader(this.raw.colliders(limit));
    return reader.list(() => reader.points());
  }

  /** The corners of its convex hull, three numbers each. */
  hull(limit = 64): Float32Array {
    return this.raw.hull(limit);
  }

  /** A new mesh that shares this one's data, with 16 numbers for each joint and a weight for each morph target. */
  posed(joints: ArrayLike<number>, morphWeights: ArrayLike<number> = []): Mesh {
    return new Mesh(this.raw.posed(doubles(joints, 'joints'), floats(morphWeights, 'morphWeights')));
  }

  /** A new, rigid mesh in the shape of this one's pose. */
  baked(): Mesh {
    return new Mesh(this.raw.baked());
  }

  /** A new mesh in which the caps of `submeshes[i]` go to submesh `capSubmesh + 1 + i`. It must be uncut. */
  withInsides(submeshes: ArrayLike<number>): Mesh {
    return new Mesh(this.raw.with_insides(counts(submeshes, 'submeshes')));
  }

  /** Another owner of the same data. It copies nothing. */
  clone(): Mesh {
    return new Mesh(this.raw.share());
  }
}
