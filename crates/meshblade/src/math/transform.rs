use super::vector::{Vec3, cross, dot, length, scale, sub, to_f64, unit};
use crate::error::{Result, require};

/// An invertible affine map, usually from an object's space to the world. It may stretch, shear and mirror.
///
/// ```
/// let doubled_and_raised = meshblade::Transform::from_parts([0, 5, 0], [0, 0, 0, 1], [2, 2, 2])?;
/// assert_eq!(doubled_and_raised.point([1, 1, 1]), [2.0, 7.0, 2.0]);
/// assert_eq!(doubled_and_raised.inverse().point([2, 7, 2]), [1.0; 3]);
/// # Ok::<(), meshblade::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    rows: [[f64; 4]; 3],
    /// The rows of the inverse of the linear part.
    inverse: [Vec3; 3],
    determinant: f64,
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

#[inline(always)]
fn linear(row: &[f64; 4]) -> Vec3 {
    [row[0], row[1], row[2]]
}

impl Transform {
    /// Leaves every point where it is.
    pub const IDENTITY: Self = Self {
        rows: [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]],
        inverse: [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
        determinant: 1.0,
    };

    /// From the four columns of a matrix, the translation last: glam's `to_cols_array_2d`, and the order of glTF.
    pub fn from_columns<T: Into<f64> + Copy>(columns: [[T; 4]; 4]) -> Result<Self> {
        let row = |r: usize| columns.map(|column| column[r].into());
        // Engines' f32 inverses leave rounding in the last row.
        let affine = row(3).iter().zip([0.0, 0.0, 0.0, 1.0]).all(|(found, wanted)| (found - wanted).abs() < 1e-4);
        require(affine, "transform", "its last row is not 0, 0, 0, 1")?;
        Self::from_rows([row(0), row(1), row(2)])
    }

    /// Scales, then rotates by a quaternion (x, y, z, w), then translates.
    pub fn from_parts<T: Into<f64>>(translation: [T; 3], rotation: [T; 4], scale: [T; 3]) -> Result<Self> {
        let (t, s, [x, y, z, w]) = (to_f64(translation), to_f64(scale), rotation.map(Into::into));
        let k = 2.0 / (x * x + y * y + z * z + w * w);
        require(k.is_normal(), "transform", "its rotation has no length, or is not finite")?;
        let turn = [
            [1.0 - k * (y * y + z * z), k * (x * y - z * w), k * (x * z + y * w)],
            [k * (x * y + z * w), 1.0 - k * (x * x + z * z), k * (y * z - x * w)],
            [k * (x * z - y * w), k * (y * z + x * w), 1.0 - k * (x * x + y * y)],
        ];
        Self::from_rows([0, 1, 2].map(|r| [turn[r][0] * s[0], turn[r][1] * s[1], turn[r][2] * s[2], t[r]]))
    }

    /// Only moves.
    pub fn from_translation(translation: [impl Into<f64>; 3]) -> Result<Self> {
        Self::from_parts(to_f64(translation), [0.0, 0.0, 0.0, 1.0], [1.0; 3])
    }

    pub(crate) fn from_rows(rows: [[f64; 4]; 3]) -> Result<Self> {
        require(
            rows.as_flattened().iter().all(|x| x.abs() < 1e20),
            "transform",
            "a number is not finite, or over 1e20",
        )?;
        let [a, b, c] = [0, 1, 2].map(|k| rows.map(|row| row[k]));
        let determinant = dot(a, cross(b, c));
        let inverse = [cross(b, c), cross(c, a), cross(a, b)].map(|row| scale(row, 1.0 / determinant));
        require(
            inverse.as_flattened().iter().all(|x| x.abs() < 1e20),
            "transform",
            "it flattens space (a scale of 0)",
        )?;
        Ok(Self { rows, inverse, determinant })
    }

    /// The four columns of the matrix, the translation last.
    pub fn to_columns(&self) -> [[f64; 4]; 4] {
        [0, 1, 2, 3].map(|k| [self.rows[0][k], self.rows[1][k], self.rows[2][k], f64::from(k == 3)])
    }

