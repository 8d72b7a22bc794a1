// What a scene's cut of a whole leaves in three.js: loose pieces, and a body that goes on animating.
import { Matrix4, type Mesh as ThreeMesh, type Object3D } from 'three';
import type { NewPiece, Scene, SceneCutOptions } from '../scene.js';
import type { Place } from '../types.js';
import { coreOptions, type SliceOptions } from './options.js';
import { makePiece, type Piece } from './piece.js';
import { deforms } from './pose.js';
import type { Staging } from './subject.js';
import { bodies } from './whole.js';

export type Newcomer = Place & Pick<NewPiece, 'object' | 'joint'>;

export interface Heir {
  piece: Piece;
  staging: Staging;
  isBody: boolean;
}

export function sceneOptions(scene: Scene, id: number, { look }: Staging, options: SliceOptions): SceneCutOptions {
  const mesh = scene.meshOf(id);
  try {
    return { ...coreOptions(options, mesh, look), only: [id], dropsLimbs: !options.bake };
  } finally {
    mesh.dispose();
  }
}

function nameOf({ frame, look, rigging }: Staging, suffix: (bones: Object3D[]) => string | undefined): string {
  return [frame.name || look.meshes[0].name, suffix(rigging?.skeleton?.bones ?? [])].filter(Boolean).join(' ');
}

/** A mesh may hold bones, and clips write its morph weights, so it stays in the tree where nothing draws or picks it. */
function hide(mesh: ThreeMesh): void {
  mesh.layers.disableAll();
  mesh.visible = mesh.children.length > 0;
}

/** Puts a body in the place of its root's meshes, or of its earlier body. */
export function installBody(body: Piece, { frame: root, look, rigging }: Staging): void {
  const earlier = bodies.get(root);
  if (earlier?.parent === root) earlier.removeFromParent().geometry.dispose();
  else look.meshes.forEach(hide);
  bodies.set(root, body);
  // Its bones have a texture on the GPU, which is made again if a later body needs it.
  body.geometry.addEventListener('dispose', () => rigging?.skeleton?.dispose());
  body.matrixAutoUpdate = true;
  new Matrix4().decompose(body.position, body.quaternion, body.scale);
  root.add(body);
  body.updateMatrixWorld(true);
}

/** Makes the mesh for an object that a cut has just added to the scene. */
export function heirOf(scene: Scene, made: Newcomer, parent: Staging, options: SliceOptions): Heir {
  const { transform, isStump } = scene.get(made.object);
  const [isBody, toWorld] = [isStump && Boolean(parent.rigging?.skeleton), new Matrix4().fromArray(transform)];
  let mesh = scene.meshOf(made.object);
  if (options.bake && parent.rigging && deforms(parent.rigging)) {
    const posed = mesh;
    scene.setMesh(made.object, (mesh = posed.baked()));
    posed.dispose();
  }
  const { piece, look } = makePiece(mesh, parent, toWorld, made, !isBody, options);
  piece.name = nameOf(parent, (bones) => (isBody ? 'body' : made.joint === undefined ? undefined : bones[made.joint]?.name));
  // A piece of a piece must not keep all its ancestors alive.
  piece.cut.source = (piece.cut.source as Piece).cut?.source ?? piece.cut.source;
  if (isBody) return { piece, isBody, staging: { ...parent, look } };
  piece.userData = { ...parent.frame.userData, ...piece.userData };
  return { piece, isBody, staging: { look, rigging: undefined, frame: piece, local: piece.matrix.clone().invert().multiply(toWorld) } };
}
