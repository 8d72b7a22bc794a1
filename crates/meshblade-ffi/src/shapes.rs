//! Cameras, what cuts, and how.

#![allow(dead_code, reason = "some constants are only for the header")]

use meshblade::{
    Blade, Bridge, Camera, Cap, CapUv, Cells, CutOptions, DepthRange, Pattern, Plane, Shape, Side, Transform,
};

use crate::handles::{self, MeshbladeObject, MeshbladeTool};
use crate::pointers::{columns, growing, read, slice};
use crate::status::{Step, choose, invalid};

/// The depths that a projection gives to its near and far planes: OpenGL and Unity, Direct3D and Vulkan, or reversed.
pub const MESHBLADE_DEPTH_MINUS_ONE_TO_ONE: u32 = 0;
pub const MESHBLADE_DEPTH_ZERO_TO_ONE: u32 = 1;
pub const MESHBLADE_DEPTH_ONE_TO_ZERO: u32 = 2;

/// Pixels are continuous, and count from the top-left corner.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MeshbladeCamera {
    pub size: u32,
    pub depth: u32,
    /// From the world to the camera.
    pub view: [f64; 16],
    pub projection: [f64; 16],
    pub width: f64,
    pub height: f64,
    /// How deep its rays and swipes reach. 0 is the projection's far plane.
    pub reach: f64,
}
growing!(MeshbladeCamera, reach: f64);

pub(crate) unsafe fn camera(camera: *const MeshbladeCamera) -> Step<Camera> {
    let given = read(camera, "camera")?;
    let depth =
        choose(&[DepthRange::MinusOneToOne, DepthRange::ZeroToOne, DepthRange::OneToZero], given.depth, "depth range")?;
    let camera =
        Camera::from_matrices(columns(&given.view), columns(&given.projection), depth, [given.width, given.height])?;
    Ok(if given.reach == 0.0 { camera } else { camera.with_range(0.0, given.reach)? })
}

/// Up to 128 planes of four numbers: the front is where a x + b y + c z > d.
pub const MESHBLADE_PLANES: u32 = 0;
/// Three or four corners of a flat convex polygon, which severs only what it touches.
pub const MESHBLADE_BLADE: u32 = 1;
/// The two pixels of a stroke, and a camera.
pub const MESHBLADE_SWIPE: u32 = 2;
/// The options' `tool`, placed by a matrix or at a point. Its outside is the front, so keeping that leaves a hole.
pub const MESHBLADE_TOOL: u32 = 3;
/// A kerf, which is a width or 0; and then a blade's base and tip at each moment. It cuts just where it passes.
pub const MESHBLADE_STROKE: u32 = 4;
/// The same for a kerf, pixels and a camera.
pub const MESHBLADE_PATH: u32 = 5;
/// The Voronoi cells of up to 10,000 points.
pub const MESHBLADE_SEEDS: u32 = 6;
/// Cells that are drawn for whatever they shatter. Of these thirteen numbers, any after the first may be left out or 0:
/// a count and a random seed; an impact's point and radius; the direction of radial cracks; a grain and its stretch.
pub const MESHBLADE_CELLS: u32 = 7;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MeshbladeShape {
    pub size: u32,
    pub kind: u32,
    pub numbers: *const f64,
    pub number_count: usize,
    pub camera: *const MeshbladeCamera,
}
growing!(MeshbladeShape, camera: *const MeshbladeCamera);

fn pattern(given: &[f64]) -> Step<Pattern> {
    let [count, seed, x, y, z, radius, a, b, c, u, v, w, stretch] =
        std::array::from_fn(|k| *given.get(k).unwrap_or(&0.0));
    if ![count, seed].iter().all(|number| *number >= 0.0 && number.fract() == 0.0) {
        return Err(invalid("the count of cells, and their seed, are whole numbers from 0"));
    }
    let pattern = match (radius, [a, b, c]) {
        (0.0, [0.0, 0.0, 0.0]) => Pattern::even(count as usize),
        (_, [0.0, 0.0, 0.0]) => Pattern::impact(count as usize, [x, y, z], radius),
        (_, normal) => Pattern::radial(count as usize, [x, y, z], normal, radius),
    };
    Ok(if stretch == 0.0 { pattern } else { pattern.along_grain([u, v, w], stretch) }.seed(seed as u64))
}

/// `draw` gives a pattern's cells for what is being cut.
pub(crate) unsafe fn shape(
    shape: *const MeshbladeShape,
    tool: MeshbladeTool,
    draw: impl FnOnce(&Pattern) -> Step<Cells>,
) -> Step<Shape> {
    let (given, plane) = (read(shape, "shape")?, |&[a, b, c, d]: &[f64; 4]| Plane::new([a, b, c], d));
    Ok(match (given.kind, slice(given.numbers, given.number_count, "numbers")?) {
        (MESHBLADE_PLANES, &[a, b, c, d]) => plane(&[a, b, c, d])?.into(),
        (MESHBLADE_PLANES, all) if all.len() % 4 == 0 => {
            Shape::planes(&all.as_chunks().0.iter().map(plane).collect::<Result<Vec<_>, _>>()?)?
        }
        (MESHBLADE_BLADE, all) if all.len() % 3 == 0 => Blade::new(all.as_chunks().0)?.into(),
        (MESHBLADE_SWIPE, &[x0, y0, x1, y1]) => camera(given.camera)?.swipe([x0, y0], [x1, y1]),
        (MESHBLADE_TOOL, &[x, y, z]) => handles::tool(tool)?.at([x, y, z])?,
        (MESHBLADE_TOOL, all) if all.len() == 16 => {
            handles::tool(tool)?.placed(&Transform::from_columns(columns(all))?)
        }
        (MESHBLADE_STROKE, [kerf, edges @ ..]) if edges.len() % 6 == 0 => {
            Shape::stroke(edges.as_chunks::<3>().0.as_chunks().0, *kerf)?
        }
        (MESHBLADE_PATH, [kerf, pixels @ ..]) if pixels.len() % 2 == 0 => {
            camera(given.camera)?.stroke(pixels.as_chunks().0, *kerf)?
        }
        (MESHBLADE_SEEDS, all) if all.len() % 3 == 0 => Cells::new(all.as_chunks().0)?.into(),
        (MESHBLADE_CELLS, all) if (1..=13).contains(&all.len()) => draw(&pattern(all)?)?.into(),
        (kind, all) => return Err(invalid(format!("no shape of kind {kind} has {} numbers", all.len()))),
    })
}

