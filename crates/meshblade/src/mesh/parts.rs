//! What a model remembers of the parts that it was made from.

use std::ops::Range;

use crate::attribute::Attribute;
use crate::math::Transform;

/// A part's share of its model's triangles, submeshes and morph targets.
#[derive(Debug)]
pub struct PartLayout {
    pub triangles: Range<usize>,
    pub submeshes: Range<usize>,
    pub morphs: Range<usize>,
    /// Those that its own mesh had, with their widths.
    pub attributes: Vec<(Attribute, usize)>,
    /// From its own space to the model's, at rest.
    pub placement: Transform,
    /// The model's joint for each of its own. A rigid part has one.
    pub joints: Vec<usize>,
}

#[derive(Debug)]
pub struct ModelLayout {
    pub parts: Vec<PartLayout>,
    pub joint_parents: Vec<Option<usize>>,
}

impl ModelLayout {
    /// Steps up a skeleton that are looked at. Joints that are farther apart have nothing to do with each other.
    const MOST_STEPS: usize = 16;

    /// How many bones lie between two joints.
    pub fn joint_distance(&self, a: usize, b: usize) -> u32 {
        let ancestors = |joint: usize| {
            let parent = |joint: &usize| self.joint_parents.get(*joint).copied().flatten();
            std::iter::successors(Some(joint), parent).take(Self::MOST_STEPS)
        };
        let meeting =
            ancestors(a).enumerate().find_map(|(up, joint)| Some(up + ancestors(b).position(|other| other == joint)?));
        meeting.unwrap_or(2 * Self::MOST_STEPS) as u32
    }
}
