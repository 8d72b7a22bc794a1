#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| meshblade_fuzz::use_model(meshblade_io::Model::from_bytes("a.stl", bytes)));
