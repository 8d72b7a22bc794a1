#![no_main]

use meshblade::Cutter;
use meshblade_testkit::{Random, saves};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A seed from a real save is taken as one. Any other input says how to spoil one.
    if bytes.starts_with(b"MSHBLADE") {
        let mut forged = bytes.to_vec();
        saves::forge_checksum(&mut forged);
        saves::use_whatever_opens(&forged, &mut Cutter::new());
    } else {
        saves::exercise(&mut Random::scripted(bytes), &mut Cutter::new());
    }
});
