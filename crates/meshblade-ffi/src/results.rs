//! What a cutter's last cut gave. It all stays until that cutter's next cut or plan.

use std::iter::repeat;
use std::ops::Range;

use meshblade::{
    Bond, Changes, FinishedJob, Mass, Mesh, ObjectCut, OutlineKind, Outlines, Piece, Pieces, Reason, Report, Scene,
    Side, Transform,
};

use crate::handles::{self, Entry, MeshbladeCutter, MeshbladeMesh, MeshbladeObject, with_cutter};
use crate::physics::MeshbladeMass;
use crate::pointers::{fill, growing, write, zeroed};
use crate::status::{MeshbladeStatus, Step, guard, invalid};

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MeshbladeSummary {
    pub size: u32,
    pub piece_count: u32,
    pub event_count: u32,
    pub outline_count: u32,
    /// Outlines that were capped, closed across gaps, and left open.
    pub capped: u32,
    pub bridged: u32,
    pub open: u32,
    /// Cap triangles that fold, since their outline crosses itself. The piece is closed all the same.
    pub forced_ears: u32,
    /// After a shatter, the pairs of pieces that share faces.
    pub bond_count: u32,
}
growing!(MeshbladeSummary, forced_ears: u32);

/// Why an object was not cut, or a piece was dropped or retired: the limit of that name.
pub const MESHBLADE_REASON_TIMES_CUT: u32 = 1;
pub const MESHBLADE_REASON_VERTICES: u32 = 2;
pub const MESHBLADE_REASON_VOLUME: u32 = 3;
pub const MESHBLADE_REASON_UNSEEN: u32 = 4;
pub const MESHBLADE_REASON_PIECES: u32 = 5;
pub const MESHBLADE_REASON_TRIANGLES: u32 = 6;
/// The object was removed, cut or given another mesh while the job ran.
pub const MESHBLADE_REASON_STALE: u32 = 7;
/// Memory ran out, and the object is as it was.
pub const MESHBLADE_REASON_MEMORY: u32 = 8;

/// A piece keeps its place in the list through the commit.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MeshbladePiece {
    pub size: u32,
    /// Once committed, why it did not enter the scene, or 0.
    pub reason: u32,
    /// The cutter's own handle, in the parent's space. To keep the piece, use meshblade_mesh_retain().
    pub mesh: MeshbladeMesh,
    pub parent: MeshbladeObject,
    /// Once committed, its object, or 0.
    pub object: MeshbladeObject,
    /// A bit for each plane that it is in front of.
    pub fronts: [u64; 2],
    /// The unit direction away from the cut, in the shape's space. Zero if it has both faces of the cut.
    pub push: [f64; 3],
    /// In the shape's space; but for a piece of a scene that is not in it, in the mesh's.
    pub mass: MeshbladeMass,
    /// In a scene, 1 for one piece of each object: the one that goes on animating when the others come loose.
    pub is_stump: u64,
    /// For a shard, the place of its seed. Otherwise -1.
    pub cell: i32,
    /// Once committed, for a limb that came off by MESHBLADE_DROPS_LIMBS, the joint that carried most of it. Otherwise -1.
    pub joint: i32,
}
growing!(MeshbladePiece, mass: MeshbladeMass);

/// The object was cut, and has left the scene.
pub const MESHBLADE_EVENT_CUT: u32 = 0;
/// It was left whole.
pub const MESHBLADE_EVENT_SKIPPED: u32 = 1;
/// It was an older piece, and a budget removed it.
pub const MESHBLADE_EVENT_RETIRED: u32 = 2;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MeshbladeEvent {
    pub size: u32,
    pub kind: u16,
    pub reason: u16,
    pub object: MeshbladeObject,
}
growing!(MeshbladeEvent, object: MeshbladeObject);

pub const MESHBLADE_OUTLINE_OUTER: u32 = 0;
/// A hole in the last outer outline before it.
pub const MESHBLADE_OUTLINE_HOLE: u32 = 1;
pub const MESHBLADE_OUTLINE_OPEN: u32 = 2;

/// One curve where the cut met the surface.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MeshbladeOutline {
    pub size: u32,
    pub kind: u32,
    pub is_bridged: u32,
    /// The place of its plane in the shape.
    pub plane: u32,
    pub object: MeshbladeObject,
    pub point_count: u64,
}
growing!(MeshbladeOutline, point_count: u64);

struct StoredPiece {
    described: MeshbladePiece,
    mesh: Mesh,
    /// Its mass in the world, and the volume of all that its parent was cut into. Only a piece in the world has them.
    in_world: Option<(Mass, f64)>,
}

#[derive(Default)]
pub(crate) struct Results {
    pieces: Vec<StoredPiece>,
    events: Vec<MeshbladeEvent>,
    outlines: Vec<(MeshbladeOutline, Range<usize>)>,
    points: Vec<[f32; 3]>,
    report: Report,
    /// Between places in `pieces`.
    pub bonds: Vec<Bond>,
}

