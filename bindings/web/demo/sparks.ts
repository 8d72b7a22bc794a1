// Sparks along the outlines of a cut.
import type { Cut } from 'meshblade/three';
import * as THREE from 'three';

const [COUNT, SECONDS] = [160, 0.45];

export class Sparks {
  readonly points = new THREE.Points(new THREE.BufferGeometry(), new THREE.PointsMaterial({ color: 0xffe2a0, size: 0.06, transparent: true, depthWrite: false, opacity: 0 }));
  readonly #positions = new THREE.BufferAttribute(new Float32Array(3 * COUNT), 3);
  readonly #velocities = Array.from({ length: COUNT }, () => new THREE.Vector3().randomDirection().multiplyScalar(1.2 * Math.random()).toArray()).flat();

  constructor() {
    Object.assign(this.points, { frustumCulled: false }).geometry.setAttribute('position', this.#positions);
  }

  strike({ outlines }: Cut): void {
    for (let at = 0; at < COUNT && outlines.length > 0; at++) {
      const { points } = outlines[at % outlines.length];
      const first = 3 * Math.floor((Math.random() * points.length) / 3);
      this.#positions.set(points.subarray(first, first + 3), 3 * at);
      this.points.material.opacity = 1;
    }
  }

  /** Returns whether there are any. */
  advance(seconds: number): boolean {
    const { material } = this.points;
    if (material.opacity <= 0) return false;
    material.opacity = Math.max(material.opacity - seconds / SECONDS, 0);
    this.#velocities.forEach((velocity, at) => (this.#positions.array[at] += velocity * seconds));
    this.#positions.needsUpdate = true;
    return true;
  }
}
