// Reading and writing glTF.
import * as THREE from 'three';
import { GLTFExporter } from 'three/addons/exporters/GLTFExporter.js';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { meshesOf } from './table.js';

export interface Model {
  name: string;
  object: THREE.Object3D;
  /** The file's material named "cap". */
  cap: THREE.Material | undefined;
}

// A file's URIs never reach the network.
const offline = new THREE.LoadingManager().setURLModifier((url) => (/^(blob|data):/.test(url) ? url : 'data:,'));
const loader = new GLTFLoader(offline).setMeshoptDecoder(MeshoptDecoder).setDRACOLoader(new DRACOLoader());

/** Scaled so that its longest side is `size`, and standing on the table at x. */
export async function read(name: string, bytes: ArrayBuffer, size: number, x: number): Promise<Model> {
  const { scene, parser } = await loader.parseAsync(bytes, '');
  const capAt = (parser.json.materials ?? []).findIndex((material: { name?: string }) => material.name === 'cap');
  scene.updateMatrixWorld(true);
  const box = new THREE.Box3().setFromObject(scene, true);
  const scale = size / Math.max(...box.getSize(new THREE.Vector3()));
  if (box.isEmpty() || !Number.isFinite(scale)) throw new Error('it has no triangles');
  const object = new THREE.Group().add(scene);
  object.scale.setScalar(scale);
  object.position.copy(box.getCenter(new THREE.Vector3()).setY(box.min.y).multiplyScalar(-scale)).x += x;
  meshesOf(object).forEach((mesh) => Object.assign(mesh, { castShadow: true, receiveShadow: true, frustumCulled: false }));
  return { name, object, cap: capAt < 0 ? undefined : await parser.getDependency('material', capAt) };
}

export async function download(object: THREE.Object3D): Promise<void> {
  const bytes = (await new GLTFExporter().parseAsync(object, { binary: true })) as ArrayBuffer;
  const link = Object.assign(document.createElement('a'), { download: 'pieces.glb', href: URL.createObjectURL(new Blob([bytes])) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
