//! The `meshblade` command.

mod args;
mod cut;
mod info;
mod pick;
mod preview;
mod progress;
mod table;
mod values;
mod view;
mod workspace;

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;

use args::{Cli, Command};
use workspace::{Answer, Failure, Workspace};

fn run(cli: &Cli) -> Result<String, Failure> {
    let mut workspace = Workspace::open(cli.command.common())?;
    let Answer { mut json, text } = match &cli.command {
        Command::Info(_) => info::run(&mut workspace),
        Command::Pick(args) => pick::run(&mut workspace, args),
        Command::Cut(args) => cut::run(&mut workspace, args),
    }?;
    let timings = workspace.finish()?;
    let common = cli.command.common();
    if common.timings {
        json["seconds"] = timings.json();
    }
    Ok(if common.json {
        format!("{json}\n")
    } else if common.timings {
        format!("{text}{timings}\n")
    } else {
        text
    })
}

fn main() -> ExitCode {
    let printed = run(&Cli::parse()).and_then(|answer| match std::io::stdout().write_all(answer.as_bytes()) {
        Err(cause) if cause.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Failure::File(format!("standard output: {cause}")))
        }
        _ => Ok(()),
    });
    let (message, code) = match printed {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::File(message)) => (message, 1),
        Err(Failure::Usage(message)) => (message, 2),
    };
    _ = writeln!(std::io::stderr(), "error: {}", table::printable(&message));
    ExitCode::from(code)
}
