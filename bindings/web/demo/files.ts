// Reading and writing glTF. Every error that it throws has a message for the user.
import * as THREE from 'three';
import { GLTFExporter, type GLTFExporterPlugin } from 'three/addons/exporters/GLTFExporter.js';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { type GLTF, GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { castingShadows, type Model } from './model.js';

export interface Opened {
  models: Model[];
  /** What it was opened without. */
  warning: string;
}

const GLB_MAGIC = 0x46546c67;

function checkLength(bytes: ArrayBuffer): void {
  const header = new DataView(bytes);
  const isGlb = bytes.byteLength >= 4 && header.getUint32(0, true) === GLB_MAGIC;
  if (bytes.byteLength === 0) throw new Error('it is empty');
  if (isGlb && (bytes.byteLength < 12 || header.getUint32(8, true) > bytes.byteLength)) throw new Error('it is cut short');
}

/** It fetches its decoder only when a mesh needs it. Nothing listens to a preload, so one that fails early is an uncaught error. */
class LazyDracoLoader extends DRACOLoader {
  override preload(): this {
    return this;
  }
}

/** Each file gets new loaders, since one that failed to fetch its decoder never tries again. */
async function parse(bytes: ArrayBuffer): Promise<[GLTF, string]> {
  checkLength(bytes);
  const [missing, decoding] = [new Set<string>(), new THREE.LoadingManager()];
  let [hasBadImage, lacksDecoder] = [false, false];
  // A file's URIs never reach the network.
  const offline = new THREE.LoadingManager().setURLModifier((url) => (/^(blob|data):/.test(url) ? url : (missing.add(url), 'blob:missing')));
  [offline.onError, decoding.onError] = [() => (hasBadImage = true), () => (lacksDecoder = true)];
  const draco = new LazyDracoLoader(decoding);
  try {
    const gltf = await new GLTFLoader(offline).setMeshoptDecoder(MeshoptDecoder).setDRACOLoader(draco).parseAsync(bytes, '');
    return [gltf, missing.size > 0 ? `its texture ${[...missing].join(', ')} is not in the file` : hasBadImage ? 'a texture in it is damaged' : ''];
  } catch (cause) {
    const why = (): string => {
      if (lacksDecoder) return 'the decoder for its meshes could not be fetched, so try again';
      if (missing.size > 0) return `it needs ${[...missing].join(', ')} as well, so save it as one GLB`;
      if (cause instanceof SyntaxError) return 'it is not a glTF file';
      if (/KTX2/.test(String(cause))) return 'its textures are KTX2, which this page cannot show';
      return /Unsupported asset|Legacy/.test(String(cause)) ? 'it is not glTF 2' : 'it is damaged';
    };
    throw new Error(why(), { cause });
  } finally {
    draco.dispose();
  }
}

/** The clips that move an object, with a walk first. */
function clipsOf(object: THREE.Object3D, clips: THREE.AnimationClip[]): THREE.AnimationClip[] {
  const rank = ({ name }: THREE.AnimationClip) => [/(^|[^a-z])walk(ing)?(_a)?$/i, /walk/i, /idle/i, /.*/].findIndex((kind) => kind.test(name));
  const moves = ({ tracks: [track] }: THREE.AnimationClip) => track && THREE.PropertyBinding.findNode(object, THREE.PropertyBinding.parseTrackName(track.name).nodeName);
  return clips.filter(moves).sort((a, b) => rank(a) - rank(b));
}

/** Scaled so that its longest side is `size`, and standing on the table at x. */
function stood(scene: THREE.Object3D, size: number, x: number): THREE.Object3D {
  scene.updateMatrixWorld(true);
  const box = new THREE.Box3().setFromObject(scene, true);
  const scale = size / Math.max(...box.getSize(new THREE.Vector3()));
  if (box.isEmpty() || !Number.isFinite(scale)) throw new Error('it has no triangles');
  const object = new THREE.Group().add(scene);
  object.scale.setScalar(scale);
  object.position.copy(box.getCenter(new THREE.Vector3()).setY(box.min.y).multiplyScalar(-scale)).x += x;
  return object;
}

/** A file is one model, whose caps have its material named "cap". A download of this page is many, as they lay. */
export async function read(name: string, bytes: ArrayBuffer, size: number, x: number): Promise<Opened> {
  const [{ scene, parser, animations }, warning] = await parse(bytes);
  const materials: { name?: string }[] = parser.json.materials ?? [];
  const model = async (object: THREE.Object3D, cap: number): Promise<Model> => {
    const capMaterial = materials[cap] && (await parser.getDependency('material', cap));
    return { object: Object.assign(castingShadows(object), { animations: clipsOf(object, animations) }), options: { capMaterial } };
  };
  if (scene.userData.isTable) {
    return { models: await Promise.all([...scene.children].map((object) => model(object.removeFromParent(), object.userData.capMaterial))), warning };
  }
  const object = Object.assign(stood(scene, size, x), { name });
  return { models: [await model(object, materials.findIndex((material) => material.name === 'cap'))], warning };
}

export async function download(objects: THREE.Object3D[], capOf: (object: THREE.Object3D) => THREE.Material | undefined): Promise<void> {
  const exporter = new GLTFExporter().register((writer): GLTFExporterPlugin => {
    const { json, processMaterialAsync } = writer as unknown as { json: { scenes: object[] }; processMaterialAsync(material: THREE.Material): Promise<number> };
    return {
      async writeNode(object, node) {
        const cap = objects.includes(object) && capOf(object);
        if (cap) node.extras = { capMaterial: await processMaterialAsync.call(writer, cap) };
      },
      afterParse: () => void Object.assign(json.scenes[0], { extras: { isTable: true } }),
    };
  });
  const animations = objects.flatMap((object) => object.animations.slice(0, 1));
  // The objects stay where they are, and are only listed here.
  const bytes = (await exporter.parseAsync(Object.assign(new THREE.Scene(), { children: objects }), { binary: true, animations })) as ArrayBuffer;
  const link = Object.assign(document.createElement('a'), { download: 'pieces.glb', href: URL.createObjectURL(new Blob([bytes])) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
