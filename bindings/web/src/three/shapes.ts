// From shapes in three.js's terms to the package's own.
import { Box3, type BufferGeometry, type Camera, Matrix4, type Mesh as ThreeMesh, type Plane, Quaternion, Vector3, type Vector2Like, type Vector3Like, WebGPUCoordinateSystem } from 'three';
import { PreparedShape, Tool, toRaw } from '../shapes.js';
import type { AnyShape as CoreShape, Pattern, Vec3, View } from '../types.js';
import { boxOf, isKnown } from './bounds.js';
import { JointCache, prepare } from './cache.js';
import { canFollow } from './drawn.js';

/** A straight stroke on the screen, from -1 to 1 as for `Raycaster.setFromCamera`. */
export interface Swipe {
  camera: Camera;
  from: Vector2Like;
  to: Vector2Like;
}

/** A stroke through such points, which cuts just where it passes. `kerf` is its width in the world. */
export interface Path {
  camera: Camera;
  path: Vector2Like[];
  kerf?: number;
}

/** Three or four corners of a flat convex polygon in the world, which severs only what it touches. */
export interface Blade {
  corners: Vector3Like[];
}

/** What a sword sweeps, as its base and tip at each moment. It may bend and twist. */
export interface Swing {
  edges: [Vector3Like, Vector3Like][];
  kerf?: number;
}

/** A solid to carve with. Its outside is the front, so `keep: 'front'` leaves a hole. */
export interface Carving {
  /** A closed mesh carves where it stands, unless one of the other fields places it. */
  tool: Tool | ThreeMesh;
  at?: Vector3Like;
  /** Where its y axis points. */
  along?: Vector3Like;
  matrix?: Matrix4;
}

export type Shape = Plane | Plane[] | Swipe | Path | Blade | Swing | Carving | Pattern<Vector3Like> | { seeds: Vector3Like[] };

export const triple = ({ x, y, z }: Vector3Like): Vec3 => [x, y, z];
export const pair = ({ x, y }: Vector2Like): [number, number] => [x, y];

/** As it is drawn with, which leaves its scale out. */
export function viewOf(camera: Camera): View {
  camera.updateWorldMatrix(true, false);
  const depth = camera.reversedDepth ? 'reversed' : camera.coordinateSystem === WebGPUCoordinateSystem ? 'webgpu' : 'webgl';
  return { view: camera.matrixWorldInverse.elements, projection: camera.projectionMatrix.elements, depth };
}

const tools = new JointCache<{ mesh: Tool; pivot: Vector3 }>();

function toolOf(geometry: BufferGeometry): { mesh: Tool; pivot: Vector3 } {
  return tools.get([geometry], [], () => {
    const prepared = prepare(geometry, true);
    if (prepared instanceof Error) throw prepared;
    return { mesh: Tool.from(prepared.mesh), pivot: prepared.pivot };
  });
}

function carving({ tool, at, along, matrix }: Carving): CoreShape {
  const turn = along ? new Quaternion().setFromUnitVectors(new Vector3(0, 1, 0), new Vector3().copy(along).normalize()) : new Quaternion();
  const given = matrix ?? (at || along ? new Matrix4().makeRotationFromQuaternion(turn).setPosition(...triple(at ?? new Vector3())) : undefined);
  if (tool instanceof Tool) return { tool, matrix: given?.elements };
  if (!tool?.isMesh) throw new TypeError('tool must be a Tool or a Mesh');
  tool.updateWorldMatrix(true, false);
  const { mesh, pivot } = toolOf(tool.geometry);
  return { tool: mesh, matrix: new Matrix4().setPosition(-pivot.x, -pivot.y, -pivot.z).premultiply(given ?? tool.matrixWorld).elements };
}

export function toCore(shape: Shape): Exclude<CoreShape, PreparedShape> {
  if (Array.isArray(shape) || 'normal' in shape) return { planes: [shape].flat().map(({ normal, constant }) => [...triple(normal), -constant]) };
  if ('corners' in shape) return { blade: shape.corners.map(triple) };
  if ('edges' in shape) return { edges: shape.edges.map((edge) => edge.flatMap(triple)), kerf: shape.kerf };
  if ('tool' in shape) return carving(shape) as Exclude<CoreShape, PreparedShape>;
  if ('seeds' in shape) return { seeds: shape.seeds.map(triple) };
  if ('cells' in shape) {
    const { impact, radial, grain } = shape;
    return { ...shape, impact: impact && triple(impact), radial: radial && triple(radial), grain: grain && triple(grain) };
  }
  if (!shape.camera) throw new TypeError('a shape is a Plane, a list of them, { camera, from, to }, { camera, path }, { corners }, { edges }, { tool }, { cells } or { seeds }');
  return { ...viewOf(shape.camera), ...('path' in shape ? { path: shape.path.map(pair), kerf: shape.kerf } : { from: pair(shape.from), to: pair(shape.to) }) };
}

export const prepareShape = (shape: Shape): PreparedShape => new PreparedShape(toRaw(toCore(shape)));

export const cameraOf = (shape: Shape): Camera | undefined => (shape as Swipe).camera;

const [box, corners] = [new Box3(), new Float64Array(6)];

/** False only if the shape cannot cut the mesh. It builds no tree. */
export function mayReach(shape: PreparedShape, mesh: ThreeMesh): boolean {
  if (!canFollow(mesh) || ('morphTexture' in mesh && mesh.morphTexture) || !isKnown(boxOf(mesh, mesh.matrixWorld, box))) return true;
  box.min.toArray(corners);
  box.max.toArray(corners, 3);
  return shape.raw.may_reach(corners);
}
