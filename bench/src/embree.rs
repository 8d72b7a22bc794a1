//! Embree 4, loaded at run time from the path in `MESHBLADE_EMBREE`.

use std::ffi::{c_char, c_void};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicIsize, Ordering};

use libloading::Library;
use meshblade_testkit::Soup;

type Handle = *mut c_void;

pub const LOW: u32 = 0;
pub const MEDIUM: u32 = 1;

static BYTES: AtomicIsize = AtomicIsize::new(0);

extern "C" fn count_bytes(_: Handle, bytes: isize, _: bool) -> bool {
    BYTES.fetch_add(bytes, Ordering::Relaxed);
    true
}

/// `RTCRayHit`.
#[repr(C, align(16))]
struct RayHit {
    origin_and_near: [f32; 4],
    direction_and_time: [f32; 4],
    far: f32,
    mask_id_flags: [u32; 3],
    hit: [u32; 12],
}

pub struct Embree {
    library: Library,
    device: Handle,
}

pub struct Tree<'a> {
    embree: &'a Embree,
    scene: Handle,
    intersect: unsafe extern "C" fn(Handle, *mut RayHit, Handle),
    pub bytes: usize,
}

/// Calls a function of `rtcore.h` by name.
macro_rules! call {
    ($library:expr, $name:ident($($value:expr => $kind:ty),*) $(-> $result:ty)?) => {
        // SAFETY: the types are those of the function's declaration, and the handles are live.
        unsafe { $library.get::<unsafe extern "C" fn($($kind),*) $(-> $result)?>(stringify!($name).as_bytes()).unwrap()($($value),*) }
    };
}

impl Embree {
    pub fn load() -> Option<Self> {
        // SAFETY: loading Embree runs only its own initialisers.
        let loaded = std::env::var_os("MESHBLADE_EMBREE").map(|path| unsafe { Library::new(path) });
        let Some(Ok(library)) = loaded else {
            eprintln!("skipped: Embree, which could not be loaded");
            return None;
        };
        let device = call!(library, rtcNewDevice(c"threads=1".as_ptr() => *const c_char) -> Handle);
        call!(library, rtcSetDeviceMemoryMonitorFunction(device => Handle, count_bytes => extern "C" fn(Handle, isize, bool) -> bool, null_mut() => Handle));
        Some(Self { library, device })
    }

    /// Embree reads 16 bytes at a time, so the positions need spare room after the last.
    pub fn build<'a>(&'a self, soup: &'a Soup, quality: u32) -> Tree<'a> {
        assert!(soup.positions.capacity() > soup.positions.len());
        let (library, before) = (&self.library, BYTES.load(Ordering::Relaxed));
        let scene = call!(library, rtcNewScene(self.device => Handle) -> Handle);
        let geometry = call!(library, rtcNewGeometry(self.device => Handle, 0 => u32) -> Handle);
        let buffers = [
            (0, 0x5003, soup.triangles.as_ptr().cast(), soup.triangles.len()),
            (1, 0x9003, soup.positions.as_ptr().cast(), soup.positions.len()),
        ];
        for (kind, format, data, count) in buffers {
            call!(library, rtcSetSharedGeometryBuffer(geometry => Handle, kind => u32, 0 => u32, format => u32, data => *const c_void, 0 => usize, 12 => usize, count => usize));
        }
        call!(library, rtcSetSceneBuildQuality(scene => Handle, quality => u32));
        call!(library, rtcSetGeometryBuildQuality(geometry => Handle, quality => u32));
        call!(library, rtcCommitGeometry(geometry => Handle));
        call!(library, rtcAttachGeometry(scene => Handle, geometry => Handle) -> u32);
        call!(library, rtcReleaseGeometry(geometry => Handle));
        call!(library, rtcCommitScene(scene => Handle));
        // SAFETY: the type is that of the function's declaration, and the library outlives the tree.
        let intersect = unsafe { *library.get(b"rtcIntersect1").unwrap() };
        Tree { embree: self, scene, intersect, bytes: (BYTES.load(Ordering::Relaxed) - before) as usize }
    }
}

impl Tree<'_> {
    /// Infinity for a miss.
    #[inline]
    pub fn pick(&self, [[x, y, z], [i, j, k]]: [[f32; 3]; 2]) -> f32 {
        let mut ray = RayHit {
            origin_and_near: [x, y, z, 0.0],
            direction_and_time: [i, j, k, 0.0],
            far: f32::INFINITY,
            mask_id_flags: [!0, 0, 0],
            hit: [!0; 12],
        };
        // SAFETY: the scene is committed, and the ray has the layout and alignment of `RTCRayHit`.
        unsafe { (self.intersect)(self.scene, &mut ray, null_mut()) };
        ray.far
    }
}

impl Drop for Tree<'_> {
    fn drop(&mut self) {
        call!(self.embree.library, rtcReleaseScene(self.scene => Handle));
    }
}

pub fn padded(mut soup: Soup) -> Soup {
    soup.positions.reserve(1);
    soup
}
