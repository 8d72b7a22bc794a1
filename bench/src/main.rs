//! meshblade side by side with its peers. `cargo xtask bench` fetches the peers and runs this.
//!
//! Each file of `groups` makes one group of rows. It takes meshes from `cases` and libraries from `contenders`, has
//! `judge` check their answers and `timing` race them, and gives the result to `report`.

mod cases;
mod contenders;
mod groups;
mod judge;
mod memory;
mod report;
mod timing;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use clap::builder::PossibleValuesParser;

use cases::Case;
use contenders::Peers;
use groups::Bench;
use report::Report;

/// Runs meshblade and its peers in turn, on one thread, and prints ratios with their spread.
/// A wrong answer fails the run. For a quick look: --only cuts --sizes 10000
#[derive(Parser)]
#[command(name = "cargo xtask bench")]
struct Args {
    /// Model files to measure too, each with all its nodes merged into one mesh
    models: Vec<PathBuf>,
    /// Run only these groups of rows
    #[arg(long, value_delimiter = ',', value_parser = PossibleValuesParser::new(groups::ALL.map(|group| group.name)))]
    only: Vec<String>,
    /// Triangles in the generated meshes; 0 for none
    #[arg(long, value_delimiter = ',', default_value = "12,100,1000,10000,100000,1000000")]
    sizes: Vec<usize>,
    /// Timed rounds, after one that warms up
    #[arg(long, default_value = "5", value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Do not fail when a peer refuses a model file or gets it wrong. It is still named, and gets no figure
    #[arg(long)]
    excuse_peers: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let args = Args::parse();
    let mut cases: Vec<Case> = args.sizes.iter().flat_map(|&size| Case::generate(size)).collect();
    for path in &args.models {
        cases.push(Case::read(path)?);
    }
    let report = Report::new(args.rounds.into(), args.json, args.excuse_peers);
    let mut bench = Bench { cases, peers: Peers::default(), report };
    for group in groups::ALL {
        if args.only.is_empty() || args.only.iter().any(|name| name == group.name) {
            (group.measure)(&mut bench);
        }
    }
    Ok(bench.report.finish())
}
