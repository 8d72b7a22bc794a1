//! Checks that each crate, the wheel and the npm tarballs carry a README and both licences. Nothing is compiled.

use crate::shell::{Outcome, Stop, cargo, command, read, root, run, scratch};
use crate::tools::system;
use crate::wheel;

const CRATES: [&str; 5] = ["meshblade", "meshblade-io", "meshblade-cli", "meshblade-ffi", "bevy_meshblade"];
const LICENCES: [&str; 2] = ["LICENSE-MIT", "LICENSE-APACHE"];

pub fn check() -> Outcome {
    CRATES.into_iter().try_for_each(check_crate)?;
    ["bindings/web", "bindings/web/full"].into_iter().try_for_each(check_tarball)?;
    check_wheel()
}

fn require(package: &str, file: &str, is_there: bool) -> Outcome {
    if is_there { Ok(()) } else { Err(Stop::Failed(format!("{package} lacks {file}"))) }
}

fn require_notices(package: &str, has: impl Fn(&str) -> bool) -> Outcome {
    LICENCES.into_iter().chain(["README.md"]).try_for_each(|file| require(package, file, has(file)))
}

fn check_crate(name: &str) -> Outcome {
    let listing = read(&mut cargo(&format!("package --list --allow-dirty --manifest-path crates/{name}/Cargo.toml")))?;
    require_notices(name, |file| listing.lines().any(|line| line == file))
}

fn check_tarball(folder: &str) -> Outcome {
    system("npm", "nodejs npm")?;
    let listing = read(command("npm", "pack --dry-run --json --silent").current_dir(root().join(folder)))?;
    require_notices(folder, |file| listing.contains(&format!("\"{file}\"")))
}

/// A wheel has its licences in its `.dist-info` folder, and its README at the end of the metadata there.
fn check_wheel() -> Outcome {
    let folder = scratch("dist-info")?;
    std::fs::remove_dir_all(&folder)?;
    let mut write = wheel::maturin("pep517 write-dist-info")?;
    run(write.arg("--metadata-directory").arg(&folder))?;
    let info = folder.join(format!("meshblade-{}.dist-info", env!("CARGO_PKG_VERSION")));
    let metadata = std::fs::read_to_string(info.join("METADATA"))?;
    let manual = std::fs::read_to_string(root().join("docs/python.md"))?;
    require("the wheel", "its README", metadata.contains(manual.trim()))?;
    LICENCES.into_iter().try_for_each(|file| require("the wheel", file, info.join("licenses").join(file).is_file()))
}
