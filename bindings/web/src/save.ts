// To bytes and back, in the format that every binding has.
import { lending, made } from './handle.js';
import { Mesh } from './mesh.js';
import { checkNames } from './options.js';
import { Scene } from './scene.js';
import { Structure } from './structure.js';
import { RawSave } from './wasm/raw.js';

export interface Saved {
  meshes: Mesh[];
  scene: Scene | undefined;
  structures: Structure[];
  /** Bytes of your own. */
  extra: Uint8Array;
}

/** What the meshes share is stored once. A restored one is cut to the same bits as its original. */
export function save(things: Partial<Saved>): Uint8Array {
  checkNames(things, ['meshes', 'scene', 'structures', 'extra']);
  return lending(made(() => new RawSave()), (saved) => {
    things.meshes?.forEach((mesh) => saved.add_mesh(mesh.raw));
    things.structures?.forEach((structure) => saved.add_structure(structure.raw));
    if (things.scene) saved.set_scene(things.scene.raw);
    return saved.bytes(things.extra ?? new Uint8Array());
  });
}

/** All that it returns is yours to dispose of. Damaged bytes are an error. */
export function restore(bytes: Uint8Array | ArrayBuffer): Saved {
  const view = bytes instanceof ArrayBuffer ? new Uint8Array(bytes) : bytes;
  if (!(view instanceof Uint8Array)) throw new TypeError('restore takes a Uint8Array or an ArrayBuffer');
  return lending(made(() => RawSave.from_bytes(view)), (saved) => {
    const [meshes, scene] = [saved.take_meshes().map((raw) => new Mesh(raw)), saved.take_scene()];
    const structures = saved.take_structures().map((raw) => new Structure(raw));
    return { meshes, scene: scene && new Scene(undefined, scene), structures, extra: saved.take_extra() };
  });
}
