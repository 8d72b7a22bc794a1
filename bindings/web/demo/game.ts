// What is on the table, and what each weapon does to it.
import { type Cut, type Piece, Slicer, Tool } from 'meshblade/three';
import * as THREE from 'three';
import { discard, type Model } from './model.js';
import { Physics, STEP } from './physics.js';
import { Sparks } from './sparks.js';

export const MOST_PIECES = 200;

/** What one stroke or blow has done so far. */
export class Tally {
  pieces: Piece[] = [];
  isCut = false;
  /** Pieces that were too small, or one too many. */
  cleared = 0;
  milliseconds = 0;
}

interface Actor extends Model {
  mixer: THREE.AnimationMixer;
  height: number;
}

export class Game {
  readonly group = new THREE.Group();
  readonly sparks = new Sparks();
  readonly slicer: Slicer;
  tally = new Tally();
  readonly #physics = new Physics();
  readonly #bullet = Tool.cylinder(0.09, 12);
  #actors: Actor[] = [];
  #seconds = 0;
  #lag = 0;
  #blows = 0;
  /** Those that have no body yet. Making one is no part of a cut's time. */
  #newcomers: [Piece, boolean][] = [];

  constructor() {
    this.slicer = new Slicer(this.group, {
      curved: true,
      maxPieces: MOST_PIECES,
      minVolume: 2e-5,
      onPiece: (piece, isHeld) => this.#newcomers.push([piece, isHeld]),
      onLoose: (pieces) => (this.#welcome(), pieces.forEach((piece) => this.#physics.loosen(piece))),
      onLimit: () => this.tally.cleared++,
      onRemove: (object, reason) => {
        this.#physics.remove(object);
        if (reason === 'maxPieces') this.tally.cleared++;
      },
    });
  }

  #welcome(): void {
    for (const [piece, isHeld] of this.#newcomers.splice(0)) if (this.slicer.has(piece)) this.#physics.addPiece(piece, isHeld);
  }

  /** If any model cannot be cut it throws, and the table stays as it was. */
  lay(models: Model[]): void {
    const earlier = this.slicer.objects;
    try {
      models.forEach(({ object, options }) => this.slicer.add(object, options));
    } catch (error) {
      models.forEach((model) => (this.slicer.remove(model.object), discard(model)));
      throw error;
    }
    earlier.forEach((object) => this.slicer.remove(object));
    this.#actors.forEach(discard);
    this.#actors = models.map((model) => this.#stand(model));
    this.#seconds = 0;
    this.#welcome();
  }

  #stand(model: Model): Actor {
    const { object, shards } = model;
    const [mixer, height] = [new THREE.AnimationMixer(object), new THREE.Box3().setFromObject(object, true).max.y];
    if (object.animations.length > 0) mixer.clipAction(object.animations[0]).play();
    else if (shards) this.slicer.cut({ cells: shards }, { only: object, anchor: (shard) => new THREE.Box3().setFromObject(shard).min.y < 0.01 });
    else this.#physics.addModel(object);
    model.roam?.(0);
    return { ...model, mixer, height };
  }

  /** What was added, or the piece, that a mesh belongs to. */
  ownerOf(mesh: THREE.Object3D): THREE.Object3D {
    return this.slicer.has(mesh) || !mesh.parent ? mesh : this.ownerOf(mesh.parent);
  }

