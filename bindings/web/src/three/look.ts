// What pieces are drawn with.
import { type BufferGeometry, type Color, type Material, type Mesh as ThreeMesh, type MeshBasicMaterial, MeshStandardMaterial, Object3D } from 'three';
import type { Naming } from './gather.js';
import type { Stretch } from './stretches.js';

/** All that a piece takes from three.js, and not from the wasm. */
export interface Look {
  /** The meshes that the stretches name, and the colour of each that is an instance. */
  meshes: ThreeMesh[];
  tints: (Color | undefined)[];
  stretches: Stretch[];
  naming: Naming;
  capMaterial: Material | undefined;
  /** For the submeshes after the cap's. */
  insides: Material[];
}

/** The inside of what is drawn with a material: by the name of that or of its mesh, or from a function. */
export type Insides = Record<string, Material> | ((material: Material, mesh: ThreeMesh) => Material | undefined);

let plainCap: Material | undefined;
const tinted = new WeakMap<Material, Map<string, Material>>();

/** Pieces of one colour share one copy. */
function withTint(material: Material, tint: Color | undefined): Material {
  if (!tint || !('color' in material)) return material;
  const [copies, key] = [tinted.get(material) ?? new Map<string, Material>(), tint.toArray().join()];
  if (!copies.has(key)) {
    const { onBeforeCompile, customProgramCacheKey } = material;
    const copy = Object.assign(material.clone() as MeshBasicMaterial, { onBeforeCompile, customProgramCacheKey });
    copy.color.multiply(tint);
    tinted.set(material, copies.set(key, copy));
  }
  return copies.get(key)!;
}

/** For each submesh, the materials that it is drawn with: none, one, or more where groups overlap. */
export function coatsOf({ meshes, stretches, tints }: Look): Material[][] {
  return stretches.map(({ geometry, materialIndices }) => {
    const { material } = meshes[geometry];
    const coats = Array.isArray(material) ? materialIndices.map((at) => material[at]).filter(Boolean) : [material];
    return coats.map((coat) => withTint(coat, tints[geometry]));
  });
}

/** Each submesh that has an inside, with that. */
export function insidesOf(look: Look, insides: Insides): [submesh: number, inside: Material][] {
  const named = (name: string) => (Object.hasOwn(insides, name) ? (insides as Record<string, Material>)[name] : undefined);
  const find = typeof insides === 'function' ? insides : (material: Material, mesh: ThreeMesh) => named(material.name) ?? named(mesh.name);
  return coatsOf(look).flatMap(([material], submesh) => {
    const inside = material && find(material, look.meshes[look.stretches[submesh].geometry]);
    return inside ? [[submesh, inside] as [number, Material]] : [];
  });
}

/** The list of a piece's materials, and the places in it that each submesh has. Further coats come before the cap. */
export function materialsOf(look: Look, submeshCount: number, capSubmesh: number, capMaterial?: Material): [Material[], number[][]] {
  plainCap ??= new MeshStandardMaterial({ name: 'cap', color: 0xed8959, roughness: 0.8 });
  const coats = coatsOf(look);
  if (Math.max(submeshCount, coats.length) > capSubmesh || look.insides.length > 0) {
    coats[capSubmesh] = [capMaterial ?? coats[capSubmesh]?.[0] ?? look.capMaterial ?? plainCap];
    coats.push(...look.insides.map((inside) => [inside]));
  }
  const materials = coats.slice(0, capSubmesh).map(([first]) => first ?? plainCap);
  const placeOf = (material: Material) => materials.push(material) - 1;
  return [materials, coats.map((coat, submesh) => coat.map((material, at) => (at === 0 && submesh < capSubmesh ? submesh : placeOf(material))))];
}

/** Submeshes in a row that have one material get one group, whose material has the first one's number. */
export function addGroups(geometry: BufferGeometry, triangleCounts: Uint32Array, materials: Material[], places: number[][]): void {
  let start = 0;
  triangleCounts.forEach((triangles, submesh) => {
    for (const place of triangles > 0 ? (places[submesh] ?? []) : []) {
      const last = geometry.groups.at(-1);
      if (last && last.start + last.count === start && materials[last.materialIndex!] === materials[place]) last.count += 3 * triangles;
      else geometry.addGroup(start, 3 * triangles, place);
    }
    start += 3 * triangles;
  });
}

const HOOKS = ['onBeforeRender', 'onAfterRender', 'onBeforeShadow', 'onAfterShadow'] as const;

/** Gives a piece the state of the meshes that it comes from. */
export function dress(piece: ThreeMesh, { meshes }: Look): void {
  const { name, castShadow, receiveShadow, renderOrder, frustumCulled, userData, layers } = meshes[0];
  Object.assign(piece, { name, castShadow, receiveShadow, renderOrder, frustumCulled, userData: { ...userData } });
  piece.layers.mask = layers.mask;
  for (const mesh of meshes) {
    piece.customDepthMaterial ??= mesh.customDepthMaterial;
    piece.customDistanceMaterial ??= mesh.customDistanceMaterial;
    for (const hook of HOOKS) {
      if (mesh[hook] === Object3D.prototype[hook] || Object.hasOwn(piece, hook)) continue;
      // A subclass's method needs the fields of its own object.
      Object.assign(piece, { [hook]: Object.hasOwn(mesh, hook) ? mesh[hook] : (mesh[hook] as () => void).bind(mesh) });
    }
  }
}
