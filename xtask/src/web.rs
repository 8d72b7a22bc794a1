//! The npm package and its demo.

use std::process::Command;

use crate::shell::{Outcome, command, root, run, scratch};
use crate::tools::{crate_tool, old_cargo, system};

const FOLDER: &str = "bindings/web";
pub const MANIFEST: &str = "bindings/web/wasm/Cargo.toml";

fn npm(args: &str) -> Command {
    let mut npm = command("npm", args);
    npm.current_dir(root().join(FOLDER));
    npm
}

fn build() -> Outcome {
    system("npm", "nodejs npm")?;
    let bindgen = crate_tool("wasm-bindgen", "wasm-bindgen-cli@0.2.130 --no-default-features --bin wasm-bindgen")?;
    let (mut cargo, folder) =
        old_cargo(&format!("build --release --locked --target wasm32-unknown-unknown --manifest-path {MANIFEST}"))?;
    run(cargo.env("RUSTFLAGS", "-C target-feature=+simd128"))?;
    _ = std::fs::remove_dir_all(root().join(FOLDER).join("dist"));
    let flags = format!(
        "--target web --omit-default-module-path --remove-name-section --out-name raw --out-dir {FOLDER}/dist/wasm"
    );
    run(command(bindgen, &flags).arg(folder.join("wasm32-unknown-unknown/release/meshblade_wasm.wasm")))?;
    run(&mut npm("install --silent"))?;
    run(&mut npm("run --silent build"))
}

pub fn test() -> Outcome {
    build()?;
    system("chromium", "chromium")?;
    let screenshots = scratch("web")?;
    run(npm("test --silent").env("MESHBLADE_SCREENSHOTS", &screenshots))?;
    eprintln!("screenshots are in {}", screenshots.display());
    Ok(())
}

pub fn bench() -> Outcome {
    build()?;
    run(&mut npm("run --silent bench"))
}

pub fn package() -> Outcome {
    build()?;
    run(npm("pack --silent --pack-destination").arg(crate::shell::target_dir()))?;
    eprintln!(
        "the tarball is in {}, and the demo's static files are in {FOLDER}/demo/dist",
        crate::shell::target_dir().display()
    );
    Ok(())
}