/// Makes each part that would fall apart a piece of its own. Blades and swipes always do.
pub const MESHBLADE_ISLANDS: u32 = 1;
/// Leaves the pieces open.
pub const MESHBLADE_NO_CAP: u32 = 2;
/// A blade severs only what it passed right through.
pub const MESHBLADE_THROUGH_ONLY: u32 = 4;
/// These three put `cap_submesh`, `cap_color` and `cap_uv_rect` to use.
pub const MESHBLADE_SET_CAP_SUBMESH: u32 = 8;
pub const MESHBLADE_SET_CAP_COLOR: u32 = 16;
pub const MESHBLADE_SET_CAP_UV_RECT: u32 = 32;
/// In a scene, only the largest piece of a skinned mesh goes on animating, and no limit takes it. The others are rigid.
pub const MESHBLADE_DROPS_LIMBS: u32 = 65536;

pub const MESHBLADE_BOTH: u32 = 0;
pub const MESHBLADE_FRONT: u32 = 1;
pub const MESHBLADE_BACK: u32 = 2;

/// Which gaps in an open mesh's outline are closed, so that it gets a cap. Short ones add up to a quarter of it.
pub const MESHBLADE_BRIDGE_SHORT: u32 = 0;
pub const MESHBLADE_BRIDGE_NEVER: u32 = 1;
pub const MESHBLADE_BRIDGE_ALWAYS: u32 = 2;
pub const MESHBLADE_BRIDGE_UP_TO: u32 = 3;

/// Distances are in the shape's space. A null pointer to it is all defaults.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MeshbladeOptions {
    pub size: u32,
    pub flags: u32,
    /// Builds only the pieces on this side.
    pub keep: u32,
    pub bridge: u32,
    /// In a scene, cuts only objects on one of these layers. 0 is all.
    pub layers: u32,
    pub cap_submesh: u32,
    /// In a scene, cuts only this object.
    pub only: MeshbladeObject,
    /// For MESHBLADE_BRIDGE_UP_TO.
    pub bridge_length: f64,
    /// Merges what the cut would leave closer together than this.
    pub weld: f64,
    /// Separate shells that come this near stay in one island.
    pub contact: f64,
    /// Repeats for each unit of the mesh's space. 0 is 1.
    pub cap_uv_scale: f64,
    /// u0, v0, u1, v1: each cap is fitted into it.
    pub cap_uv_rect: [f32; 4],
    pub cap_color: [f32; 4],
    /// Unless it is 0, a cap's u is its depth below the uncut surface, as a share of this distance.
    pub cap_depth: f64,
    /// For a shape of kind MESHBLADE_TOOL.
    pub tool: MeshbladeTool,
}
growing!(MeshbladeOptions, cap_color: [f32; 4]);

impl MeshbladeOptions {
    pub(crate) fn convert(&self) -> Step<CutOptions> {
        let (mut options, mut cap, has) = (CutOptions::default(), Cap::default(), |flag: u32| self.flags & flag != 0);
        if self.flags & !MESHBLADE_DROPS_LIMBS >= 2 * MESHBLADE_SET_CAP_UV_RECT || self.cap_submesh > u16::MAX.into() {
            return Err(invalid("the options have an unknown flag, or a cap submesh beyond 65,535"));
        }
        let ([u0, v0, u1, v1], scale) =
            (self.cap_uv_rect, if self.cap_uv_scale == 0.0 { 1.0 } else { self.cap_uv_scale });
        cap.uv = if self.cap_depth != 0.0 {
            CapUv::Depth(self.cap_depth)
        } else if has(MESHBLADE_SET_CAP_UV_RECT) {
            CapUv::Fit { min: [u0, v0], max: [u1, v1] }
        } else {
            CapUv::Scale(scale)
        };
        cap.submesh = has(MESHBLADE_SET_CAP_SUBMESH).then_some(self.cap_submesh as u16);
        cap.color = if has(MESHBLADE_SET_CAP_COLOR) { self.cap_color } else { cap.color };
        options.cap = (!has(MESHBLADE_NO_CAP)).then_some(cap);
        (options.islands, options.through_only) = (has(MESHBLADE_ISLANDS), has(MESHBLADE_THROUGH_ONLY));
        options.drops_limbs = has(MESHBLADE_DROPS_LIMBS);
        options.keep = choose(&[None, Some(Side::Front), Some(Side::Back)], self.keep, "side")?;
        let bridges = [Bridge::Short, Bridge::Never, Bridge::Always, Bridge::UpTo(self.bridge_length)];
        options.bridge = choose(&bridges, self.bridge, "kind of bridge")?;
        (options.weld, options.contact, options.layers) = (self.weld, self.contact, all_if_zero(self.layers));
        Ok(options)
    }
}

pub(crate) fn all_if_zero(layers: u32) -> u32 {
    if layers == 0 { u32::MAX } else { layers }
}
