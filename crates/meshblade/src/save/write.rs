//! From the game's values to the schema. What they share is known by its address, and is listed when it is first met.

use std::collections::HashMap;
use std::sync::Arc;

use super::Save;
use super::schema::{self, Contents, codes};
use crate::attribute::Attribute;
use crate::bvh::Node;
use crate::collections::Id;
use crate::error::Result;
use crate::math::{Plane, Transform};
use crate::memory::{ask_for, bytes};
use crate::mesh::{Block, Layout, Link, LinkKind, Links, LiveCluster, Mesh, MeshData, PartLayout, Pose, Triangle};
use crate::physics::Structure;
use crate::scene::{Limits, Object, ObjectId, Scene};

/// The addresses of what a value is made of.
type Identity = [usize; 3];

fn identity<T>(shared: &Arc<T>) -> Identity {
    [Arc::as_ptr(shared).addr(), 0, 0]
}

#[derive(Default)]
struct Writer {
    contents: Contents,
    /// Where each value is in its list.
    places: HashMap<Identity, u32>,
    /// What has been listed, and what its bytes will take as their vector grows.
    needs: u64,
}

pub(super) fn write(save: &Save<'_>) -> Result<Contents> {
    let mut writer = Writer::default();
    let meshes = save.meshes.iter().map(|mesh| writer.mesh(mesh)).collect::<Result<_>>()?;
    let scene = save.scene.map(|scene| writer.scene(scene)).transpose()?;
    ask_for(3 * writer.needs + bytes(save.extra.len(), 4))?;
    let structures = save.structures.iter().copied().map(structure).collect();
    Ok(Contents { meshes, scene, structures, extra: save.extra.to_vec(), ..writer.contents })
}

fn add<T>(list: &mut Vec<T>, value: T) -> u32 {
    list.push(value);
    list.len() as u32 - 1
}

impl Writer {
    /// A value's place in its list, to which `list` adds it if it is new.
    fn once(&mut self, identity: Identity, list: &mut dyn FnMut(&mut Self) -> Result<u32>) -> Result<u32> {
        if let Some(place) = self.places.get(&identity) {
            return Ok(*place);
        }
        let place = list(self)?;
        self.places.insert(identity, place);
        Ok(place)
    }

    fn take_memory(&mut self, bytes: u64) -> Result<()> {
        self.needs += bytes;
        ask_for(bytes)
    }

    fn mesh(&mut self, mesh: &Mesh) -> Result<schema::Mesh> {
        Ok(schema::Mesh { shape: self.shape(&mesh.data)?, pose: mesh.pose().map(|pose| self.pose(pose)).transpose()? })
    }

    fn pose(&mut self, Pose { joints, morphs, positions }: &Pose) -> Result<u32> {
        let replaced = positions.as_ref().map_or(0, |positions| positions.as_ptr().addr());
        self.once([joints.as_ptr().addr(), morphs.as_ptr().addr(), replaced], &mut |writer| {
            writer.take_memory(bytes(joints.len(), 96) + bytes(positions.as_deref().map_or(0, <[_]>::len), 12))?;
            let positions = positions.as_deref().map(<[_]>::to_vec);
            let pose = schema::Pose { joints: joints.to_vec(), morphs: morphs.to_vec(), positions };
            Ok(add(&mut writer.contents.poses, pose))
        })
    }

    fn shape(&mut self, data: &Arc<MeshData>) -> Result<u32> {
        self.once(identity(data), &mut |writer| {
            let layout = writer.layout(&data.layout)?;
            let mut previous = None;
            for block in &data.blocks {
                previous = Some(writer.block(block, previous, layout)?);
            }
            writer.take_memory(bytes(data.clusters.len(), 16) + bytes(data.nodes.len(), 64) + 512)?;
            let live_cluster = |live: &LiveCluster| schema::LiveCluster {
                block: live.block,
                place: live.place,
                dead_lanes: data.stored(live).1.all_lanes & !live.lanes,
            };
            let shape = schema::Shape {
                layout,
                last_block: previous.expect("a mesh has a block"),
                clusters: data.clusters.iter().map(live_cluster).collect(),
                nodes: data.nodes.iter().map(children).collect(),
                submesh_count: data.submesh_count as u32,
                tolerance: data.tolerance,
                times_cut: data.times_cut,
                is_connected: data.is_connected,
                is_one_shell: data.is_one_shell,
                may_have_cracks: data.may_have_cracks,
                uncut: data.uncut.as_ref().map(|uncut| writer.shape(uncut)).transpose()?,
                links: data.links.inherited.as_ref().map(|links| writer.links(links)).transpose()?,
            };
            Ok(add(&mut writer.contents.shapes, shape))
        })
    }

