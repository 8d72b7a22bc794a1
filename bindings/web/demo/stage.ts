// The camera, the lights and the table.
import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { RoomEnvironment } from 'three/addons/environments/RoomEnvironment.js';

export const TABLE_RADIUS = 4.6;

export class Stage {
  readonly scene = new THREE.Scene();
  readonly camera = new THREE.PerspectiveCamera(34, 1, 0.1, 100);
  readonly renderer: THREE.WebGLRenderer;
  readonly controls: OrbitControls;
  /** Something that is drawn has changed. */
  isStale = true;
  /** How far a narrow screen has stepped back, to keep the models in view. */
  #stepBack = 1;

  constructor(readonly canvas: HTMLCanvasElement) {
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.renderer.shadowMap.enabled = true;
    this.renderer.toneMapping = THREE.NeutralToneMapping;
    this.#furnish();
    this.#light();
    // The room's light was drawn on the GPU, so it alone is not sent again.
    canvas.addEventListener('webglcontextrestored', () => this.#light());

    this.controls = Object.assign(new OrbitControls(this.camera, canvas), { enablePan: false, minDistance: 3, maxDistance: 30, maxPolarAngle: 1.5 });
    this.controls.mouseButtons = { MIDDLE: THREE.MOUSE.ROTATE, RIGHT: THREE.MOUSE.ROTATE };
    this.controls.touches = { TWO: THREE.TOUCH.DOLLY_ROTATE };
    this.controls.addEventListener('change', () => (this.isStale = true));
    this.lookAt(0.85);
    new ResizeObserver(() => this.#fit()).observe(canvas);
    this.#fit();
  }

  #furnish(): void {
    const sun = new THREE.DirectionalLight(0xfff4e6, 2);
    sun.position.set(-3, 8, 5);
    sun.castShadow = true;
    sun.shadow.mapSize.setScalar(1024);
    Object.assign(sun.shadow, { normalBias: 0.03, radius: 3 });
    const table = new THREE.Mesh(new THREE.CylinderGeometry(TABLE_RADIUS, TABLE_RADIUS, 0.3, 96), new THREE.MeshStandardMaterial({ color: 0x566078, roughness: 0.9 }));
    table.position.y = -0.15;
    table.receiveShadow = true;
    this.scene.add(sun, table);
  }

  #light(): void {
    this.scene.environment = new THREE.PMREMGenerator(this.renderer).fromScene(new RoomEnvironment(), 0.04, 0.1, 100, { size: 64 }).texture;
    this.scene.environmentIntensity = 0.6;
    this.isStale = true;
  }

  /** From the front, at a point this high above the table's middle. */
  lookAt(height: number): void {
    this.camera.position.set(0, 3.3, 8.6).multiplyScalar(this.#stepBack);
    this.controls.target.set(0, height, 0);
    this.controls.update();
  }

  #fit(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    this.renderer.setSize(width, height, false);
    this.camera.aspect = width / height;
    const stepBack = Math.max(1, 1.3 / this.camera.aspect);
    if (!Number.isFinite(stepBack)) return;
    this.camera.position.multiplyScalar(stepBack / this.#stepBack);
    this.#stepBack = stepBack;
    this.camera.updateProjectionMatrix();
    this.controls.update();
    this.isStale = true;
  }

  get size(): DOMRect {
    return this.canvas.getBoundingClientRect();
  }

  pixelOf({ clientX, clientY }: MouseEvent): THREE.Vector2 {
    return new THREE.Vector2(clientX - this.size.left, clientY - this.size.top);
  }

  draw(): void {
    if (this.isStale) this.renderer.render(this.scene, this.camera);
    this.isStale = false;
  }
}