    /// The map that undoes this one.
    pub fn inverse(&self) -> Self {
        let shift = self.local_point([0.0; 3]);
        Self {
            rows: [0, 1, 2].map(|r| [self.inverse[r][0], self.inverse[r][1], self.inverse[r][2], shift[r]]),
            inverse: self.rows.each_ref().map(linear),
            determinant: 1.0 / self.determinant,
        }
    }

    /// This map, followed by `outer`.
    pub fn then(&self, outer: &Self) -> Result<Self> {
        Self::from_rows(outer.rows.map(|row| {
            [0, 1, 2, 3].map(|k| dot(linear(&row), self.rows.map(|inner| inner[k])) + if k == 3 { row[3] } else { 0.0 })
        }))
    }

    /// The same placement for a mesh whose origin is moved to `pivot`, so that nothing jumps.
    pub fn about(&self, pivot: [impl Into<f64>; 3]) -> Self {
        let (mut moved, origin) = (*self, self.point(pivot));
        (0..3).for_each(|r| moved.rows[r][3] = origin[r]);
        moved
    }

    /// Maps a point.
    #[inline]
    pub fn point(&self, point: [impl Into<f64>; 3]) -> [f64; 3] {
        let [x, y, z] = self.vector(point);
        [x + self.rows[0][3], y + self.rows[1][3], z + self.rows[2][3]]
    }

    /// Maps a direction or a difference of points.
    #[inline]
    pub fn vector(&self, vector: [impl Into<f64>; 3]) -> [f64; 3] {
        let vector = to_f64(vector);
        [dot(linear(&self.rows[0]), vector), dot(linear(&self.rows[1]), vector), dot(linear(&self.rows[2]), vector)]
    }

    /// Maps a normal, by the inverse transpose, to a unit vector. Zero stays zero.
    #[inline]
    pub fn normal(&self, normal: [impl Into<f64>; 3]) -> [f64; 3] {
        unit(self.covector(to_f64(normal))).unwrap_or([0.0; 3])
    }

    /// Maps by the inverse transpose.
    #[inline]
    pub(crate) fn covector(&self, normal: Vec3) -> Vec3 {
        let [a, b, c] = self.inverse;
        let along = |k: usize| dot([a[k], b[k], c[k]], normal);
        [along(0), along(1), along(2)]
    }

    /// The factor by which volumes grow; negative for a mirror.
    pub fn determinant(&self) -> f64 {
        self.determinant
    }

    pub(crate) fn rows(&self) -> &[[f64; 4]; 3] {
        &self.rows
    }

    /// Those of the inverse of its linear part.
    pub(crate) fn inverse_rows(&self) -> [Vec3; 3] {
        self.inverse
    }

    /// With this inverse and determinant, if they differ from its own by rounding alone.
    pub(crate) fn rounded_as(self, inverse: [Vec3; 3], determinant: f64) -> Self {
        let is_near = |(ours, given): (&Vec3, Vec3)| length(sub(*ours, given)) <= 1e-9 * length(*ours);
        let agrees =
            self.inverse.iter().zip(inverse).all(is_near) && (determinant / self.determinant - 1.0).abs() <= 1e-9;
        if agrees { Self { inverse, determinant, ..self } } else { self }
    }

    /// A length in the world, in the object's units. An uneven scale counts as its geometric mean.
    pub(crate) fn local_length(&self, length: f64) -> f64 {
        if length == 0.0 { 0.0 } else { length * (1.0 / libm::cbrt(self.determinant.abs())) }
    }

    /// No length shrinks to less than this share of itself. It is exact when the axes stay at right angles.
    pub(crate) fn least_stretch(&self) -> f64 {
        let row_sum = |row: &Vec3| self.inverse.iter().map(|other| dot(*row, *other).abs()).sum::<f64>();
        1.0 / self.inverse.iter().map(row_sum).fold(0.0, f64::max).sqrt()
    }

    /// Subtracts the translation first, so a small object far from the origin keeps its digits.
    #[inline]
    pub(crate) fn local_point(&self, point: Vec3) -> Vec3 {
        self.local_vector(sub(point, [self.rows[0][3], self.rows[1][3], self.rows[2][3]]))
    }

    #[inline]
    pub(crate) fn local_vector(&self, vector: Vec3) -> Vec3 {
        [dot(self.inverse[0], vector), dot(self.inverse[1], vector), dot(self.inverse[2], vector)]
    }
}