impl Drop for Results {
    fn drop(&mut self) {
        self.clear();
    }
}

fn code(reason: Reason) -> u32 {
    match reason {
        Reason::TimesCut => MESHBLADE_REASON_TIMES_CUT,
        Reason::Vertices => MESHBLADE_REASON_VERTICES,
        Reason::Volume => MESHBLADE_REASON_VOLUME,
        Reason::Unseen => MESHBLADE_REASON_UNSEEN,
        Reason::PieceBudget => MESHBLADE_REASON_PIECES,
        Reason::TriangleBudget => MESHBLADE_REASON_TRIANGLES,
        Reason::Memory => MESHBLADE_REASON_MEMORY,
        _ => MESHBLADE_REASON_STALE,
    }
}

impl Results {
    pub fn clear(&mut self) {
        self.pieces.drain(..).for_each(|piece| drop(handles::take(piece.described.mesh)));
        self.events.clear();
        self.outlines.clear();
        self.points.clear();
        self.bonds.clear();
        self.report = Report::default();
    }

    fn add_piece(&mut self, parent: MeshbladeObject, piece: &Piece, mass: &Mass) -> &mut StoredPiece {
        let (mesh, mut fronts) = (handles::add(Entry::Mesh(piece.mesh.clone())), [0; 2]);
        for (plane, side) in piece.sides.iter().enumerate() {
            fronts[plane / 64] |= u64::from(side == Side::Front) << (plane % 64);
        }
        let (push, cell) = (piece.push(), piece.sides.cell().map_or(-1, |cell| cell as i32));
        let described = MeshbladePiece { mesh, parent, fronts, push, mass: mass.into(), cell, joint: -1, ..zeroed() };
        let place = self.pieces.len();
        self.pieces.push(StoredPiece { described, mesh: piece.mesh.clone(), in_world: None });
        &mut self.pieces[place]
    }

    pub fn add_mesh_cut(&mut self, pieces: &Pieces, to_world: &Transform) -> Step {
        let mut cut_volume = 0.0;
        for piece in pieces {
            piece.mesh.ask_to_skin()?;
            let mass = piece.mesh.mass().transformed(to_world);
            self.add_piece(0, piece, &mass).in_world = Some((mass, 0.0));
            cut_volume += mass.volume().abs();
        }
        self.pieces.iter_mut().flat_map(|piece| &mut piece.in_world).for_each(|(_, volume)| *volume = cut_volume);
        self.bonds.extend(pieces.bonds());
        self.add_findings(0, pieces.outlines(), pieces.report());
        Ok(())
    }

    pub fn add_job(&mut self, job: &FinishedJob) {
        let mut stumps = job.stumps().peekable();
        for (parent, piece, mass) in job.pieces() {
            let is_stump = stumps.next_if(|(_, stump)| stump.mesh.is_same(&piece.mesh)).is_some();
            self.add_piece(parent.to_bits(), piece, mass).described.is_stump = is_stump.into();
        }
    }

    /// A piece's mass in the world, its push, and the volume of all that its parent was cut into.
    pub fn piece_in_world(&self, index: usize) -> Step<(Mass, [f64; 3], f64)> {
        let piece = item(&self.pieces, index, "piece")?;
        let (mass, cut_volume) = piece.in_world.ok_or_else(|| invalid(format!("piece {index} is not in the scene")))?;
        Ok((mass, piece.described.push, cut_volume))
    }

    /// Each piece's mass, in the world if it is there.
    pub fn masses(&self) -> impl ExactSizeIterator<Item = Mass> {
        self.pieces.iter().map(|piece| piece.in_world.map_or_else(|| piece.mesh.mass(), |(mass, _)| mass))
    }

    fn add_bonds(&mut self, cut: &ObjectCut<'_>) {
        let is_of_cut =
            |piece: &StoredPiece| piece.described.parent == cut.object.to_bits() && piece.described.object != 0;
        let places: Vec<_> = (0..self.pieces.len()).filter(|place| is_of_cut(&self.pieces[*place])).collect();
        let placed = |bond: &Bond| Bond::new(bond.pieces.map(|at| places[at]), bond.area, bond.centroid, bond.normal);
        self.bonds.extend(cut.bonds.iter().map(placed));
    }

