//! Embree 4, loaded at run time from the path in `MESHBLADE_EMBREE`. It chooses its instruction set itself.

use std::ffi::{c_char, c_void};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicIsize, Ordering};

use libloading::Library;
use meshblade_testkit::Soup;

use super::{PlainHit, Tracer, one_ray_a_call};
use crate::cases::PlainRay;

type Handle = *mut c_void;

/// `RTCBuildQuality`.
#[derive(Clone, Copy)]
pub enum Quality {
    Low,
    Medium,
    High,
}

const TRIANGLE_GEOMETRY: u32 = 0;
const INDEX_BUFFER: u32 = 0;
const VERTEX_BUFFER: u32 = 1;
const UINT3: u32 = 0x5003;
const FLOAT3: u32 = 0x9003;
const COHERENT: u32 = 1 << 16;
const ALL_FEATURES: u32 = u32::MAX;
const NO_GEOMETRY: u32 = u32::MAX;

static BYTES: AtomicIsize = AtomicIsize::new(0);

extern "C" fn count_bytes(_: Handle, bytes: isize, _: bool) -> bool {
    BYTES.fetch_add(bytes, Ordering::Relaxed);
    true
}

/// `RTCRayHit`, `RTCRayHit8` or `RTCRayHit16`, which have the same fields with one lane for each ray.
#[repr(C, align(64))]
struct Packet<const N: usize> {
    origin: [[f32; N]; 3],
    near: [f32; N],
    direction: [[f32; N]; 3],
    time: [f32; N],
    far: [f32; N],
    mask: [u32; N],
    id: [u32; N],
    flags: [u32; N],
    normal: [[f32; N]; 3],
    barycentric: [[f32; N]; 2],
    triangle: [u32; N],
    geometry: [u32; N],
    instance: [[u32; N]; 2],
}

impl<const N: usize> Packet<N> {
    #[inline(always)]
    fn new(rays: &[PlainRay; N]) -> Self {
        use std::array::from_fn;
        Self {
            origin: from_fn(|axis| from_fn(|lane| rays[lane].origin[axis])),
            near: [0.0; N],
            direction: from_fn(|axis| from_fn(|lane| rays[lane].direction[axis])),
            time: [0.0; N],
            far: [f32::INFINITY; N],
            mask: [u32::MAX; N],
            id: [0; N],
            flags: [0; N],
            normal: [[0.0; N]; 3],
            barycentric: [[0.0; N]; 2],
            triangle: [0; N],
            geometry: [NO_GEOMETRY; N],
            instance: [[NO_GEOMETRY; N]; 2],
        }
    }

    #[inline(always)]
    fn hit(&self, lane: usize) -> PlainHit {
        if self.geometry[lane] == NO_GEOMETRY {
            return PlainHit::MISS;
        }
        let [x, y, z] = [self.normal[0][lane], self.normal[1][lane], self.normal[2][lane]];
        let scale = (x * x + y * y + z * z).sqrt().recip();
        PlainHit {
            t: self.far[lane],
            triangle: self.triangle[lane],
            barycentric: Some([self.barycentric[0][lane], self.barycentric[1][lane]]),
            normal: [x * scale, y * scale, z * scale],
        }
    }
}

/// Which rays of a packet are in use.
#[repr(C, align(64))]
struct ValidLanes<const N: usize>([i32; N]);

/// `RTCIntersectArguments`.
#[repr(C)]
struct Arguments {
    flags: u32,
    features: u32,
    context_and_callbacks: [Handle; 3],
}

/// Calls a function of `rtcore.h` by name.
macro_rules! call {
    ($library:expr, $name:ident($($value:expr => $kind:ty),*) $(-> $result:ty)?) => {
        // SAFETY: the types are those of the function's declaration, and the handles are live.
        unsafe { $library.get::<unsafe extern "C" fn($($kind),*) $(-> $result)?>(stringify!($name).as_bytes()).unwrap()($($value),*) }
    };
}

/// A mesh whose arrays Embree can share. It reads 16 bytes at a time, so a spare position follows the last.
pub struct SharedArrays(Soup);

