//! Says whether an answer is right. It sees only arrays, and judges us as it does the peers.

use meshblade::{Plane, Ray};
use meshblade_testkit::vector::{V3, area, dot, length, mix, sub, wide};
use meshblade_testkit::{Soup, check};

use crate::cases::PlainRay;
use crate::contenders::PlainHit;

pub type Verdict = Result<(), String>;

/// Of the whole mesh's unsigned volume or its area: far above f32's rounding, and far below a missing cap.
const CUT_TOLERANCE: f64 = 1e-4;

/// What a plane's two halves must measure, found by clipping each triangle alone.
///
/// Volumes are those of cones from a point of the plane. A cap adds nothing to them, so they are known for an open
/// mesh too. Caps are then checked by a closed surface's area vectors, which add up to zero.
pub struct ExpectedHalves {
    apex: V3,
    /// The front's, and the back's.
    volumes: [f64; 2],
    volume_slack: f64,
    /// `None` for an open mesh, whose halves need not be closed.
    area_slack: Option<f64>,
}

impl ExpectedHalves {
    pub fn new(soup: &Soup, is_closed: bool, plane: &Plane) -> Self {
        let vertex = wide(soup.positions[0]);
        let apex = mix(vertex, 1.0, plane.normal(), -plane.distance(vertex));
        let (mut volumes, mut unsigned_volume, mut surface) = ([0.0; 2], 0.0, 0.0);
        for corners in soup.corners() {
            let volume = cone_volume(apex, corners);
            let share = share_in_front(corners.map(|corner| plane.distance(corner)));
            volumes[0] += share * volume;
            volumes[1] += (1.0 - share) * volume;
            let triangle_area = length(area(corners));
            unsigned_volume += triangle_area * length(sub(corners[0], apex)) / 3.0;
            surface += triangle_area;
        }
        let area_slack = is_closed.then_some(CUT_TOLERANCE * surface);
        Self { apex, volumes, volume_slack: CUT_TOLERANCE * unsigned_volume, area_slack }
    }

    pub fn check(&self, halves: &[Soup; 2]) -> Verdict {
        for (half, expected) in halves.iter().zip(self.volumes) {
            let volume: f64 = half.corners().map(|corners| cone_volume(self.apex, corners)).sum();
            if !is_near(volume, expected, self.volume_slack) {
                return Err(format!("a half's volume is {volume:.5e}, and not {expected:.5e}"));
            }
            let opening = length(half.corners().fold([0.0; 3], |sum, corners| mix(sum, 1.0, area(corners), 1.0)));
            if self.area_slack.is_some_and(|slack| !is_near(opening, 0.0, slack)) {
                return Err(format!("a half of a closed mesh has an opening of area {opening:.3e}"));
            }
        }
        Ok(())
    }
}

/// Checks pieces of any number: their volumes add up to the mesh's, and each is closed if the mesh is.
pub fn check_pieces(whole: &Soup, plane: &Plane, pieces: impl Iterator<Item = Soup>, is_closed: bool) -> Verdict {
    let mut expected = ExpectedHalves::new(whole, is_closed, plane);
    expected.volumes = [expected.volumes[0] + expected.volumes[1], 0.0];
    let mut all = Soup::default();
    for piece in pieces {
        if is_closed && check::open_edges(&piece) > 0 {
            return Err("a piece of a closed mesh is open".into());
        }
        all = all.and(piece);
    }
    expected.check(&[all, Soup::default()])
}

/// Checks what a peer left after carving against what we did: it is closed, and has the same volume.
pub fn check_carved(theirs: &Soup, ours: &Soup, tool: &Soup) -> Verdict {
    let [found, expected, of_tool] = [theirs, ours, tool].map(check::volume);
    let opening = length(theirs.corners().fold([0.0; 3], |sum, corners| mix(sum, 1.0, area(corners), 1.0)));
    if !is_near(opening, 0.0, CUT_TOLERANCE * check::surface(tool)) {
        return Err(format!("it left an opening of area {opening:.3e}"));
    } else if !is_near(found, expected, 10.0 * CUT_TOLERANCE * of_tool) {
        return Err(format!("it left a volume of {found:.8e}, and meshblade {expected:.8e}"));
    }
    Ok(())
}

/// False for NaN.
fn is_near(value: f64, expected: f64, slack: f64) -> bool {
    (value - expected).abs() <= slack
}

fn cone_volume(apex: V3, corners: [V3; 3]) -> f64 {
    dot(area(corners), sub(corners[0], apex)) / 3.0
}

