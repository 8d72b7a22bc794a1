//! `cargo xtask`: tests, linters and benchmarks, with the tools that they need.

mod bench;
mod bevy;
mod layers;
mod lint;
mod native;
mod packages;
mod platforms;
mod shell;
mod soak;
mod suites;
mod tools;
mod upm;
mod web;
mod wheel;

use std::process::ExitCode;

use shell::{Stop, Task};

const USAGE: &str = "Usage:
  cargo xtask test [SUITE...]   Run all test suites, or some
  cargo xtask lint [PART]       Run all linters, or one: layers, rust, bevy, bevy-docs, python or javascript
  cargo xtask bench [ARGS...]   Measure beside the peers; see --help there
  cargo xtask bench BINDING     The same for bevy, web or python; web also takes characters' files
  cargo xtask package BINDING   Build the package for unity, web or python
  cargo xtask soak FILE...      Mix every kind of cut on models; see --help there
  cargo xtask count [--accept]  Compare instruction counts with those recorded

Tools are kept in $MESHBLADE_CACHE, or else in the user's cache folder.";

/// Runs every task. In CI, one that is skipped has failed.
fn run_all(tasks: &[(&str, Task)]) -> bool {
    let is_strict = std::env::var_os("CI").is_some_and(|value| !value.is_empty());
    let outcomes: Vec<_> = tasks.iter().map(|(name, task)| (name, task())).collect();
    eprintln!();
    for (name, outcome) in &outcomes {
        match outcome {
            Ok(()) => eprintln!("{name}: passed"),
            Err(Stop::Skipped(why)) => {
                eprintln!("{name}: skipped, {why}{}", if is_strict { "; in CI that is a failure" } else { "" })
            }
            Err(Stop::Failed(why)) => eprintln!("{name}: FAILED, {why}"),
        }
    }
    outcomes.iter().all(|(_, outcome)| outcome.is_ok() || (!is_strict && matches!(outcome, Err(Stop::Skipped(_)))))
}

fn main() -> ExitCode {
    let args: Vec<_> = std::env::args().skip(1).collect();
    let known = suites::ALL.map(|suite| suite.0);
    let passed = match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["test", ref names @ ..] if names.iter().all(|name| known.contains(name)) => run_all(
            &suites::ALL.into_iter().filter(|suite| names.is_empty() || names.contains(&suite.0)).collect::<Vec<_>>(),
        ),
        ["lint"] => run_all(&lint::ALL),
        ["lint", name] if lint::ALL.iter().any(|task| task.0 == name) => {
            run_all(&lint::ALL.into_iter().filter(|task| task.0 == name).collect::<Vec<_>>())
        }
        ["bench", "web", ref files @ ..] => {
            web::bench(files).map_err(|(Stop::Failed(why) | Stop::Skipped(why))| eprintln!("{why}")).is_ok()
        }
        ["bench", "python"] => run_all(&[("benchmark", wheel::bench)]),
        ["bench", "bevy"] => run_all(&[("benchmark", || shell::run(&mut bevy::with_features("bench")))]),
        ["bench", ref rest @ ..] => {
            bench::run_with_peers(rest).map_err(|(Stop::Failed(why) | Stop::Skipped(why))| eprintln!("{why}")).is_ok()
        }
        ["package", "unity"] => run_all(&[("package", upm::package)]),
        ["package", "web"] => run_all(&[("package", web::package)]),
        ["package", "python"] => run_all(&[("package", wheel::package)]),
        ["soak", ref rest @ ..] => soak::run_with(rest).is_ok(),
        ["count"] => run_all(&[("instruction counts", || bench::count(false))]),
        ["count", "--accept"] => run_all(&[("instruction counts", || bench::count(true))]),
        ["--help" | "-h" | "help"] => {
            println!("{USAGE}\nSuites: {}", known.join(", "));
            true
        }
        _ => {
            eprintln!("error: unknown task or suite in {args:?}\n\n{USAGE}\nSuites: {}", known.join(", "));
            return ExitCode::from(2);
        }
    };
    if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