    fn layout(&mut self, layout: &Arc<Layout>) -> Result<u32> {
        self.once(identity(layout), &mut |writer| {
            writer.take_memory(bytes(layout.parts().len(), 512) + bytes(layout.joint_count, 8))?;
            let parents = layout.model.iter().flat_map(|model| &model.joint_parents);
            let stored = schema::Layout {
                channels: layout.channels.iter().map(|found| channel((found.attribute, found.width))).collect(),
                joint_count: layout.joint_count as u32,
                source_submeshes: layout.source_submeshes as u16,
                faces: layout.faces.iter().map(|faces| codes::of(*faces, &codes::FACES)).collect(),
                inside_of: layout.inside_of.clone(),
                inside_count: layout.inside_count as u16,
                parts: layout.parts().iter().map(part).collect(),
                joint_parents: parents.map(|parent| parent.map(|parent| parent as u16)).collect(),
            };
            Ok(add(&mut writer.contents.layouts, stored))
        })
    }

    /// The blocks before one are the same in every mesh that has it.
    fn block(&mut self, block: &Arc<Block>, previous: Option<u32>, layout: u32) -> Result<u32> {
        self.once(identity(block), &mut |writer| {
            let vertices = bytes(block.records.len(), 4) + bytes(block.topology.len(), 10);
            writer.take_memory(vertices + bytes(block.triangle_count, 24) + bytes(block.clusters.len(), 48))?;
            let blocks = &mut writer.contents.blocks;
            let earlier = std::iter::successors(previous, |at| blocks[at.index()].previous);
            let first_point: u32 = earlier.map(|at| blocks[at.index()].point_count).sum();
            let triangles_of = |cluster| block.triangles(cluster).map(triangle).collect();
            let stored = schema::Block {
                previous,
                layout,
                origin: block.origin,
                point_count: block.point_end.raw() - first_point,
                records: block.records.clone(),
                topology: block.topology.iter().map(|ids| [ids.point.raw(), ids.shell.raw()]).collect(),
                clusters: block.clusters.iter().map(triangles_of).collect(),
            };
            Ok(add(blocks, stored))
        })
    }

    fn links(&mut self, links: &Arc<Links>) -> Result<u32> {
        self.once(identity(links), &mut |writer| {
            let contacts = bytes(links.contacts.len() + links.contact_triangles.len(), 8);
            writer.take_memory(contacts + bytes(links.list.len() + links.shells.len(), 72))?;
            let shells = links.shells.iter().zip(links.shell_boxes.iter());
            let stored = schema::Links {
                gap: links.gap,
                shells: shells.map(|(shell, bounds)| (shell.raw(), [bounds.min, bounds.max])).collect(),
                list: links.list.iter().map(link).collect(),
                contacts: links.contacts.iter().map(|pair| pair.map(Id::raw)).collect(),
                contact_triangles: links.contact_triangles.iter().map(|id| id.get().map(Id::raw)).collect(),
            };
            Ok(add(&mut writer.contents.links, stored))
        })
    }

    fn scene(&mut self, scene: &Scene) -> Result<schema::Scene> {
        self.take_memory(bytes(scene.len(), 2 * size_of::<schema::Object>()) + bytes(scene.vacancies.len(), 10))?;
        Ok(schema::Scene {
            objects: scene.iter().map(|(id, object)| self.object(id, object)).collect::<Result<_>>()?,
            vacancies: scene.vacancies.iter().map(|id| id.to_bits()).collect(),
            births: scene.births,
            limits: limits(scene.limits()),
        })
    }

