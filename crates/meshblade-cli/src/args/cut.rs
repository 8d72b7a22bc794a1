//! The flags that say what a model is cut with.

use std::path::PathBuf;

use clap::{ArgGroup, Args, ValueEnum};
use meshblade::{Blade, Plane};

use super::PieceFlags;
use crate::values;

#[derive(Clone, Copy, ValueEnum)]
pub enum Side {
    Front,
    Back,
}

#[derive(Args)]
#[command(group = ArgGroup::new("shape").required(true))]
pub struct Cut {
    /// The plane whose front is where Ax + By + Cz > D; may be repeated
    #[arg(long, group = "shape", value_name = "A,B,C,D", value_parser = values::plane, allow_hyphen_values = true)]
    pub plane: Vec<Plane>,
    /// A flat convex polygon of 3 or 4 points, which severs only what it touches
    #[arg(long, group = "shape", value_name = "X,Y,Z,...", value_parser = values::blade, allow_hyphen_values = true)]
    pub blade: Option<Blade>,
    /// The blade that a stroke on the screen sweeps, from the eye outward
    #[arg(long, groups = ["shape", "on_screen"], value_name = "X0,Y0,X1,Y1", value_parser = values::numbers::<4>, allow_hyphen_values = true)]
    pub swipe: Option<[f64; 4]>,
    /// A closed mesh in the world, whose outside is the front; --keep front carves
    #[arg(long, group = "shape", value_name = "FILE")]
    pub tool: Option<PathBuf>,
    /// A ball as the tool
    #[arg(long, group = "shape", value_name = "X,Y,Z,R", value_parser = values::ball, allow_hyphen_values = true)]
    pub sphere: Option<[f64; 4]>,
    /// A path on the screen, which cuts just where it passes, from the eye outward
    #[arg(long, groups = ["shape", "on_screen"], value_name = "X0,Y0,X1,Y1,...", value_parser = values::path, allow_hyphen_values = true)]
    pub stroke: Option<values::ScreenPath>,
    /// The width that a stroke takes away
    #[arg(long, requires = "stroke", conflicts_with_all = ["plane", "blade", "swipe", "tool", "sphere"], value_name = "WIDTH", value_parser = values::distance, allow_hyphen_values = true)]
    pub kerf: Option<f64>,
    /// How near and far a swipe or stroke reaches
    #[arg(long, requires = "on_screen", value_name = "NEAR,FAR", value_parser = values::numbers::<2>, allow_hyphen_values = true)]
    pub range: Option<[f64; 2]>,
    /// Sever only what the blade passes right through
    #[arg(long)]
    pub through: bool,
    /// Make each part that would fall apart a piece; blades, swipes and strokes always do
    #[arg(long)]
    pub islands: bool,
    /// Keep only the pieces on this side
    #[arg(long, value_name = "SIDE")]
    pub keep: Option<Side>,
    #[command(flatten)]
    pub pieces: PieceFlags,
}

impl Cut {
    /// How many sides a piece is said to be on: one for each plane, or the tool's.
    pub fn side_count(&self) -> usize {
        self.plane.len() + usize::from(self.tool.is_some() || self.sphere.is_some())
    }
}
