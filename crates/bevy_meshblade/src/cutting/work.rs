//! All of a cut that needs no world: the cut itself, Bevy meshes and colliders.

use std::sync::Arc;
use std::time::Duration;

use bevy::mesh::morph::MorphAttributes;
use bevy::platform::collections::HashMap;
use bevy::platform::time::Instant;
use bevy::prelude::*;
use meshblade::{Arrays, Attribute, Changes, Cutter, Exporter, FinishedJob, Job, ObjectId};

use super::Slice;
use super::messages::{Anchor, Remainder};
use crate::convert::{Drawn, Format, export};
use crate::index::{Solid, owner_in};
use crate::sliceable::Sliceable;

/// What the work must know of one object.
pub struct Order {
    pub format: Arc<Format>,
    in_world: GlobalTransform,
    pub sliceable: Sliceable,
    pub(super) remainder: Remainder,
    pub(super) anchor: Option<Anchor>,
}

impl Order {
    pub fn of(world: &World, solid: &Solid, slice: Option<&Slice>) -> Option<Self> {
        Some(Self {
            format: solid.built.as_ref()?.1.clone(),
            in_world: *world.get(solid.frame())?,
            sliceable: world.get::<Sliceable>(owner_in(world, solid.parts[0].entity)?)?.clone(),
            remainder: slice.map_or(Remainder::None, Slice::remainder),
            anchor: slice.and_then(|slice| slice.anchor),
        })
    }

    /// Whether a piece that still has a pose must be made rigid. The core has seen to a character's limbs.
    fn bakes(&self, is_largest: bool) -> bool {
        match &self.format.model {
            Some(model) => !model.is_character,
            None => self.sliceable.drops_limbs && !is_largest,
        }
    }
}

/// A piece that is ready to be spawned.
pub struct Made {
    /// As it was cut.
    pub mesh: meshblade::Mesh,
    /// The same, rigid, for a limb that comes loose.
    baked: Option<meshblade::Mesh>,
    /// In the mesh's space.
    pub mass: meshblade::Mass,
    pub drawn: Vec<Drawn>,
    pub is_anchor: bool,
    #[cfg(feature = "avian3d")]
    pub collider: Option<avian3d::prelude::Collider>,
}

impl Made {
    pub fn final_mesh(&self) -> &meshblade::Mesh {
        self.baked.as_ref().unwrap_or(&self.mesh)
    }

    pub fn is_animated(&self) -> bool {
        self.final_mesh().pose().is_some()
    }
}

pub struct Done {
    pub job: FinishedJob,
    pub orders: HashMap<ObjectId, Order>,
    pub made: Vec<Made>,
    pub time: Duration,
    pub workshop: Workshop,
}

/// The memory that one cut after another reuses.
#[derive(Default)]
pub struct Workshop {
    cutter: Cutter,
    exporter: Exporter,
    pub changes: Changes,
}

impl Workshop {
    pub fn run(mut self, job: Job, orders: HashMap<ObjectId, Order>) -> Done {
        let begun = Instant::now();
        let mut job = job.run(&mut self.cutter);
        let made = self.make_pieces(&job, &orders).unwrap_or_else(|_| {
            job.abandon_for_memory();
            Vec::new()
        });
        Done { job, orders, made, time: begun.elapsed(), workshop: self }
    }

    /// The only error is a lack of memory.
    fn make_pieces(&mut self, job: &FinishedJob, orders: &HashMap<ObjectId, Order>) -> meshblade::Result<Vec<Made>> {
        let stumps: HashMap<_, _> = job.stumps().map(|(parent, stump)| (parent, stump.mesh.clone())).collect();
        let (mut made, mut arrays) = (Vec::new(), Arrays::default());
        for (parent, piece, &mass) in job.pieces() {
            let Some(order) = orders.get(&parent) else { continue };
            let is_limb = piece.mesh.pose().is_some() && order.bakes(stumps[&parent].is_same(&piece.mesh));
            let baked = is_limb.then(|| piece.mesh.try_baked()).transpose()?;
            let ready = self.make(baked.as_ref().unwrap_or(&piece.mesh), mass, order, &mut arrays)?;
            made.push(Made { mesh: piece.mesh.clone(), baked, ..ready });
        }
        Ok(made)
    }

    /// The only error is a lack of memory.
    pub fn make(
        &mut self,
        mesh: &meshblade::Mesh,
        mass: meshblade::Mass,
        order: &Order,
        arrays: &mut Arrays,
    ) -> meshblade::Result<Made> {
        self.exporter.try_prepare(mesh)?.try_fill(arrays)?;
        meshblade::ask_for_memory(export_bytes(arrays, mesh))?;
        let (scale, is_rigid) = (order.in_world.scale(), mesh.pose().is_none());
        let mut points = arrays.positions().iter().map(|point| order.in_world.transform_point((*point).into()));
        Ok(Made {
            drawn: export(arrays, &order.format, scale.element_product() < 0.0),
            is_anchor: is_rigid && order.anchor.is_some_and(|anchor| points.any(|point| anchor.pins(point))),
            #[cfg(feature = "avian3d")]
            collider: is_rigid.then(|| crate::avian::collider(mesh, &mass, scale, order.sliceable.colliders)).flatten(),
            mesh: mesh.clone(),
            baked: None,
            mass,
        })
    }
}

/// At most, for a piece's Bevy meshes. Each morph target of each vertex takes a [`MorphAttributes`].
fn export_bytes(arrays: &Arrays, mesh: &meshblade::Mesh) -> u64 {
    let attribute_bytes = |(attribute, width)| match attribute {
        Attribute::MorphPosition(_) => size_of::<MorphAttributes>(),
        _ => 4 * width,
    };
    let vertex_bytes = 8 + mesh.attributes().map(attribute_bytes).sum::<usize>();
    2 * arrays.positions().len() as u64 * vertex_bytes as u64 + 4 * arrays.indices().len() as u64
}
