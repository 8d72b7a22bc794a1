// The case of portable-tools.txt, for Node and for browsers.
import { buildModel, Mesh, restore, save, Scene, Tool } from 'meshblade';

const rows = (values, width) => Array.from({ length: values.length / width }, (_, at) => values.slice(at * width, (at + 1) * width));

/** From the text of portable.txt and then that file: the hash that the package gives, and the one that Rust gives. */
export function toolsHashes(text) {
  const given = Object.fromEntries(text.split('\n').map((line) => line.split(' ')).map(([name, ...numbers]) => [name, numbers.map(Number)]));
  let hash = 2166136261;
  const add = (values) => new Uint32Array(values.buffer).forEach((word) => (hash = Math.imul(hash ^ word, 16777619) >>> 0));
  const knot = Mesh.from({ positions: given.positions, indices: given.indices, uvs: [given.uvs] });
  let { mesh } = buildModel({ parts: [{ mesh: knot }, { mesh: knot, matrix: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, ...given.shift, 1] }] });
  for (const shape of [{ tool: Tool.ball(given.ball[0]), at: given.ball.slice(1) }, { edges: rows(given.stroke, 6) }, { cells: given.cells[0], seed: given.cells[1] }]) {
    const { pieces, bonds } = mesh.cut(shape, { capUv: 1 });
    for (const { positions, indices } of pieces.map((piece) => piece.mesh.toArrays())) [positions, indices].forEach(add);
    add(Float32Array.from(bonds, (bond) => bond.area));
    [mesh] = restore(save({ meshes: [pieces[0].mesh] })).meshes;
  }
  mesh.colliders(given.colliders[0]).forEach(add);
  const scene = new Scene();
  scene.insert(mesh);
  add(Float32Array.from(rows(given.points, 3), (point) => scene.search().signedDistance(point)));
  return [hash, given.hash[0]];
}
