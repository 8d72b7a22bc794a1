// The objects of a Slicer, and the wasm's scene that mirrors them.
import type { Mesh as ThreeMesh, Object3D } from 'three';
import { Scene } from '../scene.js';
import { Member, type ObjectOptions } from './member.js';
import { areEqual } from './stamp.js';
import type { Subject } from './subject.js';
import { meshesOfWhole, subjectOfWhole } from './whole.js';

const topOf = (object: Object3D): Object3D => (object.parent ? topOf(object.parent) : object);
const isVisible = (object: Object3D | null): boolean => !object || (object.visible && isVisible(object.parent));

/** A list that changes when an object gains, loses or moves a part. Bones move parts with no new model. */
function partsOf(root: Object3D, meshes: ThreeMesh[]): unknown[] {
  const parts: unknown[] = [];
  for (const mesh of meshes) {
    parts.push(mesh, mesh.geometry);
    for (let node: Object3D = mesh; node !== root; node = node.parent!) if (!('isBone' in node)) parts.push(...node.matrix.elements);
  }
  return parts;
}

/** One that waits in a pool, or grows from nothing, is taken as it will be. */
function subjectWhenShown(object: Object3D, options: ObjectOptions): Subject | undefined {
  const [{ visible }, scale] = [object, object.scale.clone()];
  object.visible = true;
  if (scale.lengthSq() === 0) object.scale.setScalar(1);
  try {
    return subjectOfWhole(object, meshesOfWhole(object, options.layers), options);
  } finally {
    Object.assign(object, { visible }).scale.copy(scale);
  }
}

export class Roster {
  scene = new Scene();
  readonly byId = new Map<number, Member>();
  readonly byObject = new Map<Object3D, Member>();
  #added = 0;

  /** Pieces go to the holder. */
  constructor(readonly holder: Object3D) {}

  enrol(member: Member): Member {
    this.byId.set(member.id, member);
    this.byObject.set(member.object, member);
    return member;
  }

  strikeOff(member: Member): void {
    this.byId.delete(member.id);
    this.byObject.delete(member.object);
    if (this.scene.has(member.id)) this.scene.remove(member.id);
  }

  add(object: Object3D, options: ObjectOptions): void {
    const refuse = (other: Object3D) => {
      if (this.byObject.has(other)) throw new Error(`"${object.name}" is, holds or is part of "${other.name}", which has been added already`);
    };
    object.traverse(refuse);
    object.traverseAncestors(refuse);
    const subject = subjectWhenShown(object, options);
    if (!subject) throw new Error(`"${object.name}" draws no triangles`);
    const { mesh, ...staging } = subject;
    const [id, source] = [this.scene.insert(mesh), { name: object.name, triangles: mesh.triangleCount, serial: this.#added++, options }];
    mesh.dispose();
    this.scene.set(id, { importance: options.importance ?? 1 });
    if (!object.parent) this.holder.add(object);
    this.enrol(new Member(id, staging, source).reset(id));
  }

  /** Makes an uncut object's model again if its parts have changed, or in any case. Returns whether it draws anything. */
  refresh(member: Member, isForced: boolean): boolean {
    const { object, source } = member;
    if (member.piece) return true;
    const meshes = meshesOfWhole(object, source.options.layers);
    const parts = partsOf(object, meshes);
    if (!isForced && meshes.length > 0 && areEqual(parts, member.parts)) return true;
    const subject = subjectOfWhole(object, meshes, source.options);
    if (!subject) return false;
    const { mesh, ...staging } = subject;
    this.scene.setMesh(member.id, mesh);
    [member.staging, member.parts, source.triangles] = [staging, parts, mesh.triangleCount];
    mesh.dispose();
    return true;
  }

  mirror(): void {
    const top = topOf(this.holder);
    for (const member of this.byId.values()) {
      const { object } = member;
      const isShown = isVisible(object) && (topOf(object) === top || 'isScene' in topOf(object));
      // It is placed first, since nothing can be made of an object whose numbers are not finite.
      if (member.mirror(this.scene, isShown) && !this.refresh(member, false)) member.mirror(this.scene, false);
    }
  }

  /** The ids of those of the objects that it has. */
  idsOf(objects: Object3D | Object3D[] | undefined): number[] | undefined {
    return objects && [objects].flat().flatMap((object) => this.byObject.get(object)?.id ?? []);
  }
}
