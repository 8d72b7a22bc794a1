//! The same bits everywhere: the pinned hashes, built by the oldest Rust that the core supports.

use std::path::PathBuf;

use crate::shell::{Outcome, Stop, command, run};
use crate::tools::{old_cargo, system};

/// Builds one of the test kit's programs for a target, and returns its path.
pub fn build(program: &str, target: &str, variables: &[(&str, &str)]) -> Outcome<PathBuf> {
    if !cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        return Err(Stop::Skipped("since it needs x86-64 Linux".into()));
    }
    let (mut cargo, folder) =
        old_cargo(&format!("build --release -p meshblade-testkit --example {program} --target {target}"))?;
    run(cargo.envs(variables.iter().copied()))?;
    Ok(folder.join(target).join("release/examples").join(program))
}

pub const HOST: &str = "x86_64-unknown-linux-gnu";

pub fn x86() -> Outcome {
    let pinned = build("pinned", HOST, &[])?;
    ["scalar", "sse2", "avx2", ""]
        .into_iter()
        .try_for_each(|level| run(command(&pinned, "").env("MESHBLADE_SIMD", level)))?;
    system("qemu-x86_64", "qemu-user")?;
    run(command("qemu-x86_64", "-cpu Nehalem").arg(pinned))
}

pub fn arm() -> Outcome {
    system("aarch64-linux-gnu-gcc", "gcc-aarch64-linux-gnu libc6-dev-arm64-cross")?;
    system("qemu-aarch64", "qemu-user")?;
    let linker = ("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", "aarch64-linux-gnu-gcc");
    run(command("qemu-aarch64", "-L /usr/aarch64-linux-gnu").arg(build(
        "pinned",
        "aarch64-unknown-linux-gnu",
        &[linker],
    )?))
}

pub fn wasm() -> Outcome {
    system("node", "nodejs")?;
    let module = build("pinned", "wasm32-unknown-unknown", &[("RUSTFLAGS", "-C target-feature=+simd128")])?
        .with_extension("wasm");
    run(command("node", "xtask/scripts/run-wasm.mjs").arg(module))
}
