//! What an animation's channel changes, whether it says so in the standard way or by `KHR_animation_pointer`.

use super::extensions::{SELECTABILITY, VISIBILITY};
use super::schema::ChannelTarget;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    /// All the morph weights.
    Weights,
    /// One of them.
    Weight(usize),
    Visible,
    Selectable,
}

#[derive(Clone, Copy)]
pub enum Subject {
    Node(usize),
    /// Only its weights, which count for each of its nodes that has none.
    Mesh(usize),
}

impl Property {
    /// From the parts of a pointer that follow the subject.
    fn named(path: &[&str]) -> Option<Self> {
        Some(match path {
            ["translation"] => Self::Translation,
            ["rotation"] => Self::Rotation,
            ["scale"] => Self::Scale,
            ["weights"] => Self::Weights,
            ["weights", target] => Self::Weight(target.parse::<u16>().ok()?.into()),
            ["extensions", VISIBILITY, "visible"] => Self::Visible,
            ["extensions", SELECTABILITY, "selectable"] => Self::Selectable,
            _ => return None,
        })
    }

    pub fn is_morph(self) -> bool {
        matches!(self, Self::Weights | Self::Weight(_))
    }
}

impl ChannelTarget {
    /// `None` for one that changes no object, such as a material's colour.
    pub fn resolve(&self) -> Option<(Subject, Property)> {
        let Some(extension) = &self.extensions.animation_pointer else {
            return Some((Subject::Node(self.node?), Property::named(&[&self.path])?));
        };
        let parts: Vec<_> = extension.pointer.split('/').collect();
        let ["", list, number, path @ ..] = &parts[..] else { return None };
        let (number, property) = (number.parse().ok()?, Property::named(path)?);
        match *list {
            "nodes" => Some((Subject::Node(number), property)),
            "meshes" if property.is_morph() => Some((Subject::Mesh(number), property)),
            _ => None,
        }
    }
}
