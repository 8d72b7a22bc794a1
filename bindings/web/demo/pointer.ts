// Hovering, clicking and dragging, with a mouse or a finger.
import * as THREE from 'three';
import type { Stage } from './stage.js';

/** A click may slip by this many pixels. */
const SLIP = 16;

export interface Listener {
  onClick(hit: THREE.Intersection | undefined, ray: THREE.Ray): void;
  /** Returns whether the drag draws a trail. */
  onDragStart(): boolean;
  onDrag(pixel: THREE.Vector2, seconds: number): void;
  onDragEnd(): void;
}

export class Pointer {
  readonly #raycaster = Object.assign(new THREE.Raycaster(), { firstHitOnly: true });
  readonly #mark = new THREE.Mesh(new THREE.RingGeometry(0.05, 0.08, 32), new THREE.MeshBasicMaterial({ color: 0xffd873, depthTest: false, transparent: true, side: THREE.DoubleSide }));
  #hover: THREE.Vector2 | undefined;
  /** The events of the press that is going on, and how many the listener has had. */
  #press: PointerEvent[] = [];
  #reported = 0;

  constructor(private readonly stage: Stage, private readonly targets: THREE.Object3D, private readonly trail: SVGElement, private readonly listener: Listener) {
    const { canvas } = stage;
    stage.scene.add(Object.assign(this.#mark, { renderOrder: 1, visible: false }));
    const isPressed = (event: PointerEvent) => this.#press[0]?.pointerId === event.pointerId;
    canvas.addEventListener('pointerdown', (event) => {
      // A second finger moves the camera.
      this.#release();
      if (event.button === 0 && event.isPrimary) this.#press = [event];
    });
    canvas.addEventListener('pointermove', (event) => {
      this.#hover = event.buttons === 0 ? stage.pixelOf(event) : undefined;
      if (isPressed(event)) this.#drag(event);
    });
    canvas.addEventListener('pointerup', (event) => {
      if (!isPressed(event)) return;
      if (this.#reported === 0) this.#click(this.#press[0]);
      this.#release();
    });
    canvas.addEventListener('pointercancel', () => this.#release());
    canvas.addEventListener('pointerleave', () => (this.#hover = undefined));
  }

  #pick({ x, y }: THREE.Vector2): THREE.Intersection | undefined {
    const { width, height } = this.stage.size;
    this.targets.updateMatrixWorld();
    this.#raycaster.setFromCamera(new THREE.Vector2((2 * x) / width - 1, 1 - (2 * y) / height), this.stage.camera);
    return this.#raycaster.intersectObject(this.targets).find((hit) => hit.object.visible);
  }

  #click(press: PointerEvent): void {
    this.unmark();
    this.listener.onClick(this.#pick(this.stage.pixelOf(press)), this.#raycaster.ray);
  }

  #drag(event: PointerEvent): void {
    const [press, distance] = [this.#press, (from: PointerEvent) => Math.hypot(event.clientX - from.clientX, event.clientY - from.clientY)];
    if (distance(press.at(-1)!) < 3) return;
    press.push(event);
    if (this.#reported === 0) {
      if (distance(press[0]) <= SLIP) return;
      this.unmark();
      this.trail.classList.toggle('drawing', this.listener.onDragStart());
    }
    this.trail.firstElementChild!.setAttribute('points', press.map(({ clientX, clientY }) => `${clientX},${clientY}`).join(' '));
    for (let at = this.#reported; at < press.length; this.#reported = ++at) {
      this.listener.onDrag(this.stage.pixelOf(press[at]), Math.max(press[at].timeStamp - press[Math.max(at - 1, 0)].timeStamp, 0) / 1000);
    }
  }

  #release(): void {
    if (this.#reported > 0) this.listener.onDragEnd();
    [this.#press, this.#reported] = [[], 0];
    this.trail.classList.remove('drawing');
  }

  mark({ point, face, object }: THREE.Intersection): void {
    Object.assign(this.#mark, { visible: true }).position.copy(point);
    this.#mark.lookAt(face!.normal.clone().transformDirection(object.matrixWorld).add(point));
  }

  unmark(): void {
    this.#mark.visible = false;
    this.stage.isStale = true;
  }

  /** Shows whether the pointer is over anything. */
  update(): void {
    this.stage.canvas.style.cursor = this.#hover && this.#pick(this.#hover) ? 'pointer' : '';
  }
}
