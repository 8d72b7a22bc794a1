import { type BufferGeometry, type Camera, type Material, Matrix4, Mesh as ThreeMesh, MeshStandardMaterial, type Object3D, type Plane, SkinnedMesh, Vector3, type Vector2Like, type Vector3Like, WebGPUCoordinateSystem } from 'three';
import type { Mesh, Piece as CorePiece } from '../mesh.js';
import { heap } from '../runtime.js';
import type { CutOptions, Mass, Shape, Side } from '../types.js';
import { posedCopy, type Prepared, remember } from './cache.js';
import { toGeometry } from './geometry.js';
import { materialsOf, prepareSolid, type Solid, solidsOf } from './solids.js';

/** A stroke on the screen, from -1 to 1 as for `Raycaster.setFromCamera`. */
export interface Swipe {
  camera: Camera;
  from: Vector2Like;
  to: Vector2Like;
}

/** Three or four corners of a flat convex polygon in the world, which severs only what it touches. */
export interface Blade {
  corners: Vector3Like[];
}

export interface SliceOptions extends CutOptions {
  /** By default, the one that the object's cut faces have, or else a plain, warm one. */
  capMaterial?: Material;
  /** Makes the pieces of a skinned or morphed mesh rigid. Otherwise they go on animating. */
  bake?: boolean;
}

/** It has a group and a material for each submesh, with the cap's last. A rigid one's origin is its centre of mass. */
export type Piece = ThreeMesh<BufferGeometry, Material[]> & {
  cut: {
    /** The mesh that it comes from; the first, if several were cut as one. */
    source: ThreeMesh;
    /** In the world. */
    mass: Mass;
    /** The unit direction away from the cut. Zero for a part of the object that the shape missed. */
    push: Vector3;
    sides: Side[];
    isClosed: boolean;
  };
};

let plainCap: Material | undefined;

function toShape(shape: Plane | Plane[] | Swipe | Blade): Shape {
  if (Array.isArray(shape) || 'normal' in shape) return { planes: [shape].flat().map(({ normal, constant }) => [normal.x, normal.y, normal.z, -constant]) };
  if ('corners' in shape) return { blade: shape.corners.map(({ x, y, z }) => [x, y, z]) };
  if (!shape.camera) throw new TypeError('a shape is a Plane, a list of them, { camera, from, to } or { corners }');
  const { camera, from, to } = shape;
  camera.updateWorldMatrix(true, false);
  const depth = camera.reversedDepth ? 'reversed' : camera.coordinateSystem === WebGPUCoordinateSystem ? 'webgpu' : 'webgl';
  return { from: [from.x, from.y], to: [to.x, to.y], view: camera.matrixWorld.clone().invert().elements, projection: camera.projectionMatrix.elements, depth };
}

/** One solid, with what its pieces need. */
interface Work {
  solid: Solid;
  prepared: Prepared;
  posed: Mesh;
  /** From the wasm mesh's space to the world. */
  matrix: Matrix4;
  /** For a solid that the shape missed, the solid itself, if it is kept. */
  pieces: CorePiece[];
}

/** A position, a rotation and a scale cannot hold shear, so a rigid piece takes that into its vertices. */
function place(piece: ThreeMesh, matrix: Matrix4, isAnimated: boolean): void {
  matrix.decompose(piece.position, piece.quaternion, piece.scale);
  piece.quaternion.normalize();
  piece.updateMatrix();
  const shear = piece.matrix.clone().invert().multiply(matrix).setPosition(0, 0, 0);
  if (shear.elements.every((element, at) => Math.abs(element - Number(at % 5 === 0)) < 1e-5)) return;
  if (isAnimated) Object.assign(piece, { matrixAutoUpdate: false, matrixWorldNeedsUpdate: true }).matrix.copy(matrix);
  else piece.geometry.applyMatrix4(shear);
}

