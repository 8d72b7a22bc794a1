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