  #count(cutting: () => Cut): Cut {
    const begun = performance.now();
    const cut = cutting();
    if (!cut.isCut) return cut;
    Object.assign(this.tally, { isCut: true, milliseconds: this.tally.milliseconds + performance.now() - begun }).pieces.push(...cut);
    this.sparks.strike(cut);
    if (cut.body) this.#fellIfCrippled(cut.body);
    this.#welcome();
    return cut;
  }

  /** A body that does not animate, or that has lost its legs or its top half, falls. */
  #fellIfCrippled(body: Piece): void {
    const actor = this.#actors.find(({ object }) => object === body.parent)!;
    const { min, max } = new THREE.Box3().setFromObject(body, true);
    const stands = actor.object.animations.length > 0 && min.y < 0.2 * actor.height && max.y > 0.6 * actor.height;
    if (stands) this.#physics.remove(actor.object);
    else this.tally.pieces.push(this.slicer.release(actor.object));
  }

  /** A stroke's cut is edge-on to the eye, so each piece is turned a little to show its face. */
  #part(cut: Cut, camera: THREE.Camera): void {
    const toEye = camera.getWorldDirection(new THREE.Vector3()).negate();
    const heaviest = Math.max(...cut.map((piece) => piece.cut.body.mass));
    for (const piece of cut.length > 1 || cut.body ? cut : []) {
      const { push } = piece.cut;
      // Pieces slide along the cut too, or the upper one would stay on the lower.
      const along = toEye.clone().cross(push);
      const velocity = push.clone().multiplyScalar(0.7).addScaledVector(along, -1.1 * Math.max(push.y, 0));
      // A small piece may be held in a large one, as a plug is.
      if (piece.cut.body.mass < 0.6 * heaviest) velocity.y += 2.2;
      this.#physics.nudge(piece, velocity.setY(velocity.y + 1.4), along.multiplyScalar(2.4));
    }
  }

  slash(camera: THREE.Camera, pixel: THREE.Vector2, size: DOMRect, seconds: number): void {
    this.#part(this.#count(() => this.slicer.finger(camera, pixel, size, seconds)), camera);
  }

  sheathe(camera: THREE.Camera): void {
    this.#part(this.#count(() => this.slicer.lift()), camera);
  }

  shoot({ point }: THREE.Intersection, { direction }: THREE.Ray): void {
    const hole = { tool: this.#bullet, at: point.clone().addScaledVector(direction, 5.5), along: direction };
    const cut = this.#count(() => this.slicer.cut(hole, { keep: 'front', islands: true }));
    for (const piece of cut) this.#physics.nudge(piece, direction.clone().setY(0.5).multiplyScalar(Math.min(0.3 / piece.cut.body.mass, 2)));
  }

  smash({ point, object }: THREE.Intersection, { direction }: THREE.Ray): void {
    const loosened = this.slicer.damage(point, 1.1, 2.5).flat();
    const cells = { cells: loosened.length > 0 ? 8 : 18, seed: this.#blows++, impact: point, radius: 0.7 };
    const cut = this.#count(() => this.slicer.cut(cells, { only: this.ownerOf(object) }));
    const isNear = (piece: Piece) => this.slicer.has(piece) && piece.position.distanceTo(point) < 1.1 && piece.cut.body.mass < 0.5;
    for (const piece of [...loosened, ...cut].filter(isNear)) {
      // Most shards of a wall go on through it. Those of a solid have nowhere to go but back out.
      const goesOn = loosened.includes(piece) && Math.random() < 0.6;
      const thrown = direction.clone().setY(0).setLength(goesOn ? 3 : -2.5).add(piece.position.clone().sub(point).setLength(0.8));
      this.#physics.nudge(piece, thrown.setY(thrown.y + 1), new THREE.Vector3().randomDirection().multiplyScalar(3));
      this.#physics.unwedge(piece);
    }
  }

  /** The material of an object's caps, if it has one. */
  capOf(object: THREE.Object3D): THREE.Material | undefined {
    const source = (object as Piece).cut?.source ?? object;
    return this.#actors.find((actor) => actor.object.getObjectById(source.id))?.options.capMaterial;
  }

  /** Returns whether anything is moving. */
  advance(seconds: number): boolean {
    const walking = this.#actors.filter(({ object }) => object.animations.length > 0 && this.slicer.has(object));
    let isMoving = this.sparks.advance(seconds);
    for (this.#lag = Math.min(this.#lag + seconds, 0.1); this.#lag >= STEP; this.#lag -= STEP) {
      this.#seconds += STEP;
      walking.forEach((actor) => (actor.mixer.update(STEP), actor.roam?.(this.#seconds)));
      isMoving = this.#physics.step() || walking.length > 0 || isMoving;
      this.slicer.update(STEP);
    }
    return isMoving;
  }
}