/// The share of a triangle's area that is in front of a plane, from its corners' heights over it.
fn share_in_front(mut heights: [f64; 3]) -> f64 {
    heights.sort_by(f64::total_cmp);
    let [low, middle, high] = heights;
    let tip = |tip: f64, a: f64, b: f64| tip / (tip - a) * tip / (tip - b);
    if high <= 0.0 {
        0.0
    } else if low >= 0.0 {
        1.0
    } else if middle <= 0.0 {
        tip(high, middle, low)
    } else {
        1.0 - tip(low, middle, high)
    }
}

/// Peers that are not watertight lose a ray at an edge now and then. That is their design, and no wrong answer.
const STRAY_SHARE: f64 = 1e-3;

/// Checks hits against reference ones. `slack` is a distance. Where triangles coincide, either may be named.
pub fn check_hits(hits: &[PlainHit], reference: &[PlainHit], slack: f32) -> Verdict {
    let are_near = |a: &[f32], b: &[f32]| a.iter().zip(b).all(|(a, b)| (a - b).abs() < 0.02);
    let agrees = |hit: &PlainHit, reference: &PlainHit| {
        if hit.is_miss() || reference.is_miss() {
            return hit.is_miss() == reference.is_miss();
        }
        let fields_agree = dot(wide(hit.normal), wide(reference.normal)).abs() > 0.99
            && hit.barycentric.zip(reference.barycentric).is_none_or(|(a, b)| are_near(&a, &b));
        (hit.t - reference.t).abs() <= slack && (hit.triangle != reference.triangle || fields_agree)
    };
    let strays = hits.iter().zip(reference).filter(|(hit, reference)| !agrees(hit, reference)).count();
    if strays as f64 > STRAY_SHARE * hits.len() as f64 {
        return Err(format!("{strays} of {} hits differ", hits.len()));
    }
    Ok(())
}

/// Checks a sample of hits by trying every triangle, so that they can serve as the reference.
pub fn check_hits_by_brute_force(soup: &Soup, rays: &[PlainRay], hits: &[PlainHit], slack: f32) -> Verdict {
    let samples = (5_000_000 / soup.triangles.len()).clamp(8, 500);
    // An odd step does not keep to one column of the picture.
    for (ray, hit) in rays.iter().zip(hits).step_by((rays.len() / samples) | 1) {
        let ray = Ray::new(ray.origin, ray.direction).unwrap();
        // A ray may go either way at an edge, so the hit lies between those of widened and narrowed triangles.
        let [least, most] = [1e-4, -1e-4]
            .map(|margin| check::hits(soup, &ray, margin).first().map_or(f32::INFINITY, |&(t, _)| t as f32));
        if !(least - slack..=most + slack).contains(&hit.t) {
            return Err(format!("a hit is at {}, and not {most}", hit.t));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use meshblade_testkit::shapes::{cube, cuboid};

    use super::*;

    #[test]
    fn halves_that_are_swapped_misplaced_or_uncapped_are_wrong() {
        let expected = ExpectedHalves::new(&cube(), true, &Plane::new([1, 0, 0], 0.25).unwrap());
        let halves_at = |x: f64| [cuboid([x, 0.0, 0.0], [1.0; 3]), cuboid([0.0; 3], [x, 1.0, 1.0])];
        assert_eq!(expected.check(&halves_at(0.25)), Ok(()));
        assert!(expected.check(&halves_at(0.26)).is_err());

        let [mut front, back] = halves_at(0.25);
        assert!(expected.check(&[back.clone(), front.clone()]).is_err());
        front.triangles.retain(|triangle| triangle.iter().any(|&vertex| front.positions[vertex as usize][0] > 0.25));
        assert!(expected.check(&[front, back]).unwrap_err().contains("opening"));
    }

    #[test]
    fn a_hit_with_any_field_wrong_is_wrong() {
        let hit = PlainHit { t: 2.0, triangle: 7, barycentric: Some([0.2, 0.5]), normal: [0.0, 0.0, 1.0] };
        assert_eq!(check_hits(&[hit], &[hit], 1e-3), Ok(()));
        for wrong in [
            PlainHit::MISS,
            PlainHit { t: 2.1, ..hit },
            PlainHit { barycentric: Some([0.5, 0.2]), ..hit },
            PlainHit { normal: [1.0, 0.0, 0.0], ..hit },
        ] {
            assert!(check_hits(&[wrong], &[hit], 1e-3).is_err());
        }
    }
}
