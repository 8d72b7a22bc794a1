//! The rays of a batch that are under way together, and what they have hit so far.

use fearless_simd::Simd;

use super::Goal;
use super::packet::trace_packet;
use super::stream::Stream;
use crate::bvh::{BUNDLE_SIZE, Beam, Bundle, GivenRays, Lanes, TargetBox};
use crate::collections::{Id, bits, prefetch};
use crate::ids::ClusterId;
use crate::math::Aabb;
use crate::math::vector::{largest, to_f32};
use crate::mesh::Mesh;
use crate::query::kernel::{Place, tie_order};
use crate::query::{Hit, Target};
use crate::simd::dispatch_wide;

/// Enough rays for a stream's steps to overlap, and few enough to stay in the nearest cache.
pub const WAVE_SIZE: usize = 256;
const BUNDLES: usize = WAVE_SIZE / BUNDLE_SIZE;

pub(super) type Bundles = [Traced; BUNDLES];

/// A ray's bundle, and its lane there.
#[inline(always)]
pub(super) fn locate(ray: u32) -> (usize, usize) {
    (ray as usize / BUNDLE_SIZE % BUNDLES, ray as usize % BUNDLE_SIZE)
}

/// A packet needs this many rays, and a beam that meets no more than about this many clusters of a surface.
const WORTH_A_PACKET: (u32, f32) = (4, 6.0);

/// A mesh with more triangles is mostly out of the cache, so that it pays to ask for much of it at once.
pub(super) const MOST_IN_CACHE: usize = 20_000;

/// A hit's triangle, weights and `t`.
type Found = (Place, [f32; 3], f64);

/// A bundle, and the best hit of each of its rays.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Traced {
    pub rays: Bundle,
    pub depths: Lanes<f32>,
    /// From the depths, at the end.
    t: Lanes<f64>,
    pub weights: [Lanes<f32>; 3],
    pub clusters: Lanes<u32>,
    /// Each triangle's lane in its cluster.
    pub triangles: Lanes<u32>,
    /// The rays that have a hit.
    pub hit: u32,
    /// Those that wait for the stream.
    pub scattered: u32,
    /// Those that must be traced alone.
    pub unknown: u32,
}

impl Traced {
    #[inline(always)]
    pub fn place(&self, lane: usize) -> Place {
        (ClusterId::from_raw(self.clusters[lane]), self.triangles[lane])
    }

    #[inline(always)]
    fn found(&self, lane: usize) -> Found {
        (self.place(lane), [self.weights[0][lane], self.weights[1][lane], self.weights[2][lane]], self.t[lane])
    }

    #[inline(always)]
    pub fn set_hit(&mut self, lane: usize, (cluster, triangle): Place, weights: [f32; 3]) {
        [self.weights[0][lane], self.weights[1][lane], self.weights[2][lane]] = weights;
        (self.clusters[lane], self.triangles[lane]) = (cluster.raw(), triangle);
        self.hit |= 1 << lane;
    }

    /// Whether a triangle that is just as deep as a ray's hit takes its place.
    #[cold]
    pub fn loses_tie(&self, mesh: &Mesh, lane: usize, other: Place) -> bool {
        tie_order(&mesh.data, other) < tie_order(&mesh.data, self.place(lane))
    }
}

/// What every bundle needs to know of the mesh.
#[derive(Default)]
struct Aim {
    target_box: TargetBox,
    bounds: Aabb,
    center: [f32; 3],
    /// About how wide a cluster is.
    cluster_width: f32,
}

/// It is large, and meant to be used for one wave after another.
pub struct Wave {
    /// The next bundle's rays.
    pub(super) given: GivenRays,
    bundles: Bundles,
    count: usize,
    goal: Goal,
    aim: Aim,
    /// Cleared only once a ray needs it.
    stream: Option<Stream>,
}

impl Default for Wave {
    #[inline(always)]
    fn default() -> Self {
        let bundles = [Traced::default(); BUNDLES];
        Self { given: GivenRays::default(), bundles, count: 0, goal: Goal::Nearest, aim: Aim::default(), stream: None }
    }
}

impl Wave {
    pub(super) fn start(&mut self, mesh: &Mesh, goal: Goal) {
        let bounds = mesh.bounds();
        let cluster_width = (1.5 * largest(bounds.size()) / (mesh.data.clusters.len() as f64).sqrt()) as f32;
        let (target_box, center) = (TargetBox::at(&bounds), to_f32(bounds.center()));
        self.aim = Aim { target_box, bounds: Aabb::enclosing(&bounds), center, cluster_width };
        (self.count, self.goal) = (0, goal);
    }

