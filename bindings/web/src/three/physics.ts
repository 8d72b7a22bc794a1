// What a physics engine needs of a mesh.
import { Matrix4, type Mesh as ThreeMesh, Quaternion, Vector3, type Vector3Like } from 'three';
import type { Mesh } from '../mesh.js';
import { posedFor, prepare } from './cache.js';
import { triple } from './shapes.js';

/** How a rigid body moves, in the world. */
export interface Motion {
  /** The point that has this velocity. */
  center: Vector3Like;
  linear: Vector3Like;
  angular: Vector3Like;
}

/** How pieces set off. */
export interface ParentBody {
  /** Mass for each unit of volume: 1 by default. */
  density?: number;
  /** How fast each piece leaves the cut, beside the motion that it inherits: 0 by default. */
  pushSpeed?: number;
  /** That of the object that is cut. */
  motion?: Motion;
}

/** For a rigid body at a piece's position and quaternion. Its scale is applied already. */
export interface PieceBody {
  mass: number;
  /** In the body's space: the centre of mass, the principal moments of inertia, and the rotation of their axes. */
  center: Vector3;
  moments: Vector3;
  rotation: Quaternion;
  /** Its velocities in the world, at the time of the cut. */
  linear: Vector3;
  angular: Vector3;
  /** The corners of at most `limit` convex hulls that together cover it, in the body's space. 1 by default. */
  colliders(limit?: number): Float32Array[];
}

/** The wasm's mesh as posed, and the matrix that takes it to the object's own space. */
function meshOf(object: ThreeMesh): [Mesh, Matrix4] {
  if (!object?.isMesh) throw new TypeError('a hull or a collider takes one Mesh');
  const prepared = prepare(object.geometry, false);
  if (prepared instanceof Error) throw prepared;
  return [posedFor(object, prepared.mesh), new Matrix4().setPosition(prepared.pivot.clone().negate())];
}

function moved(points: Float32Array, matrix: Matrix4): Float32Array {
  const point = new Vector3();
  for (let at = 0; at < points.length; at += 3) point.fromArray(points, at).applyMatrix4(matrix).toArray(points, at);
  return points;
}

/** The corners of a mesh's convex hull as posed, in its own space, for a physics engine. */
export function hull(object: ThreeMesh, limit = 64): Float32Array {
  const [mesh, toObject] = meshOf(object);
  return moved(mesh.hull(limit), toObject);
}

/** The corners of at most `limit` convex hulls that together cover a mesh as posed, in its own space. */
export function colliders(object: ThreeMesh, limit = 16): Float32Array[] {
  const [mesh, toObject] = meshOf(object);
  return mesh.colliders(limit).map((points) => moved(points, toObject));
}

/** `atCut` is where the piece stood in the world when it was made. */
export function bodyOf(piece: ThreeMesh, atCut: Matrix4, push: Vector3, { density, pushSpeed, motion }: ParentBody): PieceBody {
  const [[mesh, toObject], position, rotation, scale] = [meshOf(piece), new Vector3(), new Quaternion(), new Vector3()];
  atCut.decompose(position, rotation, scale);
  const inherited = motion && { center: triple(motion.center), linear: triple(motion.linear), angular: triple(motion.angular) };
  const body = mesh.body({ density, pushSpeed, push: triple(push), ...inherited }, toObject.premultiply(atCut).elements);
  const [toBody, scaling] = [rotation.normalize().invert(), new Matrix4().makeScale(...triple(scale))];
  return {
    mass: body.mass,
    center: new Vector3(...body.center).sub(position).applyQuaternion(toBody),
    moments: new Vector3(...body.moments),
    rotation: new Quaternion(...body.rotation).premultiply(toBody),
    linear: new Vector3(...body.linear),
    angular: new Vector3(...body.angular),
    colliders: (limit = 1) => (limit === 1 ? [hull(piece)] : colliders(piece, limit)).map((points) => moved(points, scaling)),
  };
}
