// The camera, the lights and the table.
import * as THREE from 'three';
import { RoomEnvironment } from 'three/addons/environments/RoomEnvironment.js';

export const TABLE_RADIUS = 4.6;

export class Stage {
  readonly scene = new THREE.Scene();
  readonly camera = new THREE.PerspectiveCamera(34, 1, 0.1, 100);
  readonly renderer: THREE.WebGLRenderer;
  /** Something that is drawn has changed. */
  isStale = true;

  constructor(readonly canvas: HTMLCanvasElement) {
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.renderer.shadowMap.enabled = true;
    this.renderer.toneMapping = THREE.NeutralToneMapping;
    this.scene.environment = new THREE.PMREMGenerator(this.renderer).fromScene(new RoomEnvironment(), 0.04, 0.1, 100, { size: 64 }).texture;
    this.scene.environmentIntensity = 0.6;
    const sun = new THREE.DirectionalLight(0xfff4e6, 2);
    sun.position.set(-3, 8, 5);
    sun.castShadow = true;
    sun.shadow.mapSize.setScalar(1024);
    Object.assign(sun.shadow, { normalBias: 0.03, radius: 3 });
    const table = new THREE.Mesh(new THREE.CylinderGeometry(TABLE_RADIUS, TABLE_RADIUS, 0.3, 96), new THREE.MeshStandardMaterial({ color: 0x566078, roughness: 0.9 }));
    table.position.y = -0.15;
    table.receiveShadow = true;
    this.scene.add(sun, table);
    new ResizeObserver(() => this.#fit()).observe(canvas);
    this.#fit();
  }

  /** A narrow screen steps back, to keep the models in view. */
  #fit(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    this.renderer.setSize(width, height, false);
    this.camera.aspect = width / height;
    this.camera.position.set(0, 3.3, 8.6).multiplyScalar(Math.max(1, 1.3 / this.camera.aspect));
    this.camera.lookAt(0, 0.85, 0);
    this.camera.updateProjectionMatrix();
    this.isStale = true;
  }

  /** From -1 to 1. */
  pointOf({ clientX, clientY }: MouseEvent): THREE.Vector2 {
    return new THREE.Vector2((2 * clientX) / this.canvas.clientWidth - 1, 1 - (2 * clientY) / this.canvas.clientHeight);
  }

  draw(): void {
    if (this.isStale) this.renderer.render(this.scene, this.camera);
    this.isStale = false;
  }
}