impl SharedArrays {
    pub fn new(mut soup: Soup) -> Self {
        soup.positions.push([0.0; 3]);
        Self(soup)
    }
}

pub struct Embree {
    library: Library,
    device: Handle,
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

    pub fn build<'a>(&'a self, SharedArrays(soup): &'a SharedArrays, quality: Quality) -> Tree<'a> {
        let (library, bytes_before) = (&self.library, BYTES.load(Ordering::Relaxed));
        let scene = call!(library, rtcNewScene(self.device => Handle) -> Handle);
        let geometry = call!(library, rtcNewGeometry(self.device => Handle, TRIANGLE_GEOMETRY => u32) -> Handle);
        let buffers = [
            (INDEX_BUFFER, UINT3, soup.triangles.as_ptr().cast(), soup.triangles.len()),
            (VERTEX_BUFFER, FLOAT3, soup.positions.as_ptr().cast(), soup.positions.len() - 1),
        ];
        for (kind, format, data, count) in buffers {
            call!(library, rtcSetSharedGeometryBuffer(geometry => Handle, kind => u32, 0 => u32, format => u32, data => *const c_void, 0 => usize, 12 => usize, count => usize));
        }
        call!(library, rtcSetSceneBuildQuality(scene => Handle, quality as u32 => u32));
        call!(library, rtcSetGeometryBuildQuality(geometry => Handle, quality as u32 => u32));
        call!(library, rtcCommitGeometry(geometry => Handle));
        call!(library, rtcAttachGeometry(scene => Handle, geometry => Handle) -> u32);
        call!(library, rtcReleaseGeometry(geometry => Handle));
        call!(library, rtcCommitScene(scene => Handle));
        Tree { library, scene, bytes: (BYTES.load(Ordering::Relaxed) - bytes_before) as f64 }
    }
}

pub struct Tree<'a> {
    library: &'a Library,
    scene: Handle,
    /// All that Embree allocated and kept. The shared arrays are not among it.
    pub bytes: f64,
}

impl Tree<'_> {
    pub fn single_tracer(&self) -> Tracer<'_> {
        type Intersect = unsafe extern "C" fn(Handle, *mut Packet<1>, *const Arguments);
        // SAFETY: the type is that of the function's declaration, and the library outlives the tree.
        let intersect: Intersect = unsafe { *self.library.get(b"rtcIntersect1").unwrap() };
        one_ray_a_call(move |ray| {
            let mut packet = Packet::new(&[ray]);
            // SAFETY: the scene is committed, and the packet has the layout and alignment of `RTCRayHit`.
            unsafe { intersect(self.scene, &mut packet, std::ptr::null()) };
            packet.hit(0)
        })
    }

    /// `N` is 4, 8 or 16.
    pub fn packet_tracer<const N: usize>(&self, are_coherent: bool) -> Tracer<'_> {
        type Intersect<const N: usize> =
            unsafe extern "C" fn(*const ValidLanes<N>, Handle, *mut Packet<N>, *const Arguments);
        // SAFETY: the type is that of the function's declaration, and the library outlives the tree.
        let intersect: Intersect<N> = unsafe { *self.library.get(format!("rtcIntersect{N}").as_bytes()).unwrap() };
        let flags = if are_coherent { COHERENT } else { 0 };
        let arguments = Arguments { flags, features: ALL_FEATURES, context_and_callbacks: [null_mut(); 3] };
        Box::new(move |rays, hits| {
            for (rays, hits) in rays.as_chunks::<N>().0.iter().zip(hits.as_chunks_mut::<N>().0) {
                let mut packet = Packet::new(rays);
                // SAFETY: the scene is committed, and each argument has the layout and alignment of its C type.
                unsafe { intersect(&ValidLanes([-1; N]), self.scene, &mut packet, &arguments) };
                hits.iter_mut().enumerate().for_each(|(lane, hit)| *hit = packet.hit(lane));
            }
        })
    }
}

impl Drop for Tree<'_> {
    fn drop(&mut self) {
        call!(self.library, rtcReleaseScene(self.scene => Handle));
    }
}
