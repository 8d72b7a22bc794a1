//! The test suites.

use crate::shell::{Outcome, Task, cargo, run};
use crate::tools::node_modules;
use crate::{bevy, native, packages, platforms, web, wheel};

pub const ALL: [(&str, Task); 11] = [
    ("rust", rust),
    ("gltf", gltf),
    ("x86", platforms::x86),
    ("arm", platforms::arm),
    ("wasm", platforms::wasm),
    ("c", native::c),
    ("unity", native::unity),
    ("web", web::test),
    ("python", wheel::test),
    ("packages", packages::check),
    ("bevy", bevy::test),
];

fn rust() -> Outcome {
    run(&mut cargo("test --workspace"))
}

/// The glTF tests again, with the Khronos validator reading all that they write.
fn gltf() -> Outcome {
    let modules = node_modules("validator", "gltf-validator@2.0.0-dev.3.10")?;
    run(cargo("test --workspace --test files").env("MESHBLADE_VALIDATOR_MODULES", modules))
}
