//! Affine maps as engines give them, which unlike a [`Transform`] may flatten space.

use super::Transform;
use super::vector::{cross, scale, unit};
use crate::error::Result;

/// Four columns, the translation last.
pub type Matrix = [[f64; 4]; 4];

pub const IDENTITY: Matrix = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]];

pub fn product(outer: &Matrix, inner: &Matrix) -> Matrix {
    inner.map(|column| [0, 1, 2, 3].map(|row| (0..4).map(|k| outer[k][row] * column[k]).sum()))
}

pub fn inverse(matrix: &Matrix) -> Option<Matrix> {
    Transform::from_columns(*matrix).ok().map(|transform| transform.inverse().to_columns())
}

impl Transform {
    /// As [`from_columns`](Self::from_columns), for a matrix that may flatten space, as that of a disc with a scale of 0 does.
    /// What it flattens is given a `thickness`, as a share of its largest scale.
    pub fn thickened(mut columns: [[f64; 4]; 4], thickness: f64) -> Result<Self> {
        if let Ok(transform) = Self::from_columns(columns) {
            return Ok(transform);
        }
        let least = thickness * columns[..3].as_flattened().iter().fold(1e-6, |size: f64, x| size.max(x.abs()));
        let axes = [0, 1, 2].map(|k| [columns[k][0], columns[k][1], columns[k][2]]);
        let mut flat_axes = (0..3).filter(|k| axes[*k] == [0.0; 3]);
        match flat_axes.find_map(|k| Some((k, unit(cross(axes[(k + 1) % 3], axes[(k + 2) % 3]))?))) {
            Some((k, normal)) => columns[k][..3].copy_from_slice(&scale(normal, least)),
            // A nudge that no usual matrix cancels.
            None => (0..3).for_each(|k| {
                columns[k][k] += least;
                columns[k][(k + 1) % 3] += 0.7 * least;
            }),
        }
        Self::from_columns(columns)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flat_matrix_is_thickened_along_its_normal_and_no_other_is_changed() {
        let disc = [[0.0, 2.0, 0.0, 0.0], [0.0; 4], [0.0, 0.0, 4.0, 0.0], [7.0, 0.0, 0.0, 1.0]];
        assert_eq!(Transform::thickened(disc, 0.25).unwrap().point([1, 1, 1]), [6.0, 2.0, 4.0]);
        assert_eq!(Transform::thickened(IDENTITY, 0.25).unwrap(), Transform::IDENTITY);
        assert!(Transform::thickened([[0.0; 4], [0.0; 4], [0.0; 4], IDENTITY[3]], 1e-9).is_ok());
        assert!(Transform::thickened([[f64::NAN; 4]; 4], 1e-9).is_err());
    }
}
