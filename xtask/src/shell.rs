//! Running programs.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

pub enum Stop {
    Failed(String),
    /// A tool cannot be had.
    Skipped(String),
}

pub type Outcome<T = ()> = Result<T, Stop>;
pub type Task = fn() -> Outcome;

impl From<std::io::Error> for Stop {
    fn from(error: std::io::Error) -> Self {
        Self::Failed(error.to_string())
    }
}

/// As cargo gives it when it runs this, since a cached build may come from another checkout.
pub fn root() -> &'static Path {
    static XTASK: LazyLock<PathBuf> =
        LazyLock::new(|| std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into()).into());
    XTASK.parent().expect("xtask is in the workspace")
}

pub fn target_dir() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// A folder for one task's output, under the build folder.
pub fn scratch(name: &str) -> Outcome<PathBuf> {
    let folder = target_dir().join("xtask").join(name);
    std::fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// A program that runs in the project's root, with arguments that are parted by spaces.
pub fn command(program: impl AsRef<OsStr>, args: &str) -> Command {
    let mut command = Command::new(program);
    command.args(args.split_whitespace()).current_dir(root());
    // Build scripts watch these, and would run again whenever cargo is started the other way.
    for (name, _) in std::env::vars_os().filter(|(name, _)| {
        name.to_str().is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_"))
    }) {
        command.env_remove(name);
    }
    command
}

pub fn cargo(args: &str) -> Command {
    command("cargo", args)
}

fn describe(command: &Command) -> String {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    words.map(OsStr::to_string_lossy).collect::<Vec<_>>().join(" ")
}

/// Returns what it wrote to a piped standard output.
fn finish(command: &mut Command) -> Outcome<String> {
    let line = describe(command);
    eprintln!("$ {line}");
    let output = command.spawn().and_then(|child| child.wait_with_output());
    match output.map_err(|cause| Stop::Failed(format!("`{line}`: {cause}")))? {
        output if output.status.success() => Ok(String::from_utf8_lossy(&output.stdout).into()),
        output => Err(Stop::Failed(format!("`{line}`: {}", output.status))),
    }
}

pub fn run(command: &mut Command) -> Outcome {
    finish(command).map(drop)
}

pub fn read(command: &mut Command) -> Outcome<String> {
    finish(command.stdout(Stdio::piped()))
}
