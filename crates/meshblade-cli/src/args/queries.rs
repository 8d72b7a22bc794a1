//! The flags of `pick`, `near` and `select`.

use std::path::PathBuf;

use clap::{ArgGroup, Args, ValueEnum};
use meshblade::Ray;

use super::Common;
use crate::values::{self, ScreenPath};

#[derive(Clone, Copy, ValueEnum)]
pub enum Faces {
    Both,
    Front,
    Back,
}

#[derive(Args)]
#[command(group = ArgGroup::new("what").required(true))]
pub struct Pick {
    /// An origin and a direction
    #[arg(long, group = "what", value_name = "OX,OY,OZ,DX,DY,DZ", value_parser = values::ray, allow_hyphen_values = true)]
    pub ray: Option<Ray>,
    /// A text file with one ray on each line
    #[arg(long, group = "what", value_name = "FILE")]
    pub rays: Option<PathBuf>,
    /// The camera's ray through a pixel
    #[arg(long, group = "what", value_name = "X,Y", value_parser = values::numbers::<2>, allow_hyphen_values = true)]
    pub pixel: Option<[f64; 2]>,
    /// List every hit, nearest first
    #[arg(long)]
    pub all: bool,
    /// Which faces are hit
    #[arg(long, default_value = "both")]
    pub faces: Faces,
    /// Pass through the clear parts of cut-outs: glTF MASK materials, and OBJ materials with map_d
    #[arg(long)]
    pub cutout: bool,
    /// Make the ray thick: in pixels with --pixel, and otherwise in world units
    #[arg(long, default_value = "0", value_parser = values::distance, allow_hyphen_values = true)]
    pub radius: f64,
    /// Move a ball of this radius along the ray, and give where it first touches
    #[arg(long, value_name = "RADIUS", value_parser = values::distance, allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["all", "radius", "faces"])]
    pub sweep: Option<f64>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
#[command(group = ArgGroup::new("what").required(true))]
pub struct Near {
    /// A point
    #[arg(long, group = "what", value_name = "X,Y,Z", value_parser = values::numbers::<3>, allow_hyphen_values = true)]
    pub point: Option<[f64; 3]>,
    /// A text file with one point on each line
    #[arg(long, group = "what", value_name = "FILE")]
    pub points: Option<PathBuf>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct Select {
    /// A polygon on the screen, in pixels; two pixels are opposite corners of a box
    #[arg(long, value_name = "X0,Y0,X1,Y1,...", value_parser = values::path, allow_hyphen_values = true)]
    pub lasso: ScreenPath,
    /// Keep only the triangles of which some part in the lasso is not hidden
    #[arg(long)]
    pub visible: bool,
    #[command(flatten)]
    pub common: Common,
}
