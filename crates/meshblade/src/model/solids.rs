//! Which primitives are one solid.
//!
//! An engine draws a model with one mesh for each material, and each of those alone is open. They close only when they
//! are cut together, which needs them to be in one space in every pose. So primitives are one solid when they have the
//! same parent, and are placed and deformed alike. Their order, and what other siblings do, make no difference.

/// One mesh that an engine draws, described by all that places it. Those that are equal are cut as one solid.
///
/// ```
/// use meshblade::{Primitive, Transform};
///
/// let here = Primitive::new(7).placed_by(Transform::IDENTITY.to_columns());
/// let there = Primitive::new(7).placed_by(Transform::from_translation([5, 0, 0])?.to_columns());
/// assert_eq!(Primitive::solids(&[here.clone(), there, here]), [vec![0, 2], vec![1]]);
/// # Ok::<(), meshblade::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Primitive {
    parent: u64,
    /// The bits of their numbers, and of any morph weights.
    matrices: Vec<u64>,
    joints: Vec<u64>,
    morph_count: usize,
}

impl Primitive {
    /// A rigid primitive below a node, which has any number that is its alone.
    pub fn new(parent: u64) -> Self {
        Self { parent, matrices: Vec::new(), joints: Vec::new(), morph_count: 0 }
    }

    /// With one more matrix that places it, as four columns: its transform, an instance's, or a bind matrix.
    pub fn placed_by(mut self, matrix: [[impl Into<f64>; 4]; 4]) -> Self {
        // Adding zero makes -0 into 0.
        self.matrices.extend(matrix.into_iter().flatten().map(|number| (number.into() + 0.0).to_bits()));
        self
    }

    /// With the numbers of the nodes that are its joints, in order. Two skins with the same joints are one rig.
    pub fn skinned_by(self, joints: impl IntoIterator<Item = u64>) -> Self {
        Self { joints: joints.into_iter().collect(), ..self }
    }

    /// With this many morph targets.
    pub fn morphed_by(self, morph_count: usize) -> Self {
        Self { morph_count, ..self }
    }

    /// With the weights that its morph targets now have, where an engine keeps those for each primitive.
    pub fn weighted_by(mut self, weights: &[f32]) -> Self {
        self.matrices.extend(weights.iter().map(|weight| f64::from(weight + 0.0).to_bits()));
        self.morphed_by(weights.len())
    }

    /// For each solid, the places of its primitives in the list. Both keep the list's order.
    pub fn solids(primitives: &[Self]) -> Vec<Vec<usize>> {
        let (mut solids, mut numbers) = (Vec::<Vec<usize>>::new(), std::collections::HashMap::new());
        for (place, primitive) in primitives.iter().enumerate() {
            let number = *numbers.entry(primitive).or_insert(solids.len());
            if number == solids.len() {
                solids.push(Vec::new());
            }
            solids[number].push(place);
        }
        solids
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(parent: u64, x: f64) -> Primitive {
        let columns = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [x, 0.0, 0.0, 1.0]];
        Primitive::new(parent).placed_by(columns)
    }

    #[test]
    fn siblings_in_one_space_are_one_solid_whatever_lies_between_them() {
        let primitives = [at(1, 0.0), at(2, 0.0), at(1, 3.0), at(1, -0.0), at(1, 3.0)];
        assert_eq!(Primitive::solids(&primitives), [vec![0, 3], vec![1], vec![2, 4]]);
    }

    #[test]
    fn primitives_that_deform_differently_are_apart() {
        let skinned = |joints: [u64; 2]| at(1, 0.0).skinned_by(joints);
        let primitives = [skinned([4, 5]), skinned([5, 4]), at(1, 0.0), at(1, 0.0).morphed_by(2), skinned([4, 5])];
        assert_eq!(Primitive::solids(&primitives), [vec![0, 4], vec![1], vec![2], vec![3]]);
    }
}