function makePiece({ solid, prepared, matrix, posed }: Work, part: CorePiece, options: SliceOptions): Piece {
  const source = solid.meshes[0] as SkinnedMesh;
  const isAnimated = !options.bake && Boolean(source.skeleton || source.morphTargetInfluences);
  const mesh = options.bake ? part.mesh.baked() : part.mesh.clone();
  const mass = mesh.mass(matrix.elements);
  const pivot = isAnimated ? prepared.pivot : new Vector3(...mass.center).applyMatrix4(matrix.clone().invert());
  const [arrays, materials] = [mesh.toArrays(pivot.toArray()), materialsOf(solid, prepared)];
  // A piece that has a cap's submesh already gets no other.
  const cap = arrays.submeshes.length > materials.length || (posed.timesCut > 0 && options.cap !== false) ? arrays.submeshes.length - 1 : -1;
  plainCap ??= new MeshStandardMaterial({ name: 'cap', color: 0xed8959, roughness: 0.8 });
  if (cap >= 0) materials[cap] = options.capMaterial ?? materials[cap] ?? prepared.capMaterial ?? plainCap;
  const geometry = toGeometry(arrays, prepared.naming, materials);
  const stretches = Array.from(arrays.submeshes, (_, at) => ({ geometry: 0, start: 0, end: 0, materialIndex: materials[at] && at }));
  remember(geometry, { mesh, naming: prepared.naming, stretches, pivot, isExport: true, capMaterial: options.capMaterial ?? prepared.capMaterial });

  const piece = new (isAnimated && source.skeleton ? SkinnedMesh : ThreeMesh)(geometry, materials.map((material) => material ?? plainCap!));
  place(piece, matrix.clone().multiply(new Matrix4().setPosition(pivot)), isAnimated);
  const { name, castShadow, receiveShadow, renderOrder, frustumCulled } = source;
  Object.assign(piece, { name, castShadow, receiveShadow, renderOrder, frustumCulled, userData: { ...source.userData } });
  piece.layers.mask = source.layers.mask;
  if (isAnimated && source.morphTargetInfluences) Object.assign(piece, { morphTargetInfluences: source.morphTargetInfluences, morphTargetDictionary: source.morphTargetDictionary });
  if (piece instanceof SkinnedMesh) Object.assign(piece, { bindMode: source.bindMode }).bind(source.skeleton, source.bindMatrix);
  piece.updateMatrixWorld();
  const cut = { source, mass, push: new Vector3(...part.push), sides: part.sides, isClosed: mesh.isClosed };
  return Object.assign(piece as ThreeMesh<BufferGeometry, Material[]>, { cut });
}

/**
 * Cuts an object and all the visible meshes below it with a shape in the world, and changes nothing in the scene.
 * Returns meshes, placed in the world, that take its place: none for a miss. `geometry.dispose()` frees their memory.
 */
export function slice(object: Object3D, shape: Plane | Plane[] | Swipe | Blade, options: SliceOptions = {}): Piece[] {
  heap();
  if (!object?.isObject3D) throw new TypeError('slice takes one Object3D; for several, pass their parent');
  const [tool, all] = [toShape(shape), [] as Work[]];
  let isCut = false;
  try {
    for (const solid of solidsOf(object)) {
      const prepared = prepareSolid(solid);
      if (!prepared) continue;
      const work: Work = { solid, prepared, posed: prepared.mesh, matrix: new Matrix4().setPosition(prepared.pivot.clone().negate()).premultiply(solid.matrix), pieces: [] };
      all.push(work);
      work.posed = posedCopy(solid.meshes[0], prepared.mesh);
      const { pieces, keptWhole } = work.posed.cut(tool, options, work.matrix.elements);
      work.pieces = keptWhole ? [{ mesh: work.posed, push: [0, 0, 0], sides: keptWhole }] : pieces;
      isCut ||= pieces.length > 0;
    }
    return isCut ? all.flatMap((work) => work.pieces.map((piece) => makePiece(work, piece, options))) : [];
  } finally {
    for (const work of all) [work.prepared.mesh, work.posed, ...work.pieces.map((piece) => piece.mesh)].forEach((mesh) => mesh.dispose());
  }
}
