//! The flags that shape, limit and write pieces.

use std::path::PathBuf;

use clap::Args;
use meshblade::Bridge;
use meshblade_io::Format;

use super::Common;
use crate::values;

/// What `cut` and `shatter` have in common.
#[derive(Args)]
pub struct PieceFlags {
    /// Cut the model as one thing, as a player sees it; each cap then takes the colour of its own shell
    #[arg(long)]
    pub whole: bool,
    /// Merge what the cut would leave closer together than this
    #[arg(long, value_name = "DISTANCE", default_value = "0", value_parser = values::distance, allow_hyphen_values = true)]
    pub weld: f64,
    /// Which gaps in an open mesh's outline to close: never, short, always, or up to a length
    #[arg(long, value_name = "WHICH", default_value = "short", value_parser = values::bridge, allow_hyphen_values = true)]
    pub bridge: Bridge,
    #[command(flatten)]
    pub output: CutOutput,
    #[command(flatten)]
    pub cap: Cap,
    #[command(flatten)]
    pub limits: Limits,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct CutOutput {
    /// Write all pieces to one file: .glb, .gltf, .obj, .stl or .ply
    #[arg(short = 'o', long = "output", value_name = "FILE", value_parser = values::model_path, conflicts_with = "out_dir")]
    pub file: Option<PathBuf>,
    /// Write one file for each piece
    #[arg(long, value_name = "DIR")]
    pub out_dir: Option<PathBuf>,
    /// The format of those files: glb, gltf, obj, stl or ply [default: glb]
    #[arg(long, requires = "out_dir", conflicts_with = "file", value_parser = values::format)]
    pub format: Option<Format>,
    /// Write pieces rigid in their pose, with no skins, morphs or clips
    #[arg(long)]
    pub bake: bool,
    /// Add each piece's convex hull to the JSON, with at most 129 points
    #[arg(long)]
    pub hulls: bool,
    /// Add at most this many convex hulls that cover each piece to the JSON, each with at most 64 points
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    pub colliders: Option<u16>,
    /// Add the outlines of the cut to the JSON
    #[arg(long)]
    pub outlines: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Cap")]
pub struct Cap {
    /// Leave the pieces open
    #[arg(long, conflicts_with_all = ["cap_material", "cap_color", "cap_texture", "cap_uv_scale", "cap_uv_rect", "cap_depth", "inside"])]
    pub no_cap: bool,
    /// One of the model's materials [default: the one named "cap", or a new one]
    #[arg(long, value_name = "NAME", conflicts_with_all = ["cap_color", "cap_texture"])]
    pub cap_material: Option<String>,
    /// A new material of this linear colour, each number from 0 to 1
    #[arg(long, value_name = "R,G,B", value_parser = values::color, allow_hyphen_values = true)]
    pub cap_color: Option<[f32; 4]>,
    /// A new material with this image
    #[arg(long, value_name = "FILE")]
    pub cap_texture: Option<PathBuf>,
    /// Repeat the texture this often in each unit of the mesh
    #[arg(long, value_name = "REPEATS", value_parser = values::number, allow_hyphen_values = true, conflicts_with = "cap_uv_rect")]
    pub cap_uv_scale: Option<f64>,
    /// Fit each cap into this rectangle of the texture [default: 0,0,1,1]
    #[arg(long, value_name = "U0,V0,U1,V1", value_parser = values::numbers::<4>, allow_hyphen_values = true)]
    pub cap_uv_rect: Option<[f64; 4]>,
    /// Make u the depth below the uncut surface, as a share of this distance, so that a ramp texture draws a rind
    #[arg(long, value_name = "DISTANCE", value_parser = values::depth, allow_hyphen_values = true, conflicts_with_all = ["cap_uv_scale", "cap_uv_rect"])]
    pub cap_depth: Option<f64>,
    /// A new material for the caps of shells whose material or node has this name; may be repeated
    #[arg(long, value_name = "NAME=R,G,B|NAME=IMAGE", value_parser = values::inside)]
    pub inside: Vec<values::Inside>,
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// Drop pieces with less volume
    #[arg(long, value_name = "VOLUME", default_value = "0", value_parser = values::distance, allow_hyphen_values = true)]
    pub min_volume: f64,
    /// Keep only the largest pieces, up to this many
    #[arg(long, value_name = "N")]
    pub max_pieces: Option<usize>,
    /// Keep only the largest pieces, up to this many triangles in all
    #[arg(long, value_name = "N")]
    pub max_triangles: Option<usize>,
    /// Do not cut objects with more vertices
    #[arg(long, value_name = "N")]
    pub max_vertices: Option<usize>,
    /// Do not cut objects that are out of the camera's view
    #[arg(long)]
    pub visible_only: bool,
}
