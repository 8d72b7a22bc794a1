//! meshblade side by side with its peers. `cargo xtask bench` fetches the peers and runs this.

mod cuts;
mod embree;
mod game;
mod python;
mod rays;
mod report;
mod scaling;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use meshblade_testkit::Soup;
use meshblade_testkit::shapes::{bumpy_sphere, torus_knot};

use report::Report;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Section {
    Rays,
    Cuts,
    Small,
    Game,
    Posed,
    Scaling,
    Worst,
}

/// Runs meshblade and its peers in turn, on one thread, and prints ratios with their spread.
#[derive(Parser)]
#[command(name = "cargo xtask bench")]
struct Args {
    /// Model files to measure too; the largest object of each is used
    models: Vec<PathBuf>,
    /// Run only these sections
    #[arg(long, value_delimiter = ',')]
    only: Vec<Section>,
    /// Triangles in the generated meshes
    #[arg(long, value_delimiter = ',', default_value = "1000,10000,100000,1000000")]
    sizes: Vec<usize>,
    /// How often each contestant runs
    #[arg(long, default_value = "7", value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub struct Case {
    pub name: String,
    pub soup: Soup,
    /// The size that a generated mesh was asked to have.
    pub size: Option<usize>,
}

pub fn label(size: usize) -> String {
    match size {
        1_000_000.. => format!("{}M", size / 1_000_000),
        1000.. => format!("{}k", size / 1000),
        _ => size.to_string(),
    }
}

/// With equal positions welded, as the peers need.
fn read(path: &PathBuf) -> Result<Case, Box<dyn std::error::Error>> {
    let model = meshblade_io::Model::read(path)?;
    let object =
        model.objects().iter().max_by_key(|object| object.mesh().triangle_count()).ok_or("a model has no triangles")?;
    let (loose, mut soup, mut numbers) = (Soup::of(object.mesh()), Soup::default(), std::collections::HashMap::new());
    let mut weld = |position: [f32; 3]| {
        *numbers.entry(position.map(|x| (x + 0.0).to_bits())).or_insert_with(|| {
            soup.positions.push(position);
            soup.positions.len() as u32 - 1
        })
    };
    let points: Vec<_> = loose.positions.iter().map(|own| weld(*own)).collect();
    soup.triangles = loose.triangles.iter().map(|triangle| triangle.map(|at| points[at as usize])).collect();
    Ok(Case {
        name: format!("{} {}", path.file_stem().unwrap_or_default().display(), label(soup.triangles.len())),
        soup,
        size: None,
    })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let args = Args::parse();
    let wants = |section| args.only.is_empty() || args.only.contains(&section);
    let mut report = Report::new(args.rounds.into(), args.json);
    let (embree, mut python) = (embree::Embree::load(), python::Peers::start());
    let generated = args.sizes.iter().filter(|_| wants(Section::Rays) || wants(Section::Cuts)).flat_map(|&size| {
        [("sphere", bumpy_sphere(size, 0.05)), ("knot", torus_knot(size))].map(|(name, soup)| Case {
            name: format!("{name} {}", label(size)),
            soup,
            size: Some(size),
        })
    });
    let files = args.models.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    if wants(Section::Worst) {
        files.iter().for_each(|case| cuts::worst(&mut report, case));
    }
    for case in generated.chain(files) {
        if wants(Section::Rays) {
            rays::run(&mut report, &case, embree.as_ref());
        }
        if wants(Section::Cuts) {
            cuts::run(&mut report, &case, python.as_mut(), embree.as_ref());
        }
    }
    if wants(Section::Cuts) {
        cuts::repeated(&mut report, python.as_mut());
    }
    let others = [
        (Section::Small, cuts::unprepared as fn(&mut Report)),
        (Section::Game, game::run),
        (Section::Posed, game::posed),
        (Section::Scaling, scaling::run),
    ];
    others.into_iter().filter(|own| wants(own.0)).for_each(|own| own.1(&mut report));
    report.finish();
    Ok(())
}
