// Which of a geometry's triangles are drawn with which materials.
import type { BufferGeometry } from 'three';

/** Corners of one of several geometries, and the groups' materials that draw them. It becomes one submesh. */
export interface Stretch {
  geometry: number;
  start: number;
  end: number;
  /** Several where groups overlap. */
  materialIndices: number[];
}

export const cornerCount = (geometry: BufferGeometry): number => (geometry.index ?? geometry.attributes.position)?.count ?? 0;

/** The whole triangles, parted wherever a group starts or ends. `drawn` keeps to the draw range. */
export function stretchesOf(geometry: BufferGeometry, place: number, drawn: boolean): Stretch[] {
  const { groups, drawRange } = geometry;
  const [first, last] = drawn ? [drawRange.start, Math.min(drawRange.start + drawRange.count, cornerCount(geometry))] : [0, cornerCount(geometry)];
  const marks = [first, last, ...groups.flatMap((group) => [group.start, group.start + group.count])];
  const ends = [...new Set(marks.map((mark) => Math.floor(Math.max(0, Math.min(Math.max(mark, first), last)) / 3) * 3))].sort((a, b) => a - b);
  return ends.slice(1).map((end, at) => {
    const covering = groups.filter((group) => group.start <= ends[at] && ends[at] < group.start + group.count);
    return { geometry: place, start: ends[at], end, materialIndices: covering.map((group) => group.materialIndex ?? 0) };
  });
}
