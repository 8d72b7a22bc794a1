//! The npm packages and their demo.

use std::process::Command;

use crate::shell::{Outcome, cargo, command, root, run, scratch};
use crate::tools::{crate_tool, old_cargo, system};

const FOLDER: &str = "bindings/web";
pub const MANIFEST: &str = "bindings/web/wasm/Cargo.toml";

fn npm(args: &str) -> Command {
    let mut npm = command("npm", args);
    npm.current_dir(root().join(FOLDER));
    npm
}

/// Compiles the wasm with some flags, and writes each named crate's JavaScript to a folder under another name.
fn compile(flags: &str, folder: &str, crates: &[(&str, &str)]) -> Outcome {
    let bindgen = crate_tool("wasm-bindgen", "wasm-bindgen-cli@0.2.130 --no-default-features --bin wasm-bindgen")?;
    let (mut cargo, target) = old_cargo(&format!(
        "build --release --locked --target wasm32-unknown-unknown --manifest-path {MANIFEST} {flags}"
    ))?;
    run(cargo.env("RUSTFLAGS", "-C target-feature=+simd128"))?;
    for (name, renamed) in crates {
        let flags = "--target web --omit-default-module-path --remove-name-section";
        let mut bind = command(&bindgen, &format!("{flags} --out-name {renamed} --out-dir {FOLDER}/{folder}"));
        run(bind.arg(target.join(format!("wasm32-unknown-unknown/release/meshblade_{name}.wasm"))))?;
    }
    Ok(())
}

fn build() -> Outcome {
    system("npm", "nodejs npm")?;
    system("xz", "xz-utils")?;
    for folder in ["dist", "full/dist"] {
        _ = std::fs::remove_dir_all(root().join(FOLDER).join(folder));
    }
    compile("", "dist/wasm", &[("wasm", "raw"), ("unpack", "unpack")])?;
    compile("-p meshblade-wasm --features full", "full/dist", &[("wasm", "raw")])?;
    run(&mut npm("install --silent"))?;
    run(&mut npm("run --silent build"))
}

pub fn test() -> Outcome {
    build()?;
    system("chromium", "chromium")?;
    system("firefox-esr", "firefox-esr")?;
    let screenshots = scratch("web")?;
    run(npm("test --silent").env("MESHBLADE_SCREENSHOTS", &screenshots))?;
    eprintln!("screenshots are in {}", screenshots.display());
    Ok(())
}

/// With no files, rays and cuts beside the peers. With some, those characters beside native code.
pub fn bench(files: &[&str]) -> Outcome {
    build()?;
    if files.is_empty() {
        return run(&mut npm("run --silent bench"));
    }
    run(&mut cargo("build --release --locked -p meshblade-io --example limbs"))?;
    let mut node = command("node", &format!("{FOLDER}/scripts/characters.js"));
    run(node.arg(crate::shell::target_dir().join("release/examples/limbs")).args(files))
}

pub fn package() -> Outcome {
    build()?;
    run(npm("pack . ./full --silent --pack-destination").arg(crate::shell::target_dir()))?;
    eprintln!(
        "the tarballs are in {}, and the demo's static files are in {FOLDER}/demo/dist",
        crate::shell::target_dir().display()
    );
    Ok(())
}
