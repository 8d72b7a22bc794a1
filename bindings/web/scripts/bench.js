// Rays beside three-mesh-bvh, and cuts beside three-pinata. Both sides get the same inputs in the same rounds, by
// processor time, and a wrong answer throws. `node scripts/bench.js cuts` runs one group.
import assert from 'node:assert/strict';
import { DestructibleMesh } from '@dgreenheck/three-pinata';
import * as THREE from 'three';
import { acceleratedRaycast, CENTER, MeshBVH, SAH } from 'three-mesh-bvh';
import { init, raycast, slice } from 'meshblade/three';

const [WARM_UP_ROUNDS, ROUNDS, RAYS] = [2, 5, 20_000];
const KNOTS = [
  { label: '1k', around: 10, along: 50, perRound: 30 },
  { label: '10k', around: 25, along: 200, perRound: 6 },
  { label: '100k', around: 80, along: 625, perRound: 2 },
];
const material = new THREE.MeshBasicMaterial();

let seed = 1;
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647 - 0.5;
const somewhere = (reach) => new THREE.Vector3(random(), random(), random()).multiplyScalar(reach);
const several = (count, make) => Array.from({ length: count }, make);
const sorted = (values) => [...values].sort((a, b) => a - b);
const median = (values) => sorted(values)[values.length >> 1];

/** Microseconds of processor time, with the garbage collector's threads, and the result. */
function timed(work) {
  const start = process.cpuUsage();
  const result = work();
  const { user, system } = process.cpuUsage(start);
  return [user + system, result];
}

/** Each round makes new inputs. A contender takes them, checks its answers, and returns the time for one. */
function race(name, makeInputs, ours, theirs) {
  const rounds = several(WARM_UP_ROUNDS + ROUNDS, makeInputs)
    .map((inputs) => ({ ours: ours(inputs), theirs: theirs(inputs) }))
    .slice(WARM_UP_ROUNDS);
  const [ourTime, theirTime] = ['ours', 'theirs'].map((side) => median(rounds.map((round) => round[side])).toFixed(2));
  const ratios = sorted(rounds.map((round) => round.theirs / round.ours));
  const [low, middle, high] = [ratios[0], median(ratios), ratios.at(-1)].map((ratio) => ratio.toFixed(2));
  console.log(`${name.padEnd(22)} ${`${ourTime} µs beside ${theirTime}`.padEnd(34)} ${middle}× (${low}–${high})`);
}

/** A geometry that no library has seen. It has an index of its own, since three-mesh-bvh reorders that. */
function unseen({ attributes, index }) {
  const geometry = new THREE.BufferGeometry().setIndex(new THREE.BufferAttribute(index.array.slice(), 1));
  for (const [name, { array, itemSize }] of Object.entries(attributes)) geometry.setAttribute(name, new THREE.BufferAttribute(array, itemSize));
  return geometry;
}

const ourMesh = (geometry) => Object.assign(new THREE.Mesh(geometry, material), { raycast });

function theirMesh(geometry, strategy) {
  geometry.boundsTree = new MeshBVH(geometry, { strategy });
  return Object.assign(new THREE.Mesh(geometry, material), { raycast: acceleratedRaycast });
}

function randomRay() {
  const origin = somewhere(1).setLength(6);
  return new THREE.Ray(origin, somewhere(3).sub(origin).normalize());
}

/** three-mesh-bvh reorders triangles, so they are compared by their corners. */
const isSameHit = (a, b) => ['a', 'b', 'c'].every((corner) => a.face[corner] === b.face[corner]) && Math.abs(a.distance - b.distance) < 1e-4;

function measureRays(knot, { label, perRound }) {
  const meshes = [ourMesh(unseen(knot)), theirMesh(unseen(knot), SAH)];
  for (const firstHitOnly of [true, false]) {
    const raycaster = Object.assign(new THREE.Raycaster(), { firstHitOnly });
    const cast = (mesh, ray) => Object.assign(raycaster, { ray }).intersectObject(mesh, false);
    const differs = (ray) => {
      const [ours, theirs] = meshes.map((mesh) => cast(mesh, ray));
      return ours.length !== theirs.length || ours.some((hit, at) => !isSameHit(hit, theirs[at]));
    };
    // A ray through an edge may give either neighbour, or both.
    assert.ok(several(RAYS, randomRay).filter(differs).length < 5, 'the hits differ');
    const casting = (mesh) => (rays) => timed(() => rays.forEach((ray) => cast(mesh, ray)))[0] / rays.length;
    race(`${firstHitOnly ? 'nearest hit' : 'all hits'}, ${label}`, () => several(RAYS, randomRay), ...meshes.map(casting));
  }

  // With the tree built on the clock, for which three-mesh-bvh has a quicker way.
  const raycaster = Object.assign(new THREE.Raycaster(), { firstHitOnly: true });
  const castingFirst = (makeMesh) => (rays) => {
    const geometries = rays.map(() => unseen(knot));
    const [time] = timed(() => rays.forEach((ray, at) => Object.assign(raycaster, { ray }).intersectObject(makeMesh(geometries[at]), false)));
    geometries.forEach((geometry) => geometry.dispose());
    return time / rays.length;
  };
  race(`first ray, ${label}`, () => several(perRound, randomRay), castingFirst(ourMesh), castingFirst((geometry) => theirMesh(geometry, CENTER)));
}