    fn add_findings(&mut self, object: MeshbladeObject, outlines: &Outlines, report: Report) {
        self.report += report;
        for outline in outlines.iter() {
            let kind = match outline.kind {
                OutlineKind::Outer => MESHBLADE_OUTLINE_OUTER,
                OutlineKind::Hole => MESHBLADE_OUTLINE_HOLE,
                _ => MESHBLADE_OUTLINE_OPEN,
            };
            let (is_bridged, plane, point_count, start) =
                (outline.bridged.into(), outline.plane as u32, outline.points.len() as u64, self.points.len());
            self.points.extend(outline.points);
            self.outlines.push((
                MeshbladeOutline { size: 0, kind, is_bridged, plane, object, point_count },
                start..self.points.len(),
            ));
        }
    }

    pub fn add_changes(&mut self, scene: &Scene, changes: &Changes) {
        // The scene's pieces are some of these, in the same order.
        let with_volume = changes.cuts().flat_map(|cut| cut.pieces.iter().zip(repeat(changes.cut_volume(&cut))));
        let mut entered = with_volume.peekable();
        for StoredPiece { described, mesh, in_world } in &mut self.pieces {
            match entered.next_if(|(new, _)| scene.get(new.object).is_ok_and(|object| object.mesh().is_same(mesh))) {
                Some((new, cut_volume)) => {
                    (described.object, described.push) = (new.object.to_bits(), new.push);
                    described.joint = new.joint.map_or(-1, |joint| joint as i32);
                    (described.mass, *in_world) = ((&new.mass).into(), Some((new.mass, cut_volume)));
                }
                None => {
                    let dropped = changes.dropped().iter().find(|(_, dropped, _)| dropped.is_same(mesh));
                    described.reason = code(dropped.map_or(Reason::Stale, |(.., reason)| *reason));
                }
            }
        }
        let event = |kind: u32, object, reason: u32| MeshbladeEvent {
            size: 0,
            kind: kind as u16,
            reason: reason as u16,
            object,
        };
        for cut in changes.cuts() {
            self.events.push(event(MESHBLADE_EVENT_CUT, cut.object.to_bits(), 0));
            self.add_findings(cut.object.to_bits(), cut.outlines, cut.report);
            if !cut.bonds.is_empty() {
                self.add_bonds(&cut);
            }
        }
        for (kind, list) in [(MESHBLADE_EVENT_SKIPPED, changes.skipped()), (MESHBLADE_EVENT_RETIRED, changes.retired())]
        {
            self.events.extend(list.iter().map(|entry| event(kind, entry.0.to_bits(), code(entry.1))));
        }
    }
}

pub(crate) fn look(cutter: MeshbladeCutter, work: impl FnOnce(&Results) -> Step) -> MeshbladeStatus {
    guard(|| with_cutter(cutter, |workshop| work(&workshop.results)))
}

pub(crate) fn item<'a, T>(list: &'a [T], index: usize, name: &str) -> Step<&'a T> {
    list.get(index).ok_or_else(|| invalid(format!("there is no {name} {index}; there are {}", list.len())))
}

/// How much the last cut gave, and what was wrong with its meshes. A scene's events and outlines come with the commit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_cutter_summary(
    cutter: MeshbladeCutter,
    summary: *mut MeshbladeSummary,
) -> MeshbladeStatus {
    look(cutter, |results| {
        let [piece_count, event_count, outline_count] =
            [results.pieces.len(), results.events.len(), results.outlines.len()].map(|count| count as u32);
        let [capped, bridged, open, forced_ears] =
            [results.report.capped, results.report.bridged, results.report.open, results.report.forced_ears]
                .map(|count| count as u32);
        let bond_count = results.bonds.len() as u32;
        write(
            summary,
            MeshbladeSummary {
                size: 0,
                piece_count,
                event_count,
                outline_count,
                capped,
                bridged,
                open,
                forced_ears,
                bond_count,
            },
            "summary",
        )
    })
}

/// One of the last cut's pieces. Those of one object are next to one another, front ones first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_cutter_piece(
    cutter: MeshbladeCutter,
    index: usize,
    piece: *mut MeshbladePiece,
) -> MeshbladeStatus {
    look(cutter, |results| write(piece, item(&results.pieces, index, "piece")?.described, "piece"))
}

/// One thing that the last commit did to an object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_cutter_event(
    cutter: MeshbladeCutter,
    index: usize,
    out: *mut MeshbladeEvent,
) -> MeshbladeStatus {
    look(cutter, |results| write(out, *item(&results.events, index, "event")?, "out"))
}

/// One of the last cut's outlines. `points` is null, or has room for `capacity` points of three numbers. They are in
/// the mesh's space, with material on the left when seen from the plane's front.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_cutter_outline(
    cutter: MeshbladeCutter,
    index: usize,
    outline: *mut MeshbladeOutline,
    points: *mut f32,
    capacity: usize,
) -> MeshbladeStatus {
    look(cutter, |results| {
        let (found, range) = item(&results.outlines, index, "outline")?;
        write(outline, *found, "outline")?;
        fill(&results.points[range.clone()], points.cast(), capacity, &mut 0, "points")
    })
}
