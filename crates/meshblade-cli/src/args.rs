//! The command line. Coordinates are the world's.

use std::path::PathBuf;

use clap::{ArgGroup, Args, Parser, Subcommand, ValueEnum, value_parser};
use meshblade::{Blade, Bridge, Plane, Ray};
use meshblade_io::Format;

use crate::values;

/// Pick and cut glTF, GLB, OBJ, STL and PLY models.
#[derive(Parser)]
#[command(
    name = "meshblade",
    version,
    max_term_width = 110,
    after_help = "Examples:
  meshblade info mug.glb --preview mug.png
  meshblade pick mug.glb --pixel=500,400
  meshblade cut watermelon.glb --swipe=560,20,470,750 --preview cut.png -o halves.glb

Exit codes: 0 for an answer (a miss is one), 1 for a file that cannot be used, 2 for wrong usage."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Describe a model, and what in it would trouble a cut
    #[command(after_help = "Example:\n  meshblade info mug.glb --preview mug.png")]
    Info(Box<Common>),
    /// Find what a ray or a pixel hits
    #[command(after_help = "Examples:
  meshblade pick mug.glb --pixel=500,400 --preview hit.png
  meshblade pick mug.glb --ray=-5,0.5,0,1,0,0 --all
  meshblade pick fox.glb --rays rays.csv --time=0.4 --json")]
    Pick(Box<Pick>),
    /// Slice a model into closed, textured pieces
    #[command(after_help = "Examples:
  meshblade cut watermelon.glb --swipe=560,20,470,750 --preview cut.png
  meshblade cut mug.glb --plane=1,0,0,0 --plane=0,1,0,0.5 --islands -o pieces.glb
  meshblade cut fox.glb --time=0.4 --plane=0,0,1,0 --out-dir pieces --hulls --json")]
    Cut(Box<Cut>),
}

impl Command {
    pub fn common(&self) -> &Common {
        match self {
            Self::Info(common) => common,
            Self::Pick(pick) => &pick.common,
            Self::Cut(cut) => &cut.common,
        }
    }
}

#[derive(Args)]
pub struct Common {
    /// A glTF, GLB, OBJ, STL or PLY file
    #[arg(help_heading = "Model")]
    pub model: PathBuf,
    /// Pose the model by an animation, at this time
    #[arg(long, value_name = "SECONDS", value_parser = values::number, allow_hyphen_values = true, help_heading = "Model")]
    pub time: Option<f64>,
    /// The animation's name or number [default: the first]
    #[arg(long, value_name = "NAME", help_heading = "Model")]
    pub animation: Option<String>,
    /// Open no file outside the model's folder, with links resolved; set it for models that others supply
    #[arg(long, help_heading = "Model")]
    pub confine: bool,
    #[command(flatten)]
    pub view: View,
    /// Print one JSON object, and nothing else
    #[arg(long, help_heading = "General")]
    pub json: bool,
    /// Report how long each step took
    #[arg(long, help_heading = "General")]
    pub timings: bool,
    /// Worker threads; results do not depend on it [default: all cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024), help_heading = "General")]
    pub threads: Option<u16>,
}

#[derive(Args)]
#[command(next_help_heading = "Camera")]
pub struct View {
    /// Draw the result
    #[arg(long, value_name = "FILE.png", value_parser = values::png_path)]
    pub preview: Option<PathBuf>,
    /// Where the camera is [default: where it sees the whole model]
    #[arg(long, value_name = "X,Y,Z", value_parser = values::numbers::<3>, allow_hyphen_values = true)]
    pub eye: Option<[f64; 3]>,
    /// What it looks at [default: the model's middle]
    #[arg(long, value_name = "X,Y,Z", value_parser = values::numbers::<3>, allow_hyphen_values = true)]
    pub target: Option<[f64; 3]>,
    /// Its up direction [default: 0,1,0]
    #[arg(long, value_name = "X,Y,Z", value_parser = values::numbers::<3>, allow_hyphen_values = true)]
    pub up: Option<[f64; 3]>,
    /// Its vertical field of view
    #[arg(long, value_name = "DEGREES", default_value = "30", value_parser = values::field_of_view, allow_hyphen_values = true)]
    pub fov: f64,
    /// The image's size; pixels count from its top-left corner
    #[arg(long, value_name = "WxH", default_value = "1024x768", value_parser = values::size)]
    pub size: [u32; 2],
    /// Rays for each pixel of the preview
    #[arg(long, value_name = "N", default_value = "16", value_parser = value_parser!(u32).range(1..=4096))]
    pub samples: u32,
}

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
    #[command(flatten)]
    pub common: Common,
}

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
    #[arg(long, group = "shape", value_name = "X0,Y0,X1,Y1", value_parser = values::numbers::<4>, allow_hyphen_values = true)]
    pub swipe: Option<[f64; 4]>,
    /// How near and far a swipe reaches
    #[arg(long, requires = "swipe", value_name = "NEAR,FAR", value_parser = values::numbers::<2>, allow_hyphen_values = true)]
    pub range: Option<[f64; 2]>,
    /// Cut the model as one thing, as a player sees it; each cap then takes the colour of its own shell
    #[arg(long)]
    pub whole: bool,
    /// Sever only what the blade passes right through
    #[arg(long)]
    pub through: bool,
    /// Make each part that would fall apart a piece; blades and swipes always do
    #[arg(long)]
    pub islands: bool,
    /// Keep only the pieces on this side
    #[arg(long, value_name = "SIDE")]
    pub keep: Option<Side>,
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
