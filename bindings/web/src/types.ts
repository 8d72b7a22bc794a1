import type { PreparedShape, Tool } from './shapes.js';

export type Vec3 = [number, number, number];
export type Side = 'front' | 'back';

/** A flat array of this many numbers for each vertex. */
export interface Channel<Values = ArrayLike<number>> {
  width: number;
  values: Values;
}

/** The arrays of a mesh. Only positions are required. */
export interface MeshArrays<Floats = ArrayLike<number>, Integers = ArrayLike<number>> {
  positions: Floats;
  /** With none, every three vertices are a triangle. */
  indices?: Integers;
  /** The count of triangles in each submesh, in order. Caps go to one more. */
  submeshes?: Integers;
  normals?: Floats;
  /** Four numbers each. */
  tangents?: Floats;
  /** By UV set. */
  uvs?: (Floats | undefined)[];
  /** RGB or RGBA. */
  colors?: Channel<Floats>;
  /** Of up to 16 numbers each, which are interpolated linearly. */
  custom?: Channel<Floats>[];
  joints?: Channel<Floats>;
  weights?: Channel<Floats>;
  /** How each morph target changes positions and normals. */
  morphPositions?: Floats[];
  morphNormals?: Floats[];
}

export type ExportedArrays = MeshArrays<Float32Array, Uint32Array> & { indices: Uint32Array; submeshes: Uint32Array };

export interface PickOptions {
  near?: number;
  far?: number;
  /** Makes the ray thick. */
  radius?: number;
  /** Both, by default. */
  faces?: Side | 'both';
}

export interface Hit {
  /** In multiples of the ray's direction. */
  t: number;
  /** Its number in the source mesh, for a piece too; -1 on a cap. */
  triangle: number;
  submesh: number;
  barycentric: [number, number];
  /** On the ray. */
  point: Vec3;
  normal: Vec3;
  faceNormal: Vec3;
  uv: [number, number];
}

/** A camera's matrices, each 16 numbers by columns. */
export interface View {
  view: ArrayLike<number>;
  projection: ArrayLike<number>;
  depth?: 'webgl' | 'webgpu' | 'reversed';
}

/** A camera with its image's width and height. Pixels count from the top left. */
export interface Viewport extends View {
  size: ArrayLike<number>;
}

/** A way of shattering, whose cells are drawn for whatever it cuts. */
export interface Pattern<Vector = ArrayLike<number>> {
  /** How many, up to 10,000. */
  cells: number;
  /** Another whole number gives other cells. */
  seed?: number;
  /** Cells are smallest here, and what is beyond `radius` stays in one piece. */
  impact?: Vector;
  radius?: number;
  /** For glass: cracks run out from the impact, and straight through in this direction. */
  radial?: Vector;
  /** For wood: cells are `stretch` times as long in this direction, 4 by default. */
  grain?: Vector;
  stretch?: number;
}

/** What cuts along planes. */
export type Shape =
  /** Up to 128, as a, b, c, d: the front is where ax + by + cz > d. */
  | { planes: ArrayLike<number>[] }
  /** Three or four corners of a flat convex polygon, which severs only what it touches. */
  | { blade: ArrayLike<number>[] }
  /** A straight stroke between two points from -1 to 1, with y up. */
  | ({ from: ArrayLike<number>; to: ArrayLike<number> } & View);

export type AnyShape =
  | Shape
  /** A stroke through points from -1 to 1, which cuts just where it passes. `kerf` is its width in the world. */
  | ({ path: ArrayLike<number>[]; kerf?: number } & View)
  /** What a blade sweeps, as the six numbers of its base and tip at each moment. */
  | { edges: ArrayLike<number>[]; kerf?: number }
  /** A solid, placed by 16 numbers or at a point. Its outside is the front. */
  | { tool: Tool; matrix?: ArrayLike<number>; at?: ArrayLike<number> }
  /** The Voronoi cells of these points. */
  | { seeds: ArrayLike<number>[] }
  | Pattern
  | PreparedShape;

export interface CutOptions {
  /** Makes each part that would fall apart a piece of its own. Blades and swipes always do. */
  islands?: boolean;
  /** False leaves the pieces open. */
  cap?: boolean;
  /** Repeats for each unit, or u0, v0, u1, v1 of a rectangle that each cap is fitted into: by default, all of it. */
  capUv?: number | [number, number, number, number];
  /** In place of `capUv`: a cap's u is its depth below the uncut surface, as a share of this distance. */
  capDepth?: number;
  /** The submesh of caps. By default it is `mesh.capSubmesh`, and in a model that of each cap's own shell. */
  capSubmesh?: number;
  /** The vertex colour of caps, as RGB or RGBA. */
  capColor?: ArrayLike<number>;
  /** Builds only the pieces on this side. */
  keep?: Side;
  /** A blade severs only what it passed right through. */
  throughOnly?: boolean;
  /** Merges what the cut would leave closer together than this. */
  weld?: number;
  /** Separate shells that come this near stay in one island. */
  contact?: number;
  /** Which gaps in an open mesh's outline are closed: short ones by default, or those up to a length. */
  bridge?: 'short' | 'never' | 'always' | number;
}

export interface Outline {
  kind: 'outer' | 'hole' | 'open';
  /** In the mesh's space. */
  points: Float32Array;
}

/** Outlines that were capped, closed across gaps and left open, and cap triangles that fold. */
export interface Report {
  capped: number;
  bridged: number;
  open: number;
  forcedEars: number;
}

/** The faces that two shards share. */
export interface Bond {
  /** Their places among the pieces. */
  pieces: [number, number];
  area: number;
  centroid: Vec3;
  /** From the first to the second. */
  normal: Vec3;
}

/** Where a piece lies. */
export interface Place {
  /** Its side of each plane, or of a tool. Empty for a shard, a stroke's piece, and what reaches round a blade. */
  sides: Side[];
  /** The unit direction away from the cut, in the shape's space. */
  push: Vec3;
  /** For a shard, the place of its seed. */
  cell?: number;
}

/** What a cut gives beside its pieces. */
export interface Findings {
  outlines: Outline[];
  report: Report;
  /** After a shatter, in the shape's space. */
  bonds: Bond[];
}

/** At density 1. */
export interface Mass {
  volume: number;
  center: Vec3;
  /** The principal moments of inertia, and the quaternion that takes the x, y and z axes to their axes. */
  moments: Vec3;
  rotation: [number, number, number, number];
}
