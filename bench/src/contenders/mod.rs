//! meshblade and its peers, each behind the same two faces: a [`Tracer`] for rays and a [`PlaneCutter`] for cuts.

pub mod embree;
pub mod obvhs;
pub mod ours;
pub mod parry;
pub mod python;

use std::cell::OnceCell;
use std::hint::black_box;

use meshblade::Plane;
use meshblade_testkit::Soup;

use crate::cases::PlainRay;
use crate::timing::{Contender, seconds};
use embree::Embree;
use python::PythonPeer;

pub const OURS: &str = "meshblade";

/// The peers that are found at run time. Each is loaded when a group first asks for it.
#[derive(Default)]
pub struct Peers {
    embree: OnceCell<Option<Embree>>,
    python: Option<Vec<PythonPeer>>,
}

impl Peers {
    pub fn embree(&self) -> Option<&Embree> {
        self.embree.get_or_init(Embree::load).as_ref()
    }

    pub fn python(&mut self) -> &mut [PythonPeer] {
        self.python.get_or_insert_with(PythonPeer::all)
    }
}

/// What every contender must say of a ray's nearest hit: the fields that Embree always fills in.
#[derive(Clone, Copy, PartialEq)]
pub struct PlainHit {
    pub t: f32,
    pub triangle: u32,
    /// `None` from parry, which does not offer them.
    pub barycentric: Option<[f32; 2]>,
    /// The triangle's, of unit length.
    pub normal: [f32; 3],
}

impl PlainHit {
    pub const MISS: Self = Self { t: f32::INFINITY, triangle: u32::MAX, barycentric: None, normal: [0.0; 3] };

    pub fn is_miss(&self) -> bool {
        self.t == f32::INFINITY
    }
}

/// Fills in a hit for each ray. Their count is a multiple of any packet's.
pub type Tracer<'a> = Box<dyn Fn(&[PlainRay], &mut [PlainHit]) + 'a>;

pub fn one_ray_a_call<'a>(trace: impl Fn(PlainRay) -> PlainHit + 'a) -> Tracer<'a> {
    Box::new(move |rays, hits| rays.iter().zip(hits).for_each(|(ray, hit)| *hit = trace(*ray)))
}

/// Gives the time of one ray. Hits go to a buffer of 32 kB, which is too small to push the tree out of the cache.
pub fn tracing<'a>(tracer: &'a Tracer<'_>, rays: &'a [PlainRay]) -> Contender<'a> {
    let mut hits = [PlainHit::MISS; 1024];
    Box::new(move |_| {
        let trace_all = || rays.chunks(hits.len()).for_each(|batch| tracer(batch, black_box(&mut hits)));
        seconds(trace_all) / rays.len() as f64
    })
}

/// What is on the clock in a cut.
#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    /// Everything: from vertex and index arrays to those of both halves, with nothing kept from an earlier cut.
    FromArrays,
    /// The cut of a mesh that the library already holds. A peer may leave the halves in its own mesh type.
    Prepared,
}

pub struct TimedCut {
    pub seconds: f64,
    /// The front and the back, with their caps.
    pub halves: [Soup; 2],
}

/// Cuts one mesh, whole, with each plane in turn. An error says why it could not.
pub type PlaneCutter<'a> = Box<dyn FnMut(&[Plane]) -> Result<Vec<TimedCut>, String> + 'a>;
