//! LZMA makes the wasm over a quarter smaller than gzip does, and browsers have no decoder for it.

use std::io::Read;

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn unpack(packed: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    lzma_rust2::LzmaReader::new_mem_limit(packed, u32::MAX, None).ok()?.read_to_end(&mut bytes).ok()?;
    Some(bytes)
}
