// From geometries to one mesh.
import type { BufferGeometry } from 'three';
import { Mesh } from '../mesh.js';
import { completed, type Flat, flatten, type IntegerKind, isComplete, isCustom, morphCount, morphKey, type Values } from './channels.js';
import type { Stretch } from './stretches.js';

/** What a piece's arrays do not say of its geometry. All parts of a model share one. */
export interface Naming {
  /** For each custom channel. Those that have a `morphKey` change colours. */
  custom: { name: string; integers?: IntegerKind }[];
  /** Of each morph target. */
  morphs: string[];
  /** For a piece that was made rigid, the weights that its morph targets then had. */
  frozenWeights?: number[];
}

export const UVS = ['uv', 'uv1', 'uv2', 'uv3'];

/** One channel of the geometries, one after another. Vertices that lack it get zeros, or white. */
function joined(flats: Flat[], name: string): Values | undefined {
  const parts = flats.map((flat) => flat.channels.get(name));
  if (flats.length === 1 || !parts.some(Boolean)) return parts[0];
  const width = Math.max(...parts.map((part) => part?.width ?? 0));
  const values = new Float32Array(width * flats.reduce((sum, flat) => sum + flat.vertexCount, 0)).fill(Number(name === 'color'));
  let first = 0;
  parts.forEach((part, at) => {
    if (part?.width === width) values.set(part.values, first);
    else part?.values.forEach((value, k) => (values[first + Math.floor(k / part.width) * width + (k % part.width)] = value));
    first += width * flats[at].vertexCount;
  });
  return { ...parts.find(Boolean), width, values };
}

function joinedIndices(flats: Flat[]): Uint32Array {
  if (flats.length === 1) return flats[0].indices;
  const indices = new Uint32Array(flats.reduce((sum, flat) => sum + flat.indices.length, 0));
  let [filled, firstVertex] = [0, 0];
  for (const flat of flats) {
    for (const vertex of flat.indices) indices[filled++] = firstVertex + vertex;
    firstVertex += flat.vertexCount;
  }
  return indices;
}

/** Each channel is at its name's place in the naming, which gains those that are new. */
function customChannels(flats: Flat[], naming: Naming, morphKeys: string[]): Values[] {
  const custom: Values[] = [];
  for (const name of new Set(flats.flatMap((flat) => [...flat.channels.keys()]))) {
    if (!isCustom(name) || morphKeys.includes(name)) continue;
    const [channel, known] = [joined(flats, name)!, naming.custom.findIndex((entry) => entry.name === name)];
    custom[known >= 0 ? known : naming.custom.push({ name, integers: channel.integers }) - 1] = channel;
  }
  return custom;
}

export interface Gathering {
  /** It gains the geometries' custom channels and morph targets. */
  naming: Naming;
  /** Otherwise the mesh may be fit only for picks, which is quicker. */
  isForCuts: boolean;
  needsTangents?: boolean;
}

/** The mesh has a submesh for each stretch. Also says whether it can be cut. */
export function gather(geometries: BufferGeometry[], stretches: Stretch[], gathering: Gathering): { mesh: Mesh; isForCuts: boolean } {
  const { naming, needsTangents = geometries.some((geometry) => geometry.attributes.tangent) } = gathering;
  const firstMorph = naming.morphs.length;
  let flats = geometries.map((geometry, at) => flatten(geometry, stretches.filter((stretch) => stretch.geometry === at), firstMorph));
  const isForCuts = gathering.isForCuts || flats.every(isComplete);
  if (isForCuts) flats = flats.map((flat) => completed(flat, needsTangents));

  const targets = Array.from({ length: Math.max(...geometries.map(morphCount)) }, (_, target) => target);
  naming.morphs.push(...targets.map((target) => Object.values(geometries[0].morphAttributes)[0]?.[target]?.name ?? ''));
  const [positionKeys, normalKeys] = ['position', 'normal'].map((name) => targets.map((target) => morphKey(name, firstMorph + target)));
  const values = (name: string) => joined(flats, name)?.values;
  const arrays = {
    indices: joinedIndices(flats),
    submeshes: stretches.map(({ start, end }) => (end - start) / 3),
    positions: values('position')!,
    normals: values('normal'),
    tangents: values('tangent'),
    uvs: UVS.map(values),
    colors: joined(flats, 'color'),
    custom: customChannels(flats, naming, [...positionKeys, ...normalKeys]),
    joints: joined(flats, 'skinIndex'),
    weights: joined(flats, 'skinWeight'),
    morphPositions: positionKeys.map(values) as Float32Array[],
    morphNormals: normalKeys.map(values) as Float32Array[],
  };
  return { mesh: Mesh.from(arrays, { mendSeams: true }), isForCuts };
}
