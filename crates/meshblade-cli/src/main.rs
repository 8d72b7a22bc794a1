//! The `meshblade` command.

mod answer;
mod args;
mod cut;
mod described;
mod info;
mod interrupt;
mod materials;
mod near;
mod pick;
mod preview;
mod progress;
mod select;
mod shatter;
mod table;
mod values;
mod view;
mod workspace;

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;

use answer::Answer;
use args::{Cli, Command};
use workspace::{Failure, Workspace, timed};

/// Files are in place before the answer names them, and are taken back if it cannot be printed.
fn run(cli: &Cli) -> Result<(), Failure> {
    let mut workspace = Workspace::open(cli.command.common())?;
    let mut answer = match &cli.command {
        Command::Info(_) => info::run(&mut workspace),
        Command::Pick(args) => pick::run(&mut workspace, args),
        Command::Near(args) => near::run(&mut workspace, args),
        Command::Select(args) => select::run(&mut workspace, args),
        Command::Cut(args) => cut::run(&mut workspace, args),
        Command::Shatter(args) => shatter::run(&mut workspace, args),
    }?;
    let Workspace { common, output, mut timings, .. } = workspace;
    timed(&mut timings.write, || output.staged_files().put_in_place())?;
    match &mut answer {
        Answer::Json(json) if common.timings => json.add("seconds", timings.json()),
        Answer::Text(text) if common.timings => *text += &format!("{timings}\n"),
        _ => {}
    }
    print(&answer)?;
    Ok(output.commit()?)
}

/// A reader that has seen enough, as `head` does, is no failure.
fn print(answer: &Answer) -> Result<(), Failure> {
    match answer.print(&mut std::io::stdout().lock()) {
        Err(cause) if cause.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Failure::File(format!("standard output: {cause}")))
        }
        _ => Ok(()),
    }
}

fn main() -> ExitCode {
    let (message, code) = match run(&Cli::parse()) {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::File(message)) => (message, 1),
        Err(Failure::Usage(message)) => (message, 2),
    };
    _ = writeln!(std::io::stderr(), "error: {}", table::printable(&message));
    ExitCode::from(code)
}
