// Fruit is thrown, and a finger slices it. Await `init()` and `RAPIER.init()` first.
import RAPIER from '@dimforge/rapier3d-compat';
import { type Piece, Slicer } from 'meshblade/three';
import type { Camera, Material, Object3D } from 'three';

export function fruitGame(scene: Object3D, camera: Camera, canvas: HTMLElement) {
  const [world, bodies] = [new RAPIER.World({ x: 0, y: -9.81, z: 0 }), new Map<Object3D, RAPIER.RigidBody>()];
  const onPiece = (piece: Piece) => {
    const { mass, center, moments, rotation, linear, angular, colliders } = piece.cut.body;
    const moving = RAPIER.RigidBodyDesc.dynamic().setLinvel(...linear.toArray()).setAngvel(angular);
    const placed = moving.setTranslation(...piece.position.toArray()).setRotation(piece.quaternion);
    bodies.set(piece, world.createRigidBody(placed.setAdditionalMassProperties(mass, center, moments, rotation)));
    for (const points of colliders()) world.createCollider(RAPIER.ColliderDesc.convexHull(points)!.setDensity(0), bodies.get(piece));
  };
  const onRemove = (object: Object3D) => (world.removeRigidBody(bodies.get(object)!), bodies.delete(object));
  const slicer = new Slicer(scene, { maxPieces: 60, minVolume: 1e-4, pushSpeed: 1, onPiece, onRemove });
  slicer.listen(canvas, camera);

  const toss = (fruit: Object3D, capMaterial: Material) => {
    slicer.add(fruit, { capMaterial });
    const thrown = RAPIER.RigidBodyDesc.dynamic().setTranslation(...fruit.position.toArray()).setLinvel(0, 9, 0);
    bodies.set(fruit, world.createRigidBody(thrown.setAdditionalMass(1)));
  };
  const step = () => {
    world.step();
    bodies.forEach((body, object) => (object.position.copy(body.translation()), object.quaternion.copy(body.rotation())));
    slicer.update(world.timestep);
    slicer.objects.filter((object) => object.position.y < -10).forEach((object) => slicer.remove(object));
  };
  return { toss, step };
}