    /// Takes the given rays in `lanes`, and traces those that make packets. The rays in `lone_lanes` go alone.
    pub(super) fn add_bundle(&mut self, mesh: &Mesh, lanes: u32, lone_lanes: u32) {
        let traced = &mut self.bundles[self.count];
        (traced.hit, traced.scattered, traced.unknown) = (0, 0, lanes | lone_lanes);
        dispatch_wide!(simd => self.trace_packets(simd, mesh, lanes));
        self.count += 1;
    }

    #[inline(always)]
    fn trace_packets<S: Simd>(&mut self, simd: S, mesh: &Mesh, lanes: u32) {
        let (traced, aim, (fewest_rays, most_clusters)) = (&mut self.bundles[self.count], &self.aim, WORTH_A_PACKET);
        let (usable, direction) = traced.rays.take(simd, &self.given, lanes, &aim.target_box);
        traced.unknown &= !usable;
        traced.scattered = usable & traced.rays.aim(simd, direction, &aim.bounds);
        if traced.scattered == 0 {
            return;
        }
        traced.rays.set_shears(simd, &self.given, direction);
        // A camera's rays have a second heading where they straddle an axis or a diagonal.
        let mut untried = traced.scattered;
        for _ in 0..2 {
            if untried.count_ones() < fewest_rays {
                return;
            }
            let heading = traced.rays.heading(untried.trailing_zeros() as usize % BUNDLE_SIZE);
            let alike = untried & traced.rays.lanes_with(simd, heading);
            untried &= !alike;
            if alike.count_ones() >= fewest_rays {
                let beam = Beam::around(simd, &traced.rays, heading, alike);
                let [across, down] = beam.widths_at(aim.center);
                if (1.0 + across / aim.cluster_width) * (1.0 + down / aim.cluster_width) <= most_clusters {
                    trace_packet(simd, mesh, self.goal, traced, &beam, alike);
                    traced.scattered &= !alike;
                }
            }
        }
    }

    /// Traces the rays that made no packet, and completes all hits.
    pub(super) fn finish(&mut self, mesh: &Mesh) {
        dispatch_wide!(simd => {
            if self.bundles[..self.count].iter().any(|traced| traced.scattered != 0) {
                let stream = self.stream.get_or_insert_with(Stream::default);
                stream.trace(simd, mesh, self.goal, &mut self.bundles, self.count);
                self.fetch_faces(mesh);
            }
            for traced in self.bundles[..self.count].iter_mut().filter(|traced| traced.hit != 0) {
                for lane in 0..BUNDLE_SIZE {
                    traced.t[lane] = traced.rays.t_scale(lane).ray_t(traced.depths[lane]);
                }
            }
        });
    }

    /// Nearly every caller asks which triangle was hit.
    #[inline(always)]
    fn fetch_faces(&self, mesh: &Mesh) {
        if self.goal == Goal::Nearest && mesh.data.stored_count > MOST_IN_CACHE {
            for traced in &self.bundles[..self.count] {
                prefetch(bits(traced.hit.into()).map(|lane| tie_order(&mesh.data, traced.place(lane % BUNDLE_SIZE)).0));
            }
        }
    }

    /// Lets `trace_alone` answer the rays that are unknown, and those whose hits `is_wanted` refuses.
    pub(super) fn settle<'a>(
        &mut self,
        target: Target<'a>,
        is_wanted: Option<impl Fn(usize, &Hit<'a>) -> bool>,
        trace_alone: &dyn Fn(usize) -> Option<Hit<'a>>,
    ) {
        for (traced, first) in self.bundles[..self.count].iter_mut().zip((0..).step_by(BUNDLE_SIZE)) {
            if let Some(is_wanted) = &is_wanted {
                for lane in bits((traced.hit & !traced.unknown).into()) {
                    let (place, weights, t) = traced.found(lane);
                    traced.unknown |= u32::from(!is_wanted(first + lane, &target.hit(place, weights, t))) << lane;
                }
            }
            traced.hit &= !traced.unknown;
            for lane in bits(traced.unknown.into()) {
                if let Some(hit) = trace_alone(first + lane) {
                    traced.set_hit(lane, hit.place(), hit.weights);
                    traced.t[lane] = hit.t;
                }
            }
        }
    }

    #[inline(always)]
    pub fn found(&self, ray: usize) -> Option<Found> {
        let (bundle, lane) = locate(ray as u32);
        let traced = &self.bundles[bundle];
        if traced.hit >> lane & 1 == 1 { Some(traced.found(lane)) } else { None }
    }
}
