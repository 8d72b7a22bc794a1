// From a wasm mesh to a mesh of three.js.
import { Box3, type BufferGeometry, type Material, Matrix4, Mesh as ThreeMesh, SkinnedMesh, Sphere, Vector3 } from 'three';
import type { Mesh } from '../mesh.js';
import type { Mass, Place, Side } from '../types.js';
import { boxOf } from './bounds.js';
import { remember } from './cache.js';
import { toGeometry } from './geometry.js';
import { addGroups, dress, type Look, materialsOf } from './look.js';
import { bodyOf, type ParentBody, type PieceBody } from './physics.js';
import { deforms, type Rigging } from './pose.js';
import type { Staging } from './subject.js';

/** What a piece knows of the cut that made it. */
export interface Origin {
  /** The mesh that it comes from; the first, if several were cut as one. */
  source: ThreeMesh;
  /** In the world, at density 1. */
  mass: Mass;
  /** The unit direction away from the cut. Zero for a part of the object that the shape missed. */
  push: Vector3;
  sides: Side[];
  isClosed: boolean;
  /** For a shard, the place of its seed. */
  cell?: number;
  /** What a physics engine needs. */
  readonly body: PieceBody;
}

/** It works the body out when that is first asked for. */
class LazyOrigin implements Origin {
  source: ThreeMesh;
  mass: Mass;
  push: Vector3;
  sides: Side[];
  isClosed: boolean;
  declare cell?: number;
  #body: PieceBody | (() => PieceBody);

  constructor(source: ThreeMesh, mass: Mass, place: Place, isClosed: boolean, body: () => PieceBody) {
    [this.source, this.mass, this.push, this.sides, this.isClosed] = [source, mass, new Vector3(...place.push), place.sides, isClosed];
    if (place.cell !== undefined) this.cell = place.cell;
    this.#body = body;
  }

  get body(): PieceBody {
    return (this.#body = typeof this.#body === 'function' ? this.#body() : this.#body);
  }
}

/** It has a group and a material for each submesh, with the cap's last. A rigid one's origin is its centre of mass. */
export type Piece = ThreeMesh<BufferGeometry, Material[]> & { cut: Origin };

export interface PieceOptions extends ParentBody {
  /** By default, the one that the object's cut faces have; or else a plain, warm one, or in a whole their own. */
  capMaterial?: Material;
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

/** A mesh that deforms as the rigging's does. three.js culls by a sphere that it finds once, so this one follows the bones. */
export function riggedMesh<Paint extends Material | Material[]>(geometry: BufferGeometry, material: Paint, rigging: Rigging | undefined): ThreeMesh<BufferGeometry, Paint> {
  const { skeleton, bindMode, bindMatrix, morphTargetInfluences, morphTargetDictionary } = rigging ?? {};
  const mesh = new (skeleton ? SkinnedMesh : ThreeMesh)(geometry, material);
  if (morphTargetInfluences) Object.assign(mesh, { morphTargetInfluences, morphTargetDictionary });
  if (!skeleton) return mesh;
  Object.assign(mesh as SkinnedMesh<BufferGeometry, Paint>, { bindMode }).bind(skeleton, bindMatrix);
  const [box, sphere, ownSpace] = [new Box3(), new Sphere(), new Matrix4()];
  const get = () => boxOf(mesh, ownSpace, box).getBoundingSphere(sphere);
  return Object.defineProperty(mesh, 'boundingSphere', { get, set: () => undefined });
}

/** A piece, and the look that its own pieces get. */
export interface Made {
  piece: Piece;
  look: Look;
}

/**
 * It takes the mesh over, which `matrix` places in the world. One that is not `isRigid` deforms as its parent does.
 */
export function makePiece(mesh: Mesh, parent: Staging, matrix: Matrix4, where: Place, isRigid: boolean, options: PieceOptions): Made {
  const { look, rigging } = parent;
  const isAnimated = !isRigid && rigging !== undefined && deforms(rigging);
  const mass = mesh.mass(matrix.elements);
  const pivot = isAnimated ? new Vector3() : new Vector3(...mass.center).applyMatrix4(matrix.clone().invert());
  const weights = isAnimated ? undefined : rigging?.morphTargetInfluences;
  const [arrays, naming] = [mesh.toArrays(pivot.toArray()), weights ? { ...look.naming, frozenWeights: [...weights] } : look.naming];

  const [geometry, [materials, places]] = [toGeometry(arrays, naming), materialsOf(look, arrays.submeshes.length, mesh.capSubmesh, options.capMaterial)];
  addGroups(geometry, arrays.submeshes, materials, places);
  const stretches = places.map((materialIndices) => ({ geometry: 0, start: 0, end: 0, materialIndices }));
  const capMaterial = options.capMaterial ?? look.capMaterial;
  remember(geometry, { mesh, naming, stretches, pivot, isExport: true, isForCuts: true, capMaterial });

  const piece = riggedMesh(geometry, materials, isAnimated ? rigging : undefined) as Piece;
  place(piece, matrix.clone().multiply(new Matrix4().setPosition(pivot)), isAnimated);
  dress(piece, look);
  piece.updateMatrixWorld();
  const [atCut, { density, pushSpeed, motion }] = [piece.matrix.clone(), options];
  piece.cut = new LazyOrigin(look.meshes[0], mass, where, mesh.isClosed, () => bodyOf(piece, atCut, piece.cut.push, { density, pushSpeed, motion }));
  return { piece, look: { meshes: [piece], tints: [], stretches, naming, capMaterial, insides: [] } };
}
