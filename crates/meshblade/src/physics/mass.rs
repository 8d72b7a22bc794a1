use super::moments;
use crate::collections::bits;
use crate::math::vector::{Vec3, add, area_vector, cross, dot, length, scale, sub, unit};
use crate::math::{Moments, Transform};
use crate::mesh::Mesh;

/// A mesh's mass properties at density 1.
///
/// ```
/// # let mesh = meshblade_testkit::shapes::cube().mesh();
/// let mass = mesh.mass(); // of a unit cube
/// assert!((mass.volume() - 1.0).abs() < 1e-9 && (mass.inertia()[0][0] - 1.0 / 6.0).abs() < 1e-9);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mass {
    pub(crate) volume: f64,
    pub(crate) center: Vec3,
    /// The integrals of products of offsets from the centre.
    pub(crate) spread: [Vec3; 3],
    pub(crate) is_estimate: bool,
}

impl Mesh {
    /// Volume, centre and inertia in the mesh's own space, as posed. [`Mass::transformed`] places them.
    /// An open mesh gets an estimate: as if its openings were closed, or as a thin sheet. A [`Model`](crate::Model)
    /// always has a volume above 0.
    pub fn mass(&self) -> Mass {
        let exact = self.is_closed().then(|| moments::of_solid(self));
        // A model may be closed and still have no volume, as when its faces are doubled, or be inside out.
        let is_model = self.data.layout.model.is_some();
        let least_volume = if is_model {
            self.tolerance() * dot(self.bounds().size(), self.bounds().size())
        } else {
            f64::NEG_INFINITY
        };
        let exact = exact.filter(|(moments, _)| moments.volume > least_volume);
        let (mut moments, origin) = exact.unwrap_or_else(|| moments::estimate(self));
        if is_model && moments.volume < 0.0 {
            moments = moments.scaled(-1.0);
        }
        let is_estimate = exact.is_none();
        let (bounds, offset) = (self.bounds(), scale(moments.first, 1.0 / moments.volume));
        let mut mass = Mass { volume: moments.volume, center: add(origin, offset), spread: [[0.0; 3]; 3], is_estimate };
        // Shells whose volumes cancel have no centre of their own.
        if (0..3).all(|k| bounds.min[k] <= mass.center[k] && mass.center[k] <= bounds.max[k]) {
            for (product, [i, j]) in moments.second.into_iter().zip(Moments::PAIRS) {
                mass.spread[i][j] = (product - moments.first[i] * offset[j]) * moments.volume.signum();
                mass.spread[j][i] = mass.spread[i][j];
            }
        } else {
            mass.center = bounds.center();
            (0..3).for_each(|k| mass.spread[k][k] = mass.volume.abs() * bounds.size()[k] * bounds.size()[k] / 12.0);
        }
        mass
    }

    /// The area of its surface, as posed and placed.
    pub fn area(&self, to_world: &Transform) -> f64 {
        let mut sum = 0.0;
        for id in self.data.clusters.ids() {
            for lane in bits(self.data.drawn_lanes(id)) {
                sum += length(area_vector(self.corners(id, lane).map(|corner| to_world.vector(corner))));
            }
        }
        sum / 2.0
    }
}

impl Mass {
    /// Negative for a mesh that is inside out. A mirror does not change the sign.
    pub fn volume(&self) -> f64 {
        self.volume
    }

    /// The centre of mass.
    pub fn center(&self) -> [f64; 3] {
        self.center
    }

    /// Whether the mesh is open, so that it has no true volume.
    pub fn is_estimate(&self) -> bool {
        self.is_estimate
    }

    /// The same properties once the mesh is transformed, with any scale.
    pub fn transformed(&self, transform: &Transform) -> Self {
        let (growth, half) = (transform.determinant().abs(), self.spread.map(|row| transform.vector(row)));
        let spread = [0, 1, 2].map(|k| scale(transform.vector(half.map(|row| row[k])), growth));
        Self { volume: self.volume * growth, center: transform.point(self.center), spread, ..*self }
    }

