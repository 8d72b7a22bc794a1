//! From the rigid body that was cut to the bodies of its pieces.
//!
//! The parent is taken to be evenly dense, so each piece gets mass by its volume. It moves as its part of the parent
//! did, which conserves momentum, and is then pushed away from the cut.

use super::{Mass, Motion};

/// What pieces inherit from the rigid body that was cut.
///
/// ```
/// use meshblade::{Mesh, Motion, ParentBody};
///
/// let positions = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 6.0]];
/// let piece = Mesh::builder(&positions, &[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]).build()?;
///
/// // The piece has a volume of 1, and comes from a body of 20 kg with a volume of 4.
/// let parent = ParentBody::new(1.0, Motion::default()).weighing(20.0, 4.0);
/// let body = parent.piece(&piece.mass(), [0.0, 1.0, 0.0], 0.5);
/// assert!((body.mass - 5.0).abs() < 1e-6 && body.motion.linear == [0.0, 0.5, 0.0]);
/// # Ok::<(), meshblade::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ParentBody {
    density: f64,
    motion: Motion,
}

/// What a physics engine needs to set a piece going, in the space of the [`Mass`] that it was made from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PieceBody {
    /// Never negative, even for a mesh that is inside out.
    pub mass: f64,
    /// The principal moments of inertia. Never negative.
    pub moments: [f64; 3],
    /// The rotation (x, y, z, w) that takes the x, y and z axes to the axes of the moments.
    pub rotation: [f64; 4],
    /// Its centre of mass, and its velocities.
    pub motion: Motion,
}

impl ParentBody {
    /// A body with this mass for each unit of volume, which moves so.
    pub fn new(density: f64, motion: Motion) -> Self {
        Self { density, motion }
    }

    /// With the density at which `volume` has this `mass`. The volume is that of the whole body: what was
    /// [cut](crate::Changes::cut_volume), and any other meshes that it has. The density stays as it was if the two
    /// give none, as for a static body of infinite mass.
    #[must_use]
    pub fn weighing(self, mass: f64, volume: f64) -> Self {
        let density = mass / volume.abs();
        if density.is_normal() && density > 0.0 { Self { density, ..self } } else { self }
    }

    /// The mass of so much of it, such as of the meshes that were not cut.
    pub fn mass_of(&self, volume: f64) -> f64 {
        self.density * volume.abs()
    }

    /// The body of a piece, which leaves the cut along its `push` with this much more `speed`.
    pub fn piece(&self, mass: &Mass, push: [f64; 3], speed: f64) -> PieceBody {
        let (moments, rotation) = mass.principal();
        PieceBody {
            mass: self.mass_of(mass.volume()),
            moments: moments.map(|moment| self.density * moment.abs()),
            rotation,
            motion: self.motion.inherited(mass.center()).pushed(push, speed),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mesh::Mesh;

    /// A tetrahedron with a volume of 1, whose centre is at (0.25, 0.25, 1.5).
    fn tetrahedron(is_inside_out: bool) -> Mass {
        let positions = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 6.0]];
        let triangles = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]
            .map(|[a, b, c]: [u32; 3]| if is_inside_out { [a, c, b] } else { [a, b, c] });
        Mesh::builder(&positions, &triangles).build().unwrap().mass()
    }

    fn assert_near<const N: usize>(found: [f64; N], wanted: [f64; N]) {
        assert!(found.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-6), "{found:?} is not {wanted:?}");
    }

    #[test]
    fn a_piece_moves_as_its_part_of_the_parent_did_and_is_pushed() {
        let motion = Motion { center: [0.25, 0.25, 0.5], linear: [0.0, 0.0, 1.0], angular: [0.0, 2.0, 0.0] };
        let body = ParentBody::new(1.0, motion).piece(&tetrahedron(false), [0.0, -1.0, 0.0], 0.5);
        assert_near(body.motion.linear, [2.0, -0.5, 1.0]);
        assert_eq!(body.motion.angular, motion.angular);
    }

    #[test]
    fn mass_and_inertia_follow_the_density_whatever_the_winding() {
        let parent = ParentBody::new(1.0, Motion::default()).weighing(12.0, 4.0);
        for is_inside_out in [false, true] {
            let body = parent.piece(&tetrahedron(is_inside_out), [0.0; 3], 1.0);
            assert_near([body.mass], [3.0]);
            assert_near(body.moments, tetrahedron(false).principal().0.map(|moment| 3.0 * moment));
        }
    }

    #[test]
    fn a_mass_that_gives_no_density_leaves_the_old_one() {
        let parent = ParentBody::new(7.0, Motion::default());
        for (mass, volume) in [(0.0, 1.0), (-1.0, 1.0), (1.0, 0.0), (f64::INFINITY, 1.0), (f64::NAN, 1.0)] {
            assert_eq!(parent.weighing(mass, volume).mass_of(2.0), 14.0);
        }
    }
}
