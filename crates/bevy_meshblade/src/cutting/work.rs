//! All of a cut that needs no world: the cut itself, Bevy meshes and colliders.

use std::sync::Arc;
use std::time::Duration;

use bevy::mesh::morph::MorphAttributes;
use bevy::platform::collections::HashMap;
use bevy::platform::time::Instant;
use bevy::prelude::*;
use meshblade::{Arrays, Attribute, Changes, Cutter, Exporter, FinishedJob, Job, ObjectId};

use crate::convert::{Drawn, Format, export};

/// What the work must know of one object.
pub struct Order {
    pub format: Arc<Format>,
    pub scale: Vec3,
    pub sliceable: crate::Sliceable,
}

/// A piece that is ready to be spawned.
pub struct Made {
    /// As it was cut.
    pub mesh: meshblade::Mesh,
    /// The same, rigid, for a limb that comes loose.
    pub baked: Option<meshblade::Mesh>,
    /// In the mesh's space.
    pub mass: meshblade::Mass,
    pub drawn: Vec<Drawn>,
    #[cfg(feature = "avian3d")]
    pub collider: Option<avian3d::prelude::Collider>,
}

impl Made {
    pub fn is_animated(&self) -> bool {
        self.baked.is_none() && self.mesh.pose().is_some()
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
            let is_stump = stumps[&parent].is_same(&piece.mesh);
            let is_limb = order.sliceable.drops_limbs && piece.mesh.pose().is_some() && !is_stump;
            let baked = is_limb.then(|| piece.mesh.try_baked()).transpose()?;
            self.exporter.try_prepare(baked.as_ref().unwrap_or(&piece.mesh))?.try_fill(&mut arrays)?;
            meshblade::ask_for_memory(export_bytes(&arrays, &piece.mesh))?;
            made.push(Made {
                drawn: export(&arrays, &order.format, order.scale.element_product() < 0.0),
                #[cfg(feature = "avian3d")]
                collider: (is_limb || piece.mesh.pose().is_none())
                    .then(|| crate::avian::collider(&piece.mesh, &mass, order.scale))
                    .flatten(),
                mesh: piece.mesh.clone(),
                baked,
                mass,
            });
        }
        Ok(made)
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
