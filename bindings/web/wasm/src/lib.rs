//! The core, with flat arrays and numbers for arguments. The TypeScript in `../src` is its only caller.

mod arguments;
mod cut;
mod export;
mod mesh;
mod model;
mod physics;
mod pick;
mod record;
mod rules;
mod save;
mod scene;
mod scratch;
mod search;
mod shape;
mod tracker;

use wasm_bindgen::prelude::*;

use crate::scratch::Scratch;

type Outcome<T> = Result<T, JsError>;

/// Both builds have the same exports, so that one JavaScript serves them. In the small one, the linker drops whatever
/// follows this call.
#[inline(always)]
fn needs_full(what: &str) -> Outcome<()> {
    if cfg!(feature = "full") { Ok(()) } else { Err(lacking(what)) }
}

fn lacking(what: &str) -> JsError {
    JsError::new(&format!("{what} are in the package meshblade-full: import full from it, and await init(full)"))
}

#[wasm_bindgen]
pub fn release_memory() {
    cut::CUTTER.with(Scratch::release);
    export::EXPORTED.with(Scratch::release);
}