    fn object(&mut self, id: ObjectId, object: &Object) -> Result<schema::Object> {
        Ok(schema::Object {
            id: id.to_bits(),
            mesh: self.mesh(object.mesh())?,
            to_world: transform(object.mesh_to_world()),
            pivot: object.pivot(),
            birth: object.birth,
            piece_volume: object.piece.map(|piece| piece.volume),
            is_stump: object.is_stump(),
            layers: object.layers,
            visible: object.visible,
            importance: object.importance,
            tag: object.tag,
        })
    }
}

fn channel((attribute, width): (Attribute, usize)) -> schema::Channel {
    let index = codes::index_of(attribute);
    schema::Channel { kind: codes::of(attribute, &codes::attributes(index)), index, width: width as u8 }
}

fn part(part: &PartLayout) -> schema::Part {
    schema::Part {
        triangle_count: part.triangles.len() as u32,
        submesh_count: part.submeshes.len() as u16,
        morph_count: part.morphs.len() as u16,
        channels: part.attributes.iter().copied().map(channel).collect(),
        placement: transform(&part.placement),
        joints: part.joints.iter().map(|joint| *joint as u16).collect(),
    }
}

fn transform(transform: &Transform) -> schema::Transform {
    schema::Transform {
        rows: *transform.rows(),
        inverse: transform.inverse_rows(),
        determinant: transform.determinant(),
    }
}

fn triangle(Triangle { vertices, face }: Triangle) -> schema::Triangle {
    let flags = u8::from(face.is_cap()) * schema::Triangle::CAP
        + u8::from(face.is_hidden()) * schema::Triangle::HIDDEN
        + u8::from(face.is_made_by_cut) * schema::Triangle::MADE_BY_CUT
        + u8::from(face.is_bent) * schema::Triangle::BENT;
    schema::Triangle { vertices: vertices.map(Id::raw), source: face.number(), submesh: face.submesh, flags }
}

fn children(node: &Node) -> Vec<u32> {
    node.children[..node.len()].iter().map(|child| 2 * child.index() as u32 + u32::from(child.is_item())).collect()
}

fn link(link: &Link) -> schema::Link {
    let kind = match &link.kind {
        LinkKind::Touching(contacts) => schema::LinkKind::Touching([contacts.start as u32, contacts.end as u32]),
        LinkKind::Nested => schema::LinkKind::Nested,
        LinkKind::Nearest(points) => schema::LinkKind::Nearest(*points),
    };
    schema::Link { shells: link.shells.map(Id::raw), kind, looseness: link.looseness }
}

fn limits(limits: &Limits) -> schema::Limits {
    let wide = |limit: Option<usize>| limit.map(|limit| limit as u64);
    let numbers = |plane: Plane| {
        let [x, y, z] = plane.normal();
        [x, y, z, plane.offset()]
    };
    schema::Limits {
        max_times_cut: limits.max_times_cut,
        max_vertices: wide(limits.max_vertices),
        min_volume: limits.min_volume,
        visible_from: limits.visible_from.map(|frustum| frustum.planes.map(|plane| plane.map(numbers))),
        max_pieces: wide(limits.max_pieces),
        max_triangles: wide(limits.max_triangles),
    }
}

fn structure(structure: &Structure) -> schema::Structure {
    let shards = structure.shards.iter().map(|(mass, state)| schema::Shard {
        volume: mass.volume,
        center: mass.center,
        spread: mass.spread,
        is_estimate: mass.is_estimate,
        state: codes::of(*state, &codes::STATES),
    });
    let bonds = structure.bonds.iter().map(|(bond, damage)| schema::Bond {
        shards: bond.pieces.map(|shard| shard as u32),
        area: bond.area,
        centroid: bond.centroid,
        normal: bond.normal,
        damage: *damage,
    });
    schema::Structure { shards: shards.collect(), bonds: bonds.collect() }
}
