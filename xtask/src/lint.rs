//! Formatters, linters, type checkers and the doc build.

use crate::shell::{Outcome, Task, cargo, command, run};
use crate::tools::{cache, node_modules, python};
use crate::{bevy, layers, web, wheel};

pub const ALL: [(&str, Task); 6] = [
    ("layers", layers::check),
    ("rust", rust),
    ("bevy", bevy_code),
    ("bevy-docs", bevy_docs),
    ("python", python_code),
    ("javascript", javascript),
];

/// The benchmarks, fuzz targets and bindings are workspaces of their own, so that nothing depends on them.
const WORKSPACES: [&str; 5] = ["Cargo.toml", "bench/Cargo.toml", "fuzz/Cargo.toml", web::MANIFEST, wheel::MANIFEST];

fn rust() -> Outcome {
    for manifest in WORKSPACES {
        run(&mut cargo(&format!("fmt --all --check --manifest-path {manifest}")))?;
        run(&mut cargo(&format!(
            "clippy --locked --workspace --all-targets --manifest-path {manifest} -- -D warnings"
        )))?;
    }
    run(cargo("doc --workspace --no-deps").env("RUSTDOCFLAGS", "-D warnings"))
}

fn bevy_code() -> Outcome {
    run(&mut cargo(&format!("fmt --check --manifest-path {}", bevy::MANIFEST)))?;
    run(&mut bevy::with_clippy("build --all-targets"))
}

fn bevy_docs() -> Outcome {
    run(bevy::with_features("doc --no-deps").env("RUSTDOCFLAGS", "-D warnings"))
}

fn python_code() -> Outcome {
    let python = python("linters", "ruff<0.20 mypy<3 numpy<3")?;
    run(&mut command(&python, "-m ruff check --no-cache ."))?;
    run(&mut command(&python, "-m ruff format --no-cache --check ."))?;
    run(command(&python, "-m mypy --strict --ignore-missing-imports bench/peers.py bench/point_peers.py bench/chart.py bindings/python/meshblade bindings/python/bench/compare.py --cache-dir").arg(cache().join("mypy")))
}

fn javascript() -> Outcome {
    let modules = node_modules("eslint", "eslint@9 @eslint/js@9 globals@16 typescript@5.9 typescript-eslint@8")?;
    run(command("node", "").arg(modules.join("eslint/bin/eslint.js")).env("NODE_PATH", &modules))
}