/** Visits each triangle of a mesh, in the world. */
function forEachTriangle(mesh, visit) {
  const [{ index, attributes }, corners] = [mesh.geometry, several(3, () => new THREE.Vector3())];
  mesh.updateMatrixWorld();
  for (let first = 0; first < (index ?? attributes.position).count; first += 3) {
    corners.forEach((corner, k) => corner.fromBufferAttribute(attributes.position, index ? index.getX(first + k) : first + k).applyMatrix4(mesh.matrixWorld));
    visit(corners);
  }
}

/** The volume about a point that is off every plane, so that a missing cap changes it, and the range of heights. */
function measurePiece(mesh, plane) {
  const apex = plane.coplanarPoint(new THREE.Vector3()).add(plane.normal);
  const piece = { volume: 0, low: Infinity, high: -Infinity };
  forEachTriangle(mesh, ([a, b, c]) => {
    const height = plane.distanceToPoint(a);
    [piece.low, piece.high] = [Math.min(piece.low, height), Math.max(piece.high, height)];
    piece.volume += a.sub(apex).dot(b.sub(apex).cross(c.sub(apex))) / 6;
  });
  return piece;
}

/** Each piece is on one side, each side has its caps, and nothing is lost. */
function checkPieces(who, meshes, plane, expected) {
  const pieces = meshes.map((mesh) => measurePiece(mesh, plane));
  assert.ok(pieces.length >= 2 && pieces.every(({ low, high }) => low > -1e-4 || high < 1e-4), `${who} left a piece across the plane`);
  const inFront = pieces.filter(({ high }) => high >= 1e-4).reduce((sum, { volume }) => sum + volume, 0);
  const behind = pieces.filter(({ high }) => high < 1e-4).reduce((sum, { volume }) => sum + volume, 0);
  [inFront, behind].forEach((volume, side) => {
    assert.ok(Math.abs(volume - expected[side]) < 1e-3 * (expected[0] + expected[1]), `${who} gave a side the volume ${volume}, and not ${expected[side]}`);
  });
}

/** The volumes in front of a plane and behind it. Each triangle is clipped alone, with cones from a point of the plane. */
function expectedVolumes(mesh, plane) {
  const [apex, volumes] = [plane.coplanarPoint(new THREE.Vector3()), [0, 0]];
  const tipShare = (tip, a, b) => (tip / (tip - a)) * (tip / (tip - b));
  forEachTriangle(mesh, (corners) => {
    const [low, middle, high] = sorted(corners.map((corner) => plane.distanceToPoint(corner)));
    const share = high <= 0 ? 0 : low >= 0 ? 1 : middle <= 0 ? tipShare(high, middle, low) : 1 - tipShare(low, middle, high);
    const [a, b, c] = corners.map((corner) => corner.sub(apex));
    const volume = a.dot(b.cross(c)) / 6;
    volumes[0] += share * volume;
    volumes[1] += (1 - share) * volume;
  });
  return volumes;
}

/** Both find islands, and both give three.js meshes with normals and UVs. */
const CUTTERS = [
  {
    name: 'meshblade',
    load: (geometry) => new THREE.Mesh(geometry, material),
    cut: (mesh, { plane }) => slice(mesh, plane, { islands: true }),
  },
  {
    name: 'three-pinata',
    load: (geometry) => new DestructibleMesh(geometry, material, material),
    cut: (mesh, { plane, point }) => mesh.slice(plane.normal, point),
  },
];

function measureCuts(knot, { label, perRound }) {
  const randomCut = () => {
    const point = somewhere(0.6);
    const plane = new THREE.Plane().setFromNormalAndCoplanarPoint(somewhere(1).normalize(), point);
    return { plane, point, volumes: expectedVolumes(new THREE.Mesh(knot), plane) };
  };
  for (const isFirst of [true, false]) {
    const cutting = ({ name, load, cut }) => {
      const prepared = load(unseen(knot));
      const timeOne = (input) => {
        const geometry = isFirst ? unseen(knot) : undefined;
        const [time, pieces] = timed(() => cut(geometry ? load(geometry) : prepared, input));
        checkPieces(name, pieces, input.plane, input.volumes);
        [geometry, ...pieces.map((piece) => piece.geometry)].forEach((used) => used?.dispose());
        return time;
      };
      return (inputs) => inputs.reduce((sum, input) => sum + timeOne(input), 0) / inputs.length;
    };
    race(`${isFirst ? 'first' : 'prepared'} cut, ${label}`, () => several(perRound, randomCut), ...CUTTERS.map(cutting));
  }
}

const GROUPS = { rays: measureRays, cuts: measureCuts };

await init();
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(GROUPS)) {
  assert.ok(name in GROUPS, `the groups are ${Object.keys(GROUPS).join(' and ')}`);
  for (const size of KNOTS) GROUPS[name](new THREE.TorusKnotGeometry(1, 0.35, size.along, size.around), size);
}
