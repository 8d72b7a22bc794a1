#![no_main]

use meshblade_fuzz::{scratch_file, use_model};

// The bytes are both the model and its material library, since each reader skips the other's statements.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    scratch_file("a.mtl", bytes);
    use_model(meshblade_io::Model::read(scratch_file("a.obj", bytes)));
});
