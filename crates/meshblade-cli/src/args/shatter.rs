//! The flags that say how a model is shattered, and what then holds it up.

use std::path::PathBuf;

use clap::{ArgGroup, Args, value_parser};
use meshblade::{Cells, Plane};

use super::PieceFlags;
use crate::values;

#[derive(Args)]
#[command(group = ArgGroup::new("pattern").required(true))]
pub struct Shatter {
    /// A text file with one seed on each line
    #[arg(long, group = "pattern", value_name = "FILE", conflicts_with_all = ["seed", "impact", "radial", "grain"])]
    pub seeds: Option<PathBuf>,
    /// Draw this many seeds inside the solid, at most 10000
    #[arg(long, group = "pattern", value_name = "N", value_parser = value_parser!(u64).range(1..=Cells::MOST as u64))]
    pub cells: Option<u64>,
    /// Another number draws other seeds [default: 0]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Break only what is near a point, most finely there, and leave the rest in one piece
    #[arg(long, value_name = "X,Y,Z,RADIUS", value_parser = values::ball, allow_hyphen_values = true)]
    pub impact: Option<[f64; 4]>,
    /// For glass: the impact's cracks are spokes and rings, in a pane with this normal
    #[arg(long, requires = "impact", value_name = "X,Y,Z", value_parser = values::numbers::<3>, allow_hyphen_values = true)]
    pub radial: Option<[f64; 3]>,
    /// For wood: cells are so many times as long in this direction as they are wide
    #[arg(long, value_name = "X,Y,Z,STRETCH", value_parser = values::numbers::<4>, allow_hyphen_values = true)]
    pub grain: Option<[f64; 4]>,
    /// Pin the pieces that reach to where Ax + By + Cz <= D, and report the groups that are loose
    #[arg(long, value_name = "A,B,C,D", value_parser = values::plane, allow_hyphen_values = true)]
    pub anchor: Option<Plane>,
    /// Break the bonds within a ball, and report the groups that are loose; may be repeated
    #[arg(long, value_name = "X,Y,Z,RADIUS", value_parser = values::ball, allow_hyphen_values = true)]
    pub damage: Vec<[f64; 4]>,
    /// Every shard is an island already
    #[arg(long, hide = true)]
    pub islands: bool,
    #[command(flatten)]
    pub pieces: PieceFlags,
}
