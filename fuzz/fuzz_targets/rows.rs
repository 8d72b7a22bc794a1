#![no_main]

use meshblade_fuzz::scratch_file;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = meshblade_io::read_rows(scratch_file("rays", bytes), ["ox", "oy", "oz", "dx", "dy", "dz"]);
});
