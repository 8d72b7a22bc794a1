#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(meshblade_io::read_rows::<6>(meshblade_fuzz::scratch_file(
    "rays", bytes
))));
