#![no_main]

use meshblade::Cutter;
use meshblade_testkit::{Random, hostile, shards};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut random = Random::scripted(bytes);
    let exercise = random.choose(&[hostile::exercise, hostile::exercise_solids, shards::exercise]);
    exercise(&mut random, &mut Cutter::new());
});
