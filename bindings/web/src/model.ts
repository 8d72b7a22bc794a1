// Many parts that are cut as one.
import { counts, doubles, rows } from './arguments.js';
import { lending, made } from './handle.js';
import { Mesh } from './mesh.js';
import { Reader } from './record.js';
import { RawRig } from './wasm/raw.js';

/** A character or a prop as an engine holds it. Matrices are 16 numbers by columns, and the identity by default. */
export interface Rig {
  /** Each after its parent. A node `isAnimated` if it moves and is in no skin, as a turret does. By default there is one. */
  nodes?: { parent?: number; matrix?: ArrayLike<number>; isAnimated?: boolean }[];
  /** For each of a skin's joints, its node and its inverse bind matrix. */
  skins?: { nodes: ArrayLike<number>; inverseBinds: ArrayLike<number>[] }[];
  /** Uncut meshes. A skin moves each, or else its matrix places it in a node, which by default is the first. */
  parts: { mesh: Mesh; skin?: number; node?: number; matrix?: ArrayLike<number> }[];
}

export interface Model {
  /** Every part's submeshes and morph targets, in order. Dispose of it as of any mesh. */
  mesh: Mesh;
  /** A joint's matrix in a pose is its node's in the model's space, times its `inverseBind`. One more never moves. */
  joints: { node: number; inverseBind: Float64Array }[];
}

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/** One mesh of many parts, whose pieces keep what floats, and have caps in the colours of their own shells. */
export function buildModel({ nodes = [{}], skins = [], parts }: Rig): Model {
  return lending(made(() => new RawRig()), (rig) => {
    for (const { parent = -1, matrix = IDENTITY, isAnimated = false } of nodes) rig.add_node(parent, doubles(matrix, 'matrix'), isAnimated);
    for (const skin of skins) {
      if (skin.nodes.length !== skin.inverseBinds.length) throw new RangeError('a skin has an inverse bind matrix for each node');
      rig.add_skin(counts(skin.nodes, 'nodes'), rows(skin.inverseBinds, 16, 'a matrix'));
    }
    for (const { mesh, skin, node = 0, matrix = IDENTITY } of parts) {
      if (skin === undefined) rig.add_part(mesh.raw, node, doubles(matrix, 'matrix'));
      else rig.add_skinned_part(mesh.raw, skin);
    }
    const [mesh, reader] = [new Mesh(rig.build()), new Reader(rig.joints())];
    return { mesh, joints: reader.list(() => ({ node: reader.next(), inverseBind: reader.take(16) })) };
  });
}
