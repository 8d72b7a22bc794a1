// Which meshes three.js draws, and whether the wasm can follow how it draws them.
import { BufferAttribute, type BufferGeometry, type Layers, type LOD, Mesh as ThreeMesh, type Object3D, SkinnedMesh, Vector3, Vector4 } from 'three';
import { extentOf } from './bounds.js';
import { cornerCount } from './stretches.js';

function isDrawn({ isMesh, geometry, material }: ThreeMesh): boolean {
  // An instanced geometry, such as a fat line's, is only a template that a shader places.
  if (!isMesh || !geometry.attributes.position || cornerCount(geometry) < 3 || 'isInstancedBufferGeometry' in geometry) return false;
  return Array.isArray(material) ? geometry.groups.some((group) => material[group.materialIndex ?? 0]?.visible) : material?.visible;
}

function collect(node: Object3D, meshes: ThreeMesh[]): void {
  if (!node.visible) return;
  if (isDrawn(node as ThreeMesh)) meshes.push(node as ThreeMesh);
  const lod = node as LOD;
  // Every level is visible until the first frame is drawn.
  const otherLevels = lod.isLOD && lod.autoUpdate ? lod.levels.filter((_, at) => at !== lod.getCurrentLevel()) : undefined;
  for (const child of node.children) if (!otherLevels?.some((level) => level.object === child)) collect(child, meshes);
}

/** With their matrices brought up to date. The layers are by default the object's own, or all if no mesh is on those. */
export function drawnMeshes(object: Object3D, layers?: Layers): ThreeMesh[] {
  object.updateWorldMatrix(true, false);
  object.updateMatrixWorld(true);
  const meshes: ThreeMesh[] = [];
  collect(object, meshes);
  const mask = layers?.mask ?? (meshes.some((mesh) => mesh.layers.test(object.layers)) ? object.layers.mask : -1);
  const drawn = meshes.filter((mesh) => mesh.layers.mask & mask);
  const batch = drawn.find((mesh) => 'isBatchedMesh' in mesh);
  if (batch) throw new TypeError(`"${batch.name}" is a BatchedMesh, which cannot be sliced`);
  return drawn;
}

/** Versions of three.js that have this method read every posed attribute through it. */
export type WithReader = ThreeMesh & { getVertexAttribute?<Target>(name: string, at: number, target: Target): Target };

/** False if a subclass moves its vertices, or its skin's weights do not add up to 1. */
export function canFollow(mesh: WithReader): boolean {
  const { isSkinnedMesh } = mesh as SkinnedMesh;
  const stock: WithReader = (isSkinnedMesh ? SkinnedMesh : ThreeMesh).prototype;
  if (mesh.getVertexPosition !== stock.getVertexPosition || mesh.getVertexAttribute !== stock.getVertexAttribute) return false;
  return !isSkinnedMesh || extentOf(mesh.geometry).hasUnitWeights;
}

/** A rigid geometry, with each vertex where three.js has it now. */
export function frozen(mesh: WithReader): BufferGeometry {
  const geometry = mesh.geometry.clone().deleteAttribute('skinIndex').deleteAttribute('skinWeight');
  geometry.morphAttributes = {};
  for (const name of Object.hasOwn(ThreeMesh.prototype, 'getVertexAttribute') ? ['position', 'normal', 'color'] : ['position']) {
    if (!geometry.attributes[name]) continue;
    const { count, itemSize } = geometry.attributes[name];
    const [values, value] = [new Float32Array(count * itemSize), itemSize === 4 ? new Vector4() : new Vector3()];
    for (let at = 0; at < count; at++) {
      (name === 'position' ? mesh.getVertexPosition(at, value as Vector3) : mesh.getVertexAttribute!(name, at, value)).toArray(values, at * itemSize);
    }
    geometry.setAttribute(name, new BufferAttribute(values, itemSize));
  }
  return geometry;
}
