//! What [`CutOptions::keep`] does with a mesh that is not cut.

use crate::tools::{CutOptions, Outcome, Shape, Sides};

impl Outcome {
    /// If a mesh that was missed belongs in the result as it is: its sides. `None` for one that was cut.
    ///
    /// Planes divide all of space, so [`keep`](CutOptions::keep) drops a mesh that is on the other side of any. A
    /// blade or a swipe does nothing to what it does not touch, so that mesh stays, and has no sides.
    pub fn kept_whole(&self, shape: &Shape, options: &CutOptions) -> Option<Sides> {
        let Self::Missed(sides) = *self else { return None };
        if !shape.is_endless() {
            return Some(Sides::default());
        }
        options.keep.is_none_or(|keep| sides.iter().all(|side| side == keep)).then_some(sides)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{Plane, Side};
    use crate::mesh::Mesh;
    use crate::tools::{Blade, Cutter, Pieces};

    /// The sides of a unit triangle in the plane z = 0, if it is kept whole.
    fn kept(shape: impl Into<Shape>, keep: Option<Side>) -> Option<Vec<Side>> {
        let mesh = Mesh::builder(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], &[[0, 1, 2]]).build().unwrap();
        let (shape, options) = (shape.into(), CutOptions { keep, ..CutOptions::default() });
        let outcome = Cutter::new().cut(&mesh, &shape, &options, &mut Pieces::new()).unwrap();
        outcome.kept_whole(&shape, &options).map(|sides| sides.iter().collect())
    }

    fn at_x(x: f64) -> Plane {
        Plane::new([1, 0, 0], x).unwrap()
    }

    #[test]
    fn planes_drop_a_mesh_that_is_on_the_other_side_of_any() {
        assert_eq!(kept(at_x(5.0), Some(Side::Back)), Some(vec![Side::Back]));
        assert_eq!(kept(at_x(5.0), Some(Side::Front)), None);
        assert_eq!(kept(Shape::planes(&[at_x(5.0)]).unwrap(), Some(Side::Front)), None);
        let slab = Shape::planes(&[at_x(5.0), at_x(-5.0)]).unwrap();
        assert_eq!(kept(slab.clone(), None), Some(vec![Side::Back, Side::Front]));
        assert_eq!(kept(slab, Some(Side::Back)), None);
    }

    #[test]
    fn a_blade_drops_nothing_that_it_misses() {
        let blade = Blade::new(&[[5, 0, 0], [5, 1, 0], [5, 0, 1]]).unwrap();
        for keep in [Side::Front, Side::Back] {
            assert_eq!(kept(blade, Some(keep)), Some(Vec::new()));
        }
    }

    #[test]
    fn a_mesh_that_was_cut_is_not_kept_whole() {
        assert_eq!(kept(at_x(0.5), None), None);
    }
}
