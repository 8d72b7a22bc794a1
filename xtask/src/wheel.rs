//! The Python package.

use std::path::PathBuf;
use std::process::Command;

use crate::shell::{Outcome, Stop, command, run, scratch, target_dir};
use crate::tools::{python, python_with};

pub const MANIFEST: &str = "bindings/python/Cargo.toml";

/// One of maturin's tasks, for this package.
pub fn maturin(task: &str) -> Outcome<Command> {
    let python = python("maturin", "maturin>=1.16,<2")?;
    let mut maturin = command(python.with_file_name("maturin"), &format!("{task} --locked -m {MANIFEST} -i"));
    maturin.arg(python).env("CARGO_TARGET_DIR", target_dir());
    Ok(maturin)
}

fn build() -> Outcome<PathBuf> {
    let folder = scratch("wheel")?;
    std::fs::remove_dir_all(&folder)?;
    run(maturin("build --release")?.arg("-o").arg(&folder))?;
    Ok(folder.read_dir()?.next().ok_or(Stop::Failed("maturin made no wheel".into()))??.path())
}

/// Runs Python in a fresh environment that has the wheel and these packages.
fn in_fresh_environment(packages: &str, args: &str) -> Outcome {
    let (wheel, folder) = (build()?, scratch("wheel-environment")?);
    std::fs::remove_dir_all(&folder)?;
    let python = python_with(&folder, packages)?;
    run(command(&python, "-m pip install -q").arg(wheel))?;
    run(command(&python, args).env("PYTHONDONTWRITEBYTECODE", "1"))
}

pub fn test() -> Outcome {
    in_fresh_environment("pytest trimesh pillow mypy", "-m pytest -q -p no:cacheprovider bindings/python/tests")
}

pub fn bench() -> Outcome {
    in_fresh_environment(
        "trimesh embreex scipy shapely rtree networkx mapbox-earcut",
        "bindings/python/bench/compare.py",
    )
}

pub fn package() -> Outcome {
    build().map(|wheel| println!("{}", wheel.display()))
}
