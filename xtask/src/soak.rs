//! The long soak, which is a crate of its own so that the other tasks need no library.

use crate::shell::{Outcome, cargo, run};

/// Files are named from the folder that the task was started in.
pub fn run_with(args: &[&str]) -> Outcome {
    run(cargo("run --release --locked -p meshblade-soak --").args(args).current_dir(std::env::current_dir()?))
}