    /// Of one or more bodies together, by the parallel axis theorem.
    pub(super) fn of_all<'a>(parts: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let weight = |part: &Self| part.volume.abs().max(f64::MIN_POSITIVE);
        let all_weight: f64 = parts.clone().map(weight).sum();
        let center = parts.clone().fold([0.0; 3], |sum, part| add(sum, scale(part.center, weight(part) / all_weight)));
        parts.fold(Self { volume: 0.0, center, spread: [[0.0; 3]; 3], is_estimate: false }, |sum, part| {
            let offset = sub(part.center, center);
            let spread =
                [0, 1, 2].map(|k| add(add(sum.spread[k], part.spread[k]), scale(offset, offset[k] * weight(part))));
            Self { volume: sum.volume + part.volume, center, spread, is_estimate: sum.is_estimate || part.is_estimate }
        })
    }

    /// The inertia tensor about the centre.
    pub fn inertia(&self) -> [[f64; 3]; 3] {
        let spread = &self.spread;
        let entry = |i: usize, j: usize| match i == j {
            true => spread[(i + 1) % 3][(i + 1) % 3] + spread[(i + 2) % 3][(i + 2) % 3],
            false => 0.0 - spread[i.min(j)][i.max(j)],
        };
        [0, 1, 2].map(|i| [0, 1, 2].map(|j| entry(i, j)))
    }

    /// The principal moments, and the rotation (x, y, z, w) that takes the x, y and z axes to their axes.
    pub fn principal(&self) -> ([f64; 3], [f64; 4]) {
        // Jacobi's method, with the rotations gathered in a quaternion.
        let (inertia, mut turn) = (self.inertia(), [0.0, 0.0, 0.0, 1.0]);
        let seen_from = |turn: [f64; 4]| {
            let frame = Transform::from_parts([0.0; 3], turn, [1.0; 3]).unwrap_or_default();
            let axes = [[1, 0, 0], [0, 1, 0], [0, 0, 1]].map(|axis| frame.vector(axis));
            axes.map(|a| axes.map(|b| dot(a, inertia.map(|row| dot(row, b)))))
        };
        for axis in (0..3).cycle().take(18) {
            let (tensor, i, j) = (seen_from(turn), (axis + 1) % 3, (axis + 2) % 3);
            if tensor[i][j].abs() > 1e-14 * (tensor[i][i] + tensor[j][j]).abs() {
                let (sin, cos) = libm::sincos(libm::atan(2.0 * tensor[i][j] / (tensor[i][i] - tensor[j][j])) / 4.0);
                let (imaginary, mut step) = ([turn[0], turn[1], turn[2]], [0.0; 3]);
                step[axis] = sin;
                let [x, y, z] = add(add(scale(imaginary, cos), scale(step, turn[3])), cross(imaginary, step));
                turn = [x, y, z, turn[3] * cos - dot(imaginary, step)];
            }
        }
        let tensor = seen_from(turn);
        ([0, 1, 2].map(|k| tensor[k][k]), turn)
    }
}

/// How a rigid body moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion {
    /// Its centre of mass.
    pub center: [f64; 3],
    /// The velocity of that point.
    pub linear: [f64; 3],
    /// Its axis of spin, with a length in radians for each unit of time.
    pub angular: [f64; 3],
}

impl Motion {
    /// The motion that a piece with this centre of mass inherits.
    pub fn inherited(&self, center: [f64; 3]) -> Self {
        Self { center, linear: add(self.linear, cross(self.angular, sub(center, self.center))), angular: self.angular }
    }

    /// With this much more speed along a direction, such as a piece's push.
    pub fn pushed(&self, direction: [f64; 3], speed: f64) -> Self {
        Self { linear: add(self.linear, scale(unit(direction).unwrap_or_default(), speed)), ..*self }
    }
}
