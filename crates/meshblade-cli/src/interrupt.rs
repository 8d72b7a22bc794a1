//! Takes the output back when the command is interrupted or told to end.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use meshblade_io::StagedFiles;
use signal_hook::consts::{SIGINT, SIGTERM};

const POLL: Duration = Duration::from_millis(10);

/// A signal's handler may do next to nothing, so it only leaves word for a thread. That undoes the files, and then
/// lets the signal end the process, so that a shell sees why it ended.
pub fn undo_on_signal(files: StagedFiles) {
    let caught = Arc::new(AtomicUsize::new(0));
    let watched = caught.clone();
    let watch = move || {
        while watched.load(Ordering::Relaxed) == 0 {
            std::thread::sleep(POLL);
        }
        files.undo_then(|| _ = signal_hook::low_level::emulate_default_handler(watched.load(Ordering::Relaxed) as i32));
    };
    // With no such thread, signals must keep their usual effect.
    if std::thread::Builder::new().spawn(watch).is_ok() {
        for signal in [SIGINT, SIGTERM] {
            _ = signal_hook::flag::register_usize(signal, caught.clone(), signal as usize);
        }
    }
}
