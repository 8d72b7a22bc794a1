//! Benchmarks: by processor time beside the peers, and by instruction counts beside the record.

use crate::platforms::{HOST, build};
use crate::shell::{Outcome, Stop, cargo, command, root, run, target_dir};
use crate::tools::{conda, python, system};

const RECORD: &str = "bench/instructions.txt";
/// Counts move a little with the C library, and with the processor's choice of its routines.
const ALLOWED_GROWTH: f64 = 1.05;

/// Everything is compiled for this machine's instruction set, since parry and obvhs do not choose theirs at run time.
pub fn run_with_peers(args: &[&str]) -> Outcome {
    let mut bench = cargo("run --release --locked --manifest-path");
    bench
        .arg(root().join("bench/Cargo.toml"))
        .arg("--")
        .args(args)
        .current_dir(std::env::current_dir()?)
        .env("RUSTFLAGS", "-C target-cpu=native")
        .env("CARGO_TARGET_DIR", target_dir().join("native"));
    let embree = conda("embree", "embree=4.4.1").map(|folder| {
        folder.join(if cfg!(target_os = "macos") { "lib/libembree4.dylib" } else { "lib/libembree4.so.4" })
    });
    let peers = python("peers", &std::fs::read_to_string(root().join("bench/requirements.txt"))?);
    for (variable, found) in [("MESHBLADE_EMBREE", embree), ("MESHBLADE_PYTHON", peers)] {
        match found {
            Ok(path) => _ = bench.env(variable, path),
            Err(Stop::Skipped(why) | Stop::Failed(why)) => eprintln!("a peer is skipped, {why}"),
        }
    }
    run(&mut bench)
}

/// `accept` records the counts, and otherwise they are checked.
pub fn count(accept: bool) -> Outcome {
    system("valgrind", "valgrind")?;
    let (program, profile) = (build("workload", HOST, &[])?, target_dir().join("callgrind.out"));
    let instructions = |work: &str| -> Outcome<u64> {
        let mut valgrind = command("valgrind", "-q --tool=callgrind");
        run(valgrind
            .arg(format!("--callgrind-out-file={}", profile.display()))
            .arg(&program)
            .arg(work)
            .env("MESHBLADE_SIMD", "avx2"))?;
        let total =
            std::fs::read_to_string(&profile)?.lines().find_map(|line| line.strip_prefix("totals: ")?.parse().ok());
        total.ok_or(Stop::Failed("callgrind gave no total".into()))
    };
    let (setup, mut counts, mut grown) = (instructions("nothing")?, String::new(), Vec::new());
    for (work, recorded) in
        std::fs::read_to_string(root().join(RECORD))?.lines().filter_map(|line| line.split_once(' '))
    {
        let found = instructions(work)? - setup;
        let ratio = found as f64 / recorded.parse().unwrap_or(0.0);
        eprintln!("{work}: {found} instructions, {ratio:.3} of the record");
        counts += &format!("{work} {found}\n");
        grown.extend((ratio > ALLOWED_GROWTH).then(|| work.to_string()));
    }
    if accept {
        return Ok(std::fs::write(root().join(RECORD), counts)?);
    }
    if grown.is_empty() {
        Ok(())
    } else {
        Err(Stop::Failed(format!("these take more instructions than {RECORD} has: {}", grown.join(", "))))
    }
}
