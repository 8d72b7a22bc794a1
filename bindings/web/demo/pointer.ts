// Hovering, clicking and dragging, with a mouse or a finger.
import * as THREE from 'three';
import { isStroke, type Swipe } from 'meshblade/three';
import type { Stage } from './stage.js';

export interface Listener {
  onClick(hit: THREE.Intersection | undefined): void;
  onSwipe(swipe: Swipe): void;
}

export class Pointer {
  readonly #raycaster = Object.assign(new THREE.Raycaster(), { firstHitOnly: true });
  readonly #glow = new THREE.Mesh(undefined, new THREE.MeshBasicMaterial({ color: 0x2a2820, blending: THREE.AdditiveBlending, transparent: true }));
  readonly #mark = new THREE.Mesh(new THREE.RingGeometry(0.05, 0.08, 32), new THREE.MeshBasicMaterial({ color: 0xffd873, depthTest: false }));
  #hover: THREE.Vector2 | undefined;
  #press: PointerEvent | undefined;

  constructor(private readonly stage: Stage, private readonly targets: THREE.Object3D, trail: SVGElement, listener: Listener) {
    const { canvas, camera } = stage;
    Object.assign(this.#glow, { visible: false, matrixAutoUpdate: false, frustumCulled: false });
    stage.scene.add(this.#glow, this.#mark);
    this.unmark();
    const pressOf = (event: PointerEvent) => (this.#press?.pointerId === event.pointerId ? this.#press : undefined);
    const release = () => {
      this.#press = undefined;
      trail.classList.remove('drawing');
    };
    canvas.addEventListener('pointerdown', (event) => {
      if (event.button === 0 && event.isPrimary) canvas.setPointerCapture((this.#press = event).pointerId);
    });
    canvas.addEventListener('pointermove', (event) => {
      const press = pressOf(event);
      this.#hover = press ? undefined : stage.pointOf(event);
      if (!press) return;
      const ends = { x1: press.clientX, y1: press.clientY, x2: event.clientX, y2: event.clientY };
      for (const [name, value] of Object.entries(ends)) trail.firstElementChild!.setAttribute(name, String(value));
      trail.classList.add('drawing');
    });
    canvas.addEventListener('pointerup', (event) => {
      const press = pressOf(event);
      if (!press) return;
      release();
      this.unmark();
      const [from, to] = [stage.pointOf(press), stage.pointOf(event)];
      if (isStroke(press, event)) return listener.onSwipe({ camera, from, to });
      const hit = this.#pick(to);
      if (hit?.face) {
        Object.assign(this.#mark, { visible: true }).position.copy(hit.point);
        this.#mark.lookAt(hit.face.normal.clone().transformDirection(hit.object.matrixWorld).add(hit.point));
      }
      listener.onClick(hit);
    });
    canvas.addEventListener('pointercancel', release);
    canvas.addEventListener('pointerleave', () => (this.#hover = undefined));
  }

  #pick(point: THREE.Vector2): THREE.Intersection | undefined {
    this.#raycaster.setFromCamera(point, this.stage.camera);
    return this.#raycaster.intersectObject(this.targets)[0];
  }

  unmark(): void {
    this.#mark.visible = false;
    this.stage.isStale = true;
  }

  /** Lights up what the pointer is over. */
  update(): void {
    this.targets.updateMatrixWorld();
    const over = this.#hover && (this.#pick(this.#hover)?.object as THREE.Mesh | undefined);
    const lit = over?.type === 'Mesh' && !('instanceMatrix' in over) && !over.morphTargetInfluences ? over : undefined;
    this.stage.isStale ||= lit?.geometry !== (this.#glow.visible ? this.#glow.geometry : undefined);
    this.stage.canvas.style.cursor = over ? 'pointer' : '';
    this.#glow.visible = Boolean(lit);
    if (lit) Object.assign(this.#glow, { geometry: lit.geometry }).matrix.copy(lit.matrixWorld);
  }
}
