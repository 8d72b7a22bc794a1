import { BackSide, FrontSide, InstancedMesh, type Intersection, type Material, Matrix4, Mesh as ThreeMesh, type Raycaster, SkinnedMesh, Vector2, Vector3 } from 'three';
import { ALL, BARE, EXPORTED, type Mesh } from '../mesh.js';
import { heapDoubles } from '../runtime.js';
import { posedFor, prepare, type Prepared } from './cache.js';
import type { Attribute } from './geometry.js';

declare module 'three' {
  interface Raycaster {
    /** Gives only each mesh's nearest hit. */
    firstHitOnly?: boolean;
  }
}

/** three.js's own, for a geometry that cannot be used, such as one with a NaN. */
const [plainRaycast, skinnedRaycast] = [ThreeMesh.prototype.raycast, SkinnedMesh.prototype.raycast];
const instancedRaycast = InstancedMesh.prototype.raycast;
const [inverse, instanceMatrix, origin, direction] = [new Matrix4(), new Matrix4(), new Vector3(), new Vector3()];
const ONE_GROUP = [{ start: 0, count: Infinity, materialIndex: 0 }];

function blendUv(uvs: Attribute, a: number, b: number, c: number, { x, y, z }: Vector3): Vector2 {
  return new Vector2(uvs.getX(a) * x + uvs.getX(b) * y + uvs.getX(c) * z, uvs.getY(a) * x + uvs.getY(b) * y + uvs.getY(c) * z);
}

function blendNormal(object: ThreeMesh, normals: Attribute, a: number, b: number, c: number, { x, y, z }: Vector3): Vector3 {
  // Newer versions of three.js pose it.
  const { getVertexAttribute: read } = object as { getVertexAttribute?: (name: string, at: number, to: Vector3) => Vector3 };
  if (read && ('skeleton' in object || object.morphTargetInfluences)) {
    const corner = (at: number, share: number) => read.call(object, 'normal', at, new Vector3()).multiplyScalar(share);
    return corner(a, x).add(corner(b, y)).add(corner(c, z));
  }
  return new Vector3(normals.getX(a) * x + normals.getX(b) * y + normals.getX(c) * z, normals.getY(a) * x + normals.getY(b) * y + normals.getY(c) * z, normals.getZ(a) * x + normals.getZ(b) * y + normals.getZ(c) * z);
}

function describe(object: ThreeMesh, { ray }: Raycaster, hits: Float64Array, at: number, materialIndex: number): Intersection {
  const { index, attributes: { uv, uv1, normal } } = object.geometry;
  const faceIndex = hits[at + 1];
  const a = index ? index.array[3 * faceIndex] : 3 * faceIndex;
  const b = index ? index.array[3 * faceIndex + 1] : a + 1;
  const c = index ? index.array[3 * faceIndex + 2] : a + 2;
  const barycoord = new Vector3(1 - hits[at + 2] - hits[at + 3], hits[at + 2], hits[at + 3]);
  const face = { a, b, c, normal: new Vector3(hits[at + 4], hits[at + 5], hits[at + 6]), materialIndex };
  const found: Intersection = { distance: hits[at] * ray.direction.length(), point: ray.at(hits[at], new Vector3()), object, face, faceIndex, barycoord };
  if (uv) found.uv = blendUv(uv, a, b, c, barycoord);
  if (uv1) found.uv1 = blendUv(uv1, a, b, c, barycoord);
  if (normal) {
    found.normal = blendNormal(object, normal, a, b, c, barycoord);
    if (found.normal.dot(direction) > 0) found.normal.negate();
  }
  return found;
}

const facesOf = ({ side }: Material): number => (side === FrontSide ? 1 : side === BackSide ? 2 : 0);

function intersect(object: ThreeMesh, mesh: Mesh, { pivot, isExport }: Prepared, matrix: Matrix4, raycaster: Raycaster, out: Intersection[], instanceId?: number): void {
  const { ray, near, far, firstHitOnly } = raycaster;
  const { material, geometry: { groups, drawRange } } = object;
  // The direction is not scaled back to unit length, so t stays the world's.
  const e = inverse.copy(matrix).invert().elements;
  const { x, y, z } = ray.direction;
  origin.copy(ray.origin).applyMatrix4(inverse).add(pivot);
  direction.set(e[0] * x + e[4] * y + e[8] * z, e[1] * x + e[5] * y + e[9] * z, e[2] * x + e[6] * y + e[10] * z);
  const isList = Array.isArray(material);
  const isPlain = !isList && drawRange.start <= 0 && drawRange.count === Infinity;
  const flags = BARE | (isExport ? EXPORTED : 0) | (isList ? 0 : facesOf(material)) | (firstHitOnly && isPlain ? 0 : ALL);
  const unit = 1 / ray.direction.length();
  const first = (mesh.raw.pick(origin.x, origin.y, origin.z, direction.x, direction.y, direction.z, Math.max(near, 0) * unit, far * unit, 0, flags) >>> 0) / 8;
  const hits = heapDoubles();
  for (let at = first + 1, end = first ? at + 7 * hits[first] : 0; at < end; at += 7) {
    const corner = 3 * hits[at + 1];
    if (corner < drawRange.start || corner >= drawRange.start + drawRange.count) continue;
    const faces = hits[at + 4] * direction.x + hits[at + 5] * direction.y + hits[at + 6] * direction.z < 0 ? 1 : 2;
    for (const { start, count, materialIndex = 0 } of isList ? groups : ONE_GROUP) {
      if (corner < start || corner >= start + count) continue;
      if (isList && (!material[materialIndex] || (facesOf(material[materialIndex]) || faces) !== faces)) continue;
      const found = describe(object, raycaster, hits, at, materialIndex);
      if (instanceId !== undefined) found.instanceId = instanceId;
      out.push(found);
      if (firstHitOnly) return;
    }
  }
}

/**
 * Takes the place of the `raycast` method of a Mesh, SkinnedMesh or InstancedMesh, and gives the same results.
 * With `raycaster.firstHitOnly = true`, it gives only each mesh's nearest hit, sooner.
 */
export function raycast(this: ThreeMesh, raycaster: Raycaster, out: Intersection[]): void {
  if (this.material === undefined) return;
  // It throws before init(), which must not be taken for a geometry's fault.
  heapDoubles();
  const prepared = prepare(this.geometry, false);
  const instances = this as InstancedMesh;
  let mesh: Mesh | undefined;
  try {
    if (!(prepared instanceof Error)) mesh = instances.isInstancedMesh ? prepared.mesh : posedFor(this, prepared.mesh);
  } catch {
    // A skeleton that does not fit its mesh is left to three.js.
  }
  if (!mesh || prepared instanceof Error) {
    return (instances.isInstancedMesh ? instancedRaycast : 'skeleton' in this ? skinnedRaycast : plainRaycast).call(instances as never, raycaster, out);
  }
  if (!instances.isInstancedMesh) return intersect(this, mesh, prepared, this.matrixWorld, raycaster, out);
  for (let at = 0; at < instances.count; at++) {
    instances.getMatrixAt(at, instanceMatrix);
    intersect(this, mesh, prepared, instanceMatrix.premultiply(this.matrixWorld), raycaster, out, at);
  }
}

/** Gives every mesh that `raycast`. */
export function installRaycast(): void {
  for (const kind of [ThreeMesh, SkinnedMesh, InstancedMesh]) kind.prototype.raycast = raycast;
}
