//! The choice of instruction set, made once at run time.

use std::sync::OnceLock;

use fearless_simd::Level;

/// The best level that the processor has and `MESHBLADE_SIMD` allows.
#[inline]
pub fn level() -> Level {
    static LEVEL: OnceLock<Level> = OnceLock::new();
    *LEVEL.get_or_init(|| capped(std::env::var("MESHBLADE_SIMD").as_deref().unwrap_or("")))
}

pub fn capped(cap: &str) -> Level {
    let best = Level::new();
    match cap {
        #[cfg(not(target_family = "wasm"))]
        "scalar" => Level::fallback(),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        "sse2" => best.as_sse2().map_or(best, Level::Sse2),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        "avx2" => best.as_avx2().map_or(best, Level::Avx2),
        _ => best,
    }
}

/// As `dispatch!`, for a kernel that needs wide registers to be worth its size. On x86 it gives `None` before AVX2.
macro_rules! dispatch_wide {
    ($simd:ident => $kernel:expr) => {{
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let result = match $crate::simd::level() {
            fearless_simd::Level::Avx512($simd) => Some($simd.vectorize(
                #[inline(always)]
                || $kernel,
            )),
            fearless_simd::Level::Avx2($simd) => Some($simd.vectorize(
                #[inline(always)]
                || $kernel,
            )),
            _ => None,
        };
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let result = Some(fearless_simd::dispatch!($crate::simd::level(), $simd => $kernel));
        result
    }};
}

pub(crate) use dispatch_wide;
