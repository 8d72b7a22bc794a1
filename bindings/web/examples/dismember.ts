// A sword takes limbs off a character, which walks on. Await `init()` and `RAPIER.init()` first.
import RAPIER from '@dimforge/rapier3d-compat';
import { type Piece, Slicer } from 'meshblade/three';
import { type AnimationClip, AnimationMixer, type Object3D, Vector3 } from 'three';

/** The sword's edge runs from its origin, one unit along its y axis. */
export function dismemberGame(scene: Object3D, character: Object3D, walk: AnimationClip, sword: Object3D) {
  const [world, bodies] = [new RAPIER.World({ x: 0, y: -9.81, z: 0 }), new Map<Object3D, RAPIER.RigidBody>()];
  world.createCollider(RAPIER.ColliderDesc.cuboid(50, 1, 50).setTranslation(0, -1, 0));
  const onPiece = (limb: Piece) => {
    const { mass, center, moments, rotation, linear, angular, colliders } = limb.cut.body;
    const moving = RAPIER.RigidBodyDesc.dynamic().setLinvel(...linear.toArray()).setAngvel(angular);
    const placed = moving.setTranslation(...limb.position.toArray()).setRotation(limb.quaternion);
    bodies.set(limb, world.createRigidBody(placed.setAdditionalMassProperties(mass, center, moments, rotation)));
    for (const points of colliders()) world.createCollider(RAPIER.ColliderDesc.convexHull(points)!.setDensity(0), bodies.get(limb));
  };
  const onRemove = (object: Object3D) => bodies.has(object) && (world.removeRigidBody(bodies.get(object)!), bodies.delete(object));
  const slicer = new Slicer(scene, { maxPieces: 30, minSpeed: 2, density: 1000, pushSpeed: 0.5, onPiece, onRemove }).add(character);
  const mixer = new AnimationMixer(character);
  mixer.clipAction(walk).play();

  return function step(): void {
    mixer.update(world.timestep);
    world.step();
    bodies.forEach((body, limb) => (limb.position.copy(body.translation()), limb.quaternion.copy(body.rotation())));
    slicer.update(world.timestep);
    slicer.sword(sword.localToWorld(new Vector3()), sword.localToWorld(new Vector3(0, 1, 0)), world.timestep);
  };
}
