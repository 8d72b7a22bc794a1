//! `cargo xtask soak`: a long mix of every kind of cut on given models, with one cutter throughout.

mod round;

use std::alloc::System;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use meshblade::Cutter;
use meshblade_io::Model;
use meshblade_testkit::Random;
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

use round::Tally;

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const MEGABYTE: usize = 1 << 20;
/// What the process itself may keep once every model and the cutter are dropped, such as its output's buffer.
const MOST_LEFT_OVER: usize = 64 << 10;

/// Mixes every kind of cut on models, and checks closedness, volume and memory.
#[derive(Parser)]
#[command(bin_name = "cargo xtask soak")]
struct Args {
    /// Models, in any format that meshblade reads
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Goes on for whole rounds, until this many cuts have made pieces
    #[arg(long, default_value_t = 10_000)]
    cuts: usize,
    /// That of the first round. With the same files and `--cuts 1`, it repeats a round that failed
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Stops after this many
    #[arg(long, default_value_t = 20)]
    faults: usize,
}

fn live_bytes() -> usize {
    let stats = ALLOCATOR.stats();
    stats.bytes_allocated - stats.bytes_deallocated
}

/// What may be held between rounds, beyond the models as they were read: each mesh's caches, and the cutter's scratch
/// and pool. It does not grow with the count of cuts, so any steady loss passes it in the end.
fn memory_allowance(models: &[(&PathBuf, Model)]) -> usize {
    let sizes = || models.iter().flat_map(|(_, model)| model.objects()).map(|object| object.mesh().memory().1);
    32 * MEGABYTE + sizes().sum::<usize>() + 16 * sizes().max().unwrap_or(0)
}

/// Files that cannot be used are named, and left out.
fn read(files: &[PathBuf]) -> Vec<(&PathBuf, Model)> {
    let models = files.iter().filter_map(|file| {
        let model = Model::read(file).inspect_err(|cause| eprintln!("left out: {cause}"));
        Some((file, model.ok()?))
    });
    models.filter(|(_, model)| !model.objects().is_empty()).collect()
}

/// Returns the count of faults.
fn soak(args: &Args) -> Result<usize, &'static str> {
    let mut models = read(&args.files);
    if models.is_empty() {
        return Err("no file has a mesh");
    }
    let (loaded, allowance) = (live_bytes(), memory_allowance(&models));
    let (mut cutter, mut tally, mut faults) = (Cutter::new(), Tally::default(), 0);
    let (mut seed, mut most_held, mut tenths_shown) = (args.seed, 0, 0);
    println!("{} models in {} MB; {} MB more may be held", models.len(), loaded / MEGABYTE, allowance / MEGABYTE);
    while tally.cuts() < args.cuts && faults < args.faults {
        let (mut random, model_count) = (Random::new(seed), models.len());
        let (file, model) = &mut models[random.below(model_count)];
        if catch_unwind(AssertUnwindSafe(|| round::run(model, &mut random, &mut cutter, &mut tally))).is_err() {
            eprintln!("fault: the round with seed {seed} failed, on {}", file.display());
            (cutter, faults) = (Cutter::new(), faults + 1);
        }
        let held = live_bytes().saturating_sub(loaded);
        if held > allowance {
            eprintln!("fault: {} MB are held after the round with seed {seed}", held / MEGABYTE);
            (cutter, faults) = (Cutter::new(), faults + 1);
        }
        if tally.misses > 100 * (tally.cuts() + 100) {
            return Err("nearly every cut misses, so the models have nothing to cut");
        }
        (seed, most_held) = (seed.wrapping_add(1), most_held.max(held));
        let tenths = tally.cuts().saturating_mul(10) / args.cuts;
        if tenths > tenths_shown {
            println!(
                "{:>9} cuts, at most {:.1} MB held between rounds",
                tally.cuts(),
                most_held as f64 / MEGABYTE as f64
            );
            (tenths_shown, most_held) = (tenths, 0);
        }
    }
    println!("{tally}");
    Ok(faults)
}

fn main() -> ExitCode {
    let (args, before) = (Args::parse(), live_bytes());
    let faults = match soak(&args) {
        Ok(faults) => faults,
        Err(cause) => {
            eprintln!("error: {cause}");
            return ExitCode::from(2);
        }
    };
    let left_over = live_bytes().saturating_sub(before);
    let faults = faults + usize::from(left_over > MOST_LEFT_OVER);
    println!("{left_over} bytes are left once all is dropped, and {MOST_LEFT_OVER} may be\n{faults} faults");
    if faults == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
