//! A progress bar on standard error, which appears only on a terminal, and only once work has taken a while.

use std::io::IsTerminal;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(400);

/// A bar of `steps`, or a spinner. It clears itself when it is dropped.
pub fn start(what: &'static str, steps: Option<usize>) -> ProgressBar {
    let template = if steps.is_some() { "{msg} {bar:32} {percent}%, {eta} left" } else { "{spinner} {msg} {elapsed}" };
    let bar = ProgressBar::with_draw_target(steps.map(|steps| steps as u64), ProgressDrawTarget::hidden())
        .with_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message(what)
        .with_finish(ProgressFinish::AndClear);
    if std::io::stderr().is_terminal() {
        let waiting = bar.downgrade();
        _ = std::thread::Builder::new().spawn(move || {
            std::thread::sleep(PATIENCE);
            if let Some(bar) = waiting.upgrade() {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                bar.enable_steady_tick(Duration::from_millis(100));
            }
        });
    }
    bar
}
