//! The command line. Coordinates are the world's.

mod cut;
mod pieces;
mod queries;
mod shatter;

pub use cut::{Cut, Side};
pub use pieces::{Cap, CutOutput, PieceFlags};
pub use queries::{Faces, Near, Pick, Select};
pub use shatter::Shatter;

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, value_parser};

use crate::values;

/// Pick, cut and shatter glTF, GLB, OBJ, STL and PLY models.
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
  meshblade pick mug.glb --ray=0,5,0,0,-1,0 --sweep=0.2
  meshblade pick fox.glb --rays rays.csv --time=0.4 --json")]
    Pick(Box<Pick>),
    /// Find the nearest point of the surface, and whether a point is inside
    #[command(after_help = "Examples:
  meshblade near mug.glb --point=0,0.5,0 --preview near.png
  meshblade near fox.glb --points points.csv --time=0.4 --json")]
    Near(Box<Near>),
    /// List the triangles within a lasso on the screen
    #[command(after_help = "Examples:
  meshblade select ship.glb --lasso=300,200,700,260,520,600 --visible --preview selected.png
  meshblade select ship.glb --lasso=300,200,700,600 --json")]
    Select(Box<Select>),
    /// Slice a model into closed, textured pieces
    #[command(after_help = "Examples:
  meshblade cut watermelon.glb --swipe=560,20,470,750 --preview cut.png
  meshblade cut mug.glb --plane=1,0,0,0 --plane=0,1,0,0.5 --islands -o pieces.glb
  meshblade cut fox.glb --time=0.4 --plane=0,0,1,0 --out-dir pieces --hulls --json")]
    Cut(Box<Cut>),
    /// Break a model into the shards of Voronoi cells, and find their bonds
    #[command(after_help = "Examples:
  meshblade shatter vase.glb --cells 40 --preview shards.png
  meshblade shatter pane.glb --cells 80 --impact=0.2,1,0,0.6 --radial=0,0,1 -o shards.glb
  meshblade shatter wall.glb --cells 150 --anchor=0,1,0,0.01 --damage=2,2.5,0,1.2 --json")]
    Shatter(Box<Shatter>),
}

impl Command {
    pub fn common(&self) -> &Common {
        match self {
            Self::Info(common) => common,
            Self::Pick(pick) => &pick.common,
            Self::Near(near) => &near.common,
            Self::Select(select) => &select.common,
            Self::Cut(cut) => &cut.pieces.common,
            Self::Shatter(shatter) => &shatter.pieces.common,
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
