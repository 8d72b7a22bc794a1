import { BackSide, BatchedMesh, Box3, FrontSide, InstancedMesh, type Intersection, type Material, Matrix4, Mesh as ThreeMesh, Ray, type Raycaster, SkinnedMesh, Sphere, Vector2, Vector3 } from 'three';
import { ALL, BARE, EXPORTED, type Mesh } from '../mesh.js';
import { heapDoubles } from '../runtime.js';
import { boxOf, extentOf, isKnown } from './bounds.js';
import { posedFor, prepare, type Prepared, preparedAlready } from './cache.js';
import type { Attribute } from './channels.js';
import { canFollow, type WithReader } from './drawn.js';
import { deforms, solidMatrix } from './pose.js';

declare module 'three' {
  interface Raycaster {
    /** Gives only each mesh's nearest hit. */
    firstHitOnly?: boolean;
  }
}

/** three.js's own, for a geometry that cannot be used, such as one with a NaN. */
const [plainRaycast, skinnedRaycast] = [ThreeMesh.prototype.raycast, SkinnedMesh.prototype.raycast];
const [instancedRaycast, batchedRaycast] = [InstancedMesh.prototype.raycast, BatchedMesh.prototype.raycast];
const [box, sphere, localRay] = [new Box3(), new Sphere(), new Ray()];
const [inverse, instanceMatrix, origin, direction] = [new Matrix4(), new Matrix4(), new Vector3(), new Vector3()];
const ONE_GROUP = [{ start: 0, count: Infinity, materialIndex: 0 }];

function blendUv(uvs: Attribute, a: number, b: number, c: number, { x, y, z }: Vector3): Vector2 {
  return new Vector2(uvs.getX(a) * x + uvs.getX(b) * y + uvs.getX(c) * z, uvs.getY(a) * x + uvs.getY(b) * y + uvs.getY(c) * z);
}

function blendNormal(object: WithReader, normals: Attribute, a: number, b: number, c: number, { x, y, z }: Vector3): Vector3 {
  // Newer versions of three.js pose it.
  if (object.getVertexAttribute && deforms(object)) {
    const corner = (at: number, share: number) => object.getVertexAttribute!('normal', at, new Vector3()).multiplyScalar(share);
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
  // The inverse of a flat matrix is all zeros.
  if (e[15] === 0) inverse.copy(solidMatrix(matrix) ?? matrix).invert();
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

/** The instances whose spheres the ray's line meets, straight from their matrices' numbers. */
function instancesNear({ geometry, matrixWorld, count, instanceMatrix: { array: e } }: InstancedMesh, ray: Ray): number[] {
  const { center: { x, y, z }, radius } = extentOf(geometry).all.getBoundingSphere(sphere);
  const { origin: from, direction: along } = localRay.copy(ray).applyMatrix4(inverse.copy(solidMatrix(matrixWorld) ?? matrixWorld).invert());
  const near: number[] = [];
  for (let first = 0; first < 16 * count; first += 16) {
    const dx = e[first] * x + e[first + 4] * y + e[first + 8] * z + e[first + 12] - from.x;
    const dy = e[first + 1] * x + e[first + 5] * y + e[first + 9] * z + e[first + 13] - from.y;
    const dz = e[first + 2] * x + e[first + 6] * y + e[first + 10] * z + e[first + 14] - from.z;
    // No matrix stretches by more than the root of its squares' sum.
    let squares = 0;
    for (let k = first; k < first + 12; k += 4) squares += e[k] * e[k] + e[k + 1] * e[k + 1] + e[k + 2] * e[k + 2];
    const ahead = dx * along.x + dy * along.y + dz * along.z;
    if (!((dx * dx + dy * dy + dz * dz) * (1 - 1e-12) - ahead * ahead > radius * radius * squares * 1.001)) near.push(first / 16);
  }
  return near;
}

/** three.js makes other triangles of a range that does not start on one. */
function startsOnTriangles({ geometry, material }: ThreeMesh): boolean {
  return geometry.drawRange.start % 3 === 0 && (!Array.isArray(material) || geometry.groups.every((group) => group.start % 3 === 0));
}

/** A batch casts at one mesh, whose geometry it swaps for each of its own, so no tree would last. */
let isInBatch = false;

/** Whether it was done. If not, it is left to three.js. */
function tryRaycast(object: ThreeMesh, raycaster: Raycaster, out: Intersection[]): boolean {
  const [{ geometry, matrixWorld }, instances] = [object, object as InstancedMesh];
  if (isInBatch || !geometry.attributes.position || !startsOnTriangles(object) || !canFollow(object)) return false;
  const near = instances.isInstancedMesh ? instancesNear(instances, raycaster.ray) : undefined;
  const known = preparedAlready(geometry);
  // A ray that passes far away pays for no tree and no pose.
  if (near ? near.length === 0 : (!known || deforms(object)) && isKnown(boxOf(object, matrixWorld, box)) && !raycaster.ray.intersectsBox(box)) return true;
  const prepared = known ?? prepare(geometry, false);
  if (prepared instanceof Error) return false;
  let mesh: Mesh;
  try {
    mesh = near ? prepared.mesh : posedFor(object, prepared.mesh);
  } catch {
    // The skeleton does not fit its mesh.
    return false;
  }
  if (!near) intersect(object, mesh, prepared, matrixWorld, raycaster, out);
  near?.forEach((at) => intersect(object, mesh, prepared, instanceMatrix.fromArray(instances.instanceMatrix.array, 16 * at).premultiply(matrixWorld), raycaster, out, at));
  return true;
}

/**
 * Takes the place of the `raycast` method of a Mesh, SkinnedMesh or InstancedMesh, and gives the same results.
 * With `raycaster.firstHitOnly = true`, it gives only each mesh's nearest hit, sooner.
 */
export function raycast(this: ThreeMesh, raycaster: Raycaster, out: Intersection[]): void {
  if (this.material === undefined) return;
  // It throws before init(), which must not be taken for a geometry's fault.
  heapDoubles();
  if (tryRaycast(this, raycaster, out)) return;
  ('isInstancedMesh' in this ? instancedRaycast : 'skeleton' in this ? skinnedRaycast : plainRaycast).call(this as never, raycaster, out);
}

/** Gives every mesh that `raycast`. A BatchedMesh goes on with three.js's. */
export function installRaycast(): void {
  for (const kind of [ThreeMesh, SkinnedMesh, InstancedMesh]) kind.prototype.raycast = raycast;
  BatchedMesh.prototype.raycast = function (raycaster, out) {
    isInBatch = true;
    try {
      batchedRaycast.call(this, raycaster, out);
    } finally {
      isInBatch = false;
    }
  };
}
