//! Solids to carve with.

#![allow(dead_code, reason = "some constants are only for the header")]

use meshblade::Tool;

use crate::handles::{self, Entry, MeshbladeMesh, MeshbladeTool};
use crate::pointers::{place, slice};
use crate::status::{MeshbladeStatus, Step, guard, invalid};

/// A radius.
pub const MESHBLADE_BALL: u32 = 0;
/// Three sides.
pub const MESHBLADE_CUBOID: u32 = 1;
/// These three have a radius and a length, and lie along y. A cone's tip is at the top.
pub const MESHBLADE_CYLINDER: u32 = 2;
pub const MESHBLADE_CONE: u32 = 3;
pub const MESHBLADE_CAPSULE: u32 = 4;

unsafe fn hand_out(out: *mut MeshbladeTool, make: impl FnOnce() -> Step<Tool>) -> MeshbladeStatus {
    guard(|| {
        let out = place(out, "out")?;
        *out = 0;
        *out = handles::add(Entry::Tool(make()?));
        Ok(())
    })
}

/// From any closed mesh, concave too. Make it once, place it for each cut, and release it when you are done with it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_tool_create(mesh: MeshbladeMesh, out: *mut MeshbladeTool) -> MeshbladeStatus {
    hand_out(out, || Ok(Tool::new(&handles::mesh(mesh)?)?))
}

/// A ready-made tool of these sizes, about the origin.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_tool_ready_made(
    kind: u32,
    sizes: *const f64,
    size_count: usize,
    out: *mut MeshbladeTool,
) -> MeshbladeStatus {
    hand_out(out, || {
        Ok(match (kind, slice(sizes, size_count, "sizes")?) {
            (MESHBLADE_BALL, &[radius]) => Tool::ball(radius),
            (MESHBLADE_CUBOID, &[x, y, z]) => Tool::cuboid([x, y, z]),
            (MESHBLADE_CYLINDER, &[radius, length]) => Tool::cylinder(radius, length),
            (MESHBLADE_CONE, &[radius, length]) => Tool::cone(radius, length),
            (MESHBLADE_CAPSULE, &[radius, length]) => Tool::capsule(radius, length),
            _ => return Err(invalid(format!("no tool of kind {kind} has {size_count} sizes"))),
        }?)
    })
}
