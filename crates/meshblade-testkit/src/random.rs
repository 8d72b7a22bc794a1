use meshblade::{Plane, Ray};

use crate::vector::{V3, length, mix, sub, unit};

/// A seeded generator, or a fuzzer's bytes followed by one.
#[derive(Clone)]
pub struct Random {
    state: u64,
    script: std::vec::IntoIter<u8>,
}

impl Random {
    pub fn new(seed: u64) -> Self {
        Self { state: seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ 0x1234_5678, script: Vec::new().into_iter() }
    }

    /// Each byte makes one choice, so a small change to the bytes is a small change to the case.
    pub fn scripted(bytes: &[u8]) -> Self {
        Self { script: Vec::from(bytes).into_iter(), ..Self::new(0) }
    }

    /// From 0 to 1, without 1.
    pub fn unit(&mut self) -> f64 {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        let drawn =
            ((self.state ^ self.state >> 33).wrapping_mul(0xff51_afd7_ed55_8ccd) >> 11) as f64 / (1u64 << 53) as f64;
        self.script.next().map_or(drawn, |byte| f64::from(byte) / 256.0)
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.unit()
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.unit() * count as f64) as usize
    }

    pub fn choose<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// In the cube from `-reach` to `reach`.
    pub fn point(&mut self, reach: f64) -> V3 {
        [(); 3].map(|()| self.between(-reach, reach))
    }

    pub fn direction(&mut self) -> V3 {
        std::iter::repeat_with(|| self.point(1.0))
            .find(|point| (0.1..=1.0).contains(&length(*point)))
            .map(unit)
            .unwrap()
    }

    /// A point of a box, drawn in toward its middle by `share`.
    pub fn within(&mut self, bounds: &meshblade::Bounds, share: f64) -> V3 {
        [0, 1, 2].map(|k| bounds.center()[k] + bounds.size()[k] * share * self.between(-0.5, 0.5))
    }

    pub fn plane_near(&mut self, bounds: &meshblade::Bounds, share: f64) -> Plane {
        Plane::from_point_normal(self.within(bounds, share), self.direction()).unwrap()
    }

    /// From a sphere around a box to a point in it.
    pub fn ray_into(&mut self, bounds: &meshblade::Bounds) -> Ray {
        let origin = mix(bounds.center(), 1.0, self.direction(), length(bounds.size()));
        Ray::new(origin, unit(sub(self.within(bounds, 1.0), origin))).unwrap()
    }
}
