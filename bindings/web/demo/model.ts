// What can be put on the table.
import type { ObjectOptions } from 'meshblade/three';
import * as THREE from 'three';

export interface Model {
  /** It plays the first of its `animations`. */
  object: THREE.Object3D;
  options: ObjectOptions;
  /** Moves it about, by the seconds since it was put there. */
  roam?(seconds: number): void;
  /** It starts as this many shards that hold to one another. */
  shards?: number;
}

export function meshesOf(object: THREE.Object3D): THREE.Mesh[] {
  return object.getObjectsByProperty('isMesh', true) as THREE.Mesh[];
}

export function castingShadows<Root extends THREE.Object3D>(object: Root): Root {
  meshesOf(object).forEach((mesh) => Object.assign(mesh, { castShadow: true, receiveShadow: true, frustumCulled: false }));
  return object;
}

/** Frees a model's memory on the GPU and in the wasm. */
export function discard({ object, options }: Model): void {
  const meshes = meshesOf(object);
  meshes.forEach((mesh) => mesh.geometry.dispose());
  for (const material of [...meshes.flatMap((mesh) => mesh.material), options.capMaterial]) {
    Object.values(material ?? {}).forEach((value) => value instanceof THREE.Texture && value.dispose());
    material?.dispose();
  }
}
