//! Tools beyond rustup. Each is fetched once into a cache folder; system packages are installed only as root.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::shell::{Outcome, Stop, command, read, run};

/// The oldest Rust that the core builds on, and the newest that has every target here.
const OLD_RUST: &str = "1.93.1";

pub fn cache() -> PathBuf {
    let set = |name: &str| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let user = set("XDG_CACHE_HOME").or(set("HOME").map(|home| home.join(".cache"))).or(set("LOCALAPPDATA"));
    set("MESHBLADE_CACHE").unwrap_or_else(|| user.unwrap_or_else(std::env::temp_dir).join("meshblade"))
}

fn search_path() -> Vec<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect()
}

fn is_installed(program: &str) -> bool {
    search_path().iter().any(|folder| folder.join(program).is_file() || folder.join(format!("{program}.exe")).is_file())
}

pub fn put_first_on_path(command: &mut Command, folder: PathBuf) {
    command.env("PATH", std::env::join_paths([folder].into_iter().chain(search_path())).unwrap_or_default());
}

fn unavailable((Stop::Failed(why) | Stop::Skipped(why)): Stop) -> Stop {
    Stop::Skipped(format!("since a tool could not be fetched: {why}"))
}

/// Makes sure of a program that these Debian packages provide.
pub fn system(program: &str, packages: &str) -> Outcome {
    if is_installed(program) {
        return Ok(());
    } else if !is_installed("apt-get") || !read(&mut command("id", "-u")).is_ok_and(|user| user.trim() == "0") {
        return Err(Stop::Skipped(format!("since {program} is not installed (on Debian: {packages})")));
    }
    let apt =
        |args: &str| run(command("apt-get", args).env("DEBIAN_FRONTEND", "noninteractive").stdout(std::io::stderr()));
    apt("update -qq")
        .and_then(|()| apt(&format!("install -y -qq --no-install-recommends {packages}")))
        .map_err(unavailable)
}

/// A folder that `fill` has filled from this recipe. One that is half made, or from another recipe, is made again.
fn cached(name: &str, recipe: &str, fill: impl FnOnce(&Path) -> Outcome) -> Outcome<PathBuf> {
    let (folder, receipt) = (cache().join(name), cache().join(format!("{name}.recipe")));
    if !folder.is_dir() || !std::fs::read_to_string(&receipt).is_ok_and(|filled| filled == recipe) {
        _ = (std::fs::remove_file(&receipt), std::fs::remove_dir_all(&folder));
        std::fs::create_dir_all(cache())?;
        fill(&folder).map_err(unavailable)?;
        std::fs::write(receipt, recipe)?;
    }
    Ok(folder)
}

pub fn conda(name: &str, packages: &str) -> Outcome<PathBuf> {
    cached(name, packages, |folder| {
        if !is_installed("micromamba") {
            return Err(Stop::Skipped(format!("micromamba, which fetches {packages}, is not installed")));
        }
        run(command("micromamba", &format!("create -q -y -c conda-forge {packages} -p"))
            .arg(folder)
            .stdout(std::io::stderr()))
    })
}

const PYTHON: &str = if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" };

/// Makes an environment with these packages in a folder, and returns its Python.
pub fn python_with(folder: &Path, packages: &str) -> Outcome<PathBuf> {
    system("python3", "python3 python3-venv")?;
    run(command("python3", "-m venv").arg(folder))?;
    run(command(folder.join(PYTHON), &format!("-m pip install -q {packages}")).stdout(std::io::stderr()))
        .map_err(unavailable)?;
    Ok(folder.join(PYTHON))
}

/// The same, in the cache.
pub fn python(name: &str, packages: &str) -> Outcome<PathBuf> {
    Ok(cached(name, packages, |folder| python_with(folder, packages).map(drop))?.join(PYTHON))
}

/// A program that `cargo install` builds with these arguments.
pub fn crate_tool(program: &str, args: &str) -> Outcome<PathBuf> {
    let fill = |folder: &Path| {
        let mut install = command("cargo", &format!("install -q --debug {args} --root"));
        run(install
            .arg(folder)
            .env("CARGO_PROFILE_DEV_DEBUG", "false")
            .env("CARGO_TARGET_DIR", crate::shell::target_dir().join("tools")))
    };
    Ok(cached(program, args, fill)?.join("bin").join(program))
}

/// A `node_modules` folder with these packages.
pub fn node_modules(name: &str, packages: &str) -> Outcome<PathBuf> {
    system("npm", "nodejs npm")?;
    let fill =
        |folder: &Path| run(command("npm", &format!("install --silent --no-audit {packages} --prefix")).arg(folder));
    Ok(cached(name, packages, fill)?.join("node_modules"))
}

/// The old Rust's cargo, and the folder that it builds into.
pub fn old_cargo(args: &str) -> Outcome<(Command, PathBuf)> {
    let packages = ["rust", "rust-std-wasm32-unknown-unknown", "rust-std-aarch64-unknown-linux-gnu"]
        .map(|package| format!("{package}={OLD_RUST}"));
    let (bin, target) = (conda("rust", &packages.join(" "))?.join("bin"), crate::shell::target_dir().join(OLD_RUST));
    let mut cargo = command(bin.join("cargo"), args);
    cargo.env("CARGO_TARGET_DIR", &target).env("RUSTC", bin.join("rustc")).env_remove("RUSTUP_TOOLCHAIN");
    put_first_on_path(&mut cargo, bin);
    Ok((cargo, target))
}
