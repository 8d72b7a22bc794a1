// The box around a mesh as it is posed, from one pass over its vertices and no tree.
import { Box3, type BufferGeometry, type InstancedMesh, Matrix4, type Mesh as ThreeMesh, type SkinnedMesh, Vector3 } from 'three';
import { jointMatrix } from './pose.js';
import { ShapeStamp } from './stamp.js';

export interface Extent {
  stamp: ShapeStamp;
  /** At rest: of all vertices, and of those that each joint moves. */
  all: Box3;
  ofJoints: Map<number, Box3>;
  /** How far each morph target moves any vertex. */
  morphReach: number[];
  /** Each vertex's skin weights add up to 1, as the wasm has them. */
  hasUnitWeights: boolean;
}

const extents = new WeakMap<BufferGeometry, Extent>();
const [point, other, toSpace, instance] = [new Vector3(), new Vector3(), new Matrix4(), new Matrix4()];

function measureSkin({ attributes: { position, skinIndex, skinWeight } }: BufferGeometry, extent: Extent): void {
  // Weights that are stored as bytes cannot add up more closely.
  const tolerance = skinWeight.array.BYTES_PER_ELEMENT === 1 ? 0.01 : 0.002;
  for (let at = 0; at < Math.min(position.count, skinWeight.count, skinIndex.count); at++) {
    let sum = 0;
    point.fromBufferAttribute(position, at);
    for (let k = 0; k < skinWeight.itemSize; k++) {
      const [weight, joint] = [skinWeight.getComponent(at, k), skinIndex.getComponent(at, k)];
      sum += weight < 0 ? NaN : weight;
      if (weight > 0) (extent.ofJoints.get(joint) ?? extent.ofJoints.set(joint, new Box3()).get(joint)!).expandByPoint(point);
    }
    extent.hasUnitWeights &&= Math.abs(sum - 1) <= tolerance;
  }
}

export function extentOf(geometry: BufferGeometry): Extent {
  const known = extents.get(geometry);
  if (known?.stamp.fits(geometry)) return known;
  const { position, skinIndex, skinWeight } = geometry.attributes;
  const morphReach = (geometry.morphAttributes.position ?? []).map((target) => {
    let reach = 0;
    for (let at = 0; at < Math.min(target.count, position.count); at++) {
      point.fromBufferAttribute(target, at);
      reach = Math.max(reach, (geometry.morphTargetsRelative ? point : point.sub(other.fromBufferAttribute(position, at))).length());
    }
    return reach;
  });
  const extent = { stamp: new ShapeStamp(geometry), all: new Box3(), ofJoints: new Map(), morphReach, hasUnitWeights: true };
  for (let at = 0; at < position.count; at++) extent.all.expandByPoint(point.fromBufferAttribute(position, at));
  if (skinIndex && skinWeight) measureSkin(geometry, extent);
  extents.set(geometry, extent);
  return extent;
}

/** Grows `box` to hold another, which is first grown by a margin and a little for rounding, and then placed. */
function enclose(box: Box3, { min, max }: Box3, margin: number, matrix: Matrix4): void {
  const e = matrix.elements;
  const slack = margin + 1e-5 * (min.manhattanLength() + max.manhattanLength());
  const x = (max.x - min.x) / 2 + slack;
  const y = (max.y - min.y) / 2 + slack;
  const z = (max.z - min.z) / 2 + slack;
  point.addVectors(min, max).multiplyScalar(0.5).applyMatrix4(matrix);
  other.x = Math.abs(e[0]) * x + Math.abs(e[4]) * y + Math.abs(e[8]) * z;
  other.y = Math.abs(e[1]) * x + Math.abs(e[5]) * y + Math.abs(e[9]) * z;
  other.z = Math.abs(e[2]) * x + Math.abs(e[6]) * y + Math.abs(e[10]) * z;
  box.min.min(point.sub(other));
  box.max.max(point.addScaledVector(other, 2));
}

/** A box that holds the mesh as posed, once `matrix` has placed it. It is not finite if that is unknown. */
export function boxOf(mesh: ThreeMesh, matrix: Matrix4, box: Box3): Box3 {
  const [extent, { skeleton, bindMatrixInverse }, instances] = [extentOf(mesh.geometry), mesh as SkinnedMesh, mesh as InstancedMesh];
  const margin = extent.morphReach.reduce((sum, reach, at) => sum + reach * Math.abs(mesh.morphTargetInfluences?.[at] ?? 0), 0);
  box.makeEmpty();
  if (instances.isInstancedMesh) {
    for (let at = 0; at < instances.count; at++) enclose(box, extent.all, margin, instance.fromArray(instances.instanceMatrix.array, 16 * at).premultiply(matrix));
  } else if (skeleton && extent.ofJoints.size > 0) {
    toSpace.multiplyMatrices(matrix, bindMatrixInverse);
    for (const [joint, vertices] of extent.ofJoints) {
      if (!skeleton.bones[joint]) return box.makeEmpty();
      enclose(box, vertices, margin, jointMatrix(mesh, joint, toSpace));
    }
  } else {
    enclose(box, extent.all, margin, matrix);
  }
  return box;
}

export const isKnown = ({ min, max }: Box3): boolean => Number.isFinite(min.manhattanLength() + max.manhattanLength());
