//! The Bevy plugin, which is a workspace of its own.

use crate::shell::{Outcome, cargo, command, root, run, scratch, target_dir};
use crate::tools::system;

pub const MANIFEST: &str = "crates/bevy_meshblade/Cargo.toml";
const X11: &str = "xvfb xauth xdotool mesa-vulkan-drivers libvulkan1 libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1";

pub fn with_features(task: &str) -> std::process::Command {
    let mut command = cargo(&format!("{task} --locked --all-features --manifest-path {MANIFEST}"));
    command.env("CARGO_TARGET_DIR", target_dir().join("bevy"));
    command
}

/// With clippy as the compiler of the plugin's own code, one build of Bevy serves both the lint and the tests.
pub fn with_clippy(task: &str) -> std::process::Command {
    let mut command = with_features(task);
    command.env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver").env("CLIPPY_ARGS", "-Dwarnings");
    command
}

/// The headless tests, which also build the examples, and then a real click and drag in the playground.
pub fn test() -> Outcome {
    run(&mut with_clippy("test"))?;
    ["xvfb-run", "xdotool"].iter().try_for_each(|program| system(program, X11))?;
    let (screenshots, mut drive) = (scratch("playground")?, command("xvfb-run", "-a"));
    drive.arg("--server-args=-screen 0 1280x720x24").arg(root().join("xtask/scripts/drive-playground.sh"));
    run(drive.arg(target_dir().join("bevy/debug/examples/playground")).current_dir(&screenshots))?;
    eprintln!("screenshots are in {}", screenshots.display());
    Ok(())
}
