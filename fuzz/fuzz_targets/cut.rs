#![no_main]

use meshblade_testkit::{Random, hostile};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| hostile::exercise(
    &mut Random::scripted(bytes),
    &mut meshblade::Cutter::new()
));
