//! A soft key light, a sky, and a floor that shows only its shadows.

use std::f64::consts::TAU;

use glam::{DVec3, dvec3};
use meshblade::{Camera, Query, Ray, Scene, SceneHit};
use meshblade_io::Model;

use super::paint::{Palette, to_srgb};
use crate::args::View;
use crate::view::{Viewpoint, extremes, span};
use crate::workspace::{VISIBLE, object_of};

const BACKDROP: DVec3 = dvec3(0.86, 0.875, 0.9);
const KEY: DVec3 = dvec3(0.8, 0.76, 0.7);
const SKY: DVec3 = dvec3(0.52, 0.55, 0.6);
const MARK: DVec3 = dvec3(1.0, 0.02, 0.15);
/// The key light's radius, in radians.
const SOFTNESS: f64 = 0.22;
/// Irrational steps, whose multiples cover six dimensions evenly.
const STEPS: [f64; 6] = [0.754_877_666, 0.569_840_291, 0.618_033_989, 0.414_213_562, 0.732_050_808, 0.302_775_638];

pub struct Studio<'a> {
    model: &'a Model,
    scene: &'a Scene,
    palette: Palette<'a>,
    has_cutouts: bool,
    camera: Camera,
    up: DVec3,
    key: DVec3,
    floor: f64,
    middle: DVec3,
    half_size: DVec3,
    size: f64,
    /// A step off a surface that clears its rounding.
    lift: f64,
    samples: u32,
    /// The angle of one pixel.
    pixel_angle: f64,
}

/// Of a number that is not negative.
fn fraction(number: f64) -> f64 {
    number - (number as i64) as f64
}

/// A direction in the disc of a radius about a unit vector, lifted onto the sphere.
fn scatter(axis: DVec3, radius: f64, [turn, area]: [f64; 2]) -> DVec3 {
    let ((u, v), (sin, cos), radius) = (axis.any_orthonormal_pair(), (turn * TAU).sin_cos(), radius * area.sqrt());
    (u * cos + v * sin) * radius + axis * (1.0 - radius * radius).sqrt()
}

impl<'a> Studio<'a> {
    pub fn new(model: &'a Model, scene: &'a Scene, &Viewpoint { camera, axes, up }: &Viewpoint, view: &View) -> Self {
        let points = extremes(scene);
        let [low, high] = span(points.iter().copied(), DVec3::AXES);
        let (size, palette) = ((high - low).length(), Palette::new(model));
        Self {
            model,
            scene,
            has_cutouts: palette.materials.has_cutouts(),
            palette,
            camera,
            up,
            key: (axes[2] * 0.6 - axes[0] * 0.4 + axes[1] * 0.3 + up * 0.6).normalize_or(up),
            floor: span(points.iter().copied(), [up; 3])[0].x - size * 0.004,
            middle: (low + high) / 2.0,
            half_size: (high - low) / 2.0,
            size,
            lift: size * 2e-4 + low.abs().max(high.abs()).max_element() * 1e-6,
            samples: view.samples,
            pixel_angle: 2.0 * (view.fov.to_radians() / 2.0).tan() / f64::from(view.size[1]),
        }
    }

    pub fn pixel(&self, [x, y]: [usize; 2], marks: &[DVec3]) -> [u8; 3] {
        let (x, y) = (x as f64, y as f64);
        // Each pixel starts the sequence elsewhere, so that what noise is left is fine and even.
        let (even, mixed) = (x * STEPS[0] + y * STEPS[1], fraction(x * STEPS[2] + y * y * STEPS[3]) * (x + 97.0));
        let shifts = [0.0, 0.0, even, mixed, even + mixed, mixed * 7.0];
        let sample = |number: u32| {
            let [right, down, a, b, c, d] =
                std::array::from_fn(|k| fraction(0.5 + shifts[k] + f64::from(number) * STEPS[k]));
            let stratum = |offset: f64| (f64::from(number) + offset) / f64::from(self.samples);
            let ray = self.camera.ray([x + right, y + down]);
            self.mark(&ray, marks)
                .unwrap_or_else(|| self.radiance(&ray, [a, stratum(b)], [c, stratum(d)]).min(DVec3::ONE))
        };
        ((0..self.samples).map(sample).sum::<DVec3>() / f64::from(self.samples)).to_array().map(to_srgb)
    }

    /// A dot in a ring, edged in white.
    fn mark(&self, ray: &Ray, marks: &[DVec3]) -> Option<DVec3> {
        let pixels = |mark: &DVec3| {
            (*mark - DVec3::from(ray.origin())).normalize_or_zero().distance(ray.direction().into()) / self.pixel_angle
        };
        match marks.iter().map(pixels).reduce(f64::min)? {
            ..3.0 | 9.0..12.0 => Some(MARK),
            ..4.2 | 7.8..13.2 => Some(DVec3::ONE),
            _ => None,
        }
    }

    fn is_solid(&self, hit: &SceneHit<'_>) -> bool {
        !self.has_cutouts || self.palette.materials.is_solid(object_of(self.model, self.scene, hit), hit)
    }

    /// 1 if nothing is in the way, and otherwise 0.
    fn clear(&self, from: DVec3, direction: DVec3, reach: f64) -> f64 {
        let ray = Ray::new(from.to_array(), direction.to_array()).and_then(|ray| ray.between(0.0, reach));
        f64::from(
            !ray.is_ok_and(|ray| self.scene.hits_any_where(Query::from(ray).layers(VISIBLE), |hit| self.is_solid(hit))),
        )
    }

    /// Most of the floor is too far from the model to need a ray.
    fn floor(&self, point: DVec3, key_sample: [f64; 2], sky_sample: [f64; 2]) -> DVec3 {
        let (apart, reach) = (self.middle - point, self.size * 0.3);
        let is_far = (apart.abs() - self.half_size).max(DVec3::ZERO).length() > reach;
        let sky = if is_far { 1.0 } else { self.clear(point, scatter(self.up, 1.0, sky_sample), reach) };
        let is_sunny = apart.cross(self.key).length() > self.size / 2.0 + SOFTNESS * apart.length();
        let key =
            if is_sunny { 1.0 } else { self.clear(point, scatter(self.key, SOFTNESS, key_sample), f64::INFINITY) };
        BACKDROP * (0.25 + 0.3 * key + 0.45 * sky)
    }

    fn radiance(&self, ray: &Ray, key_sample: [f64; 2], sky_sample: [f64; 2]) -> DVec3 {
        let (view, query) = (-DVec3::from(ray.direction()), Query::from(*ray).layers(VISIBLE));
        let hit = if self.has_cutouts {
            self.scene.pick_where(query, |hit| self.is_solid(hit))
        } else {
            self.scene.pick(query)
        };
        let Some(hit) = hit else {
            let t = (DVec3::from(ray.origin()).dot(self.up) - self.floor) / view.dot(self.up);
            if !(t > 0.0 && view.dot(self.up) > 0.0) {
                return BACKDROP;
            }
            return self.floor(ray.at(t).into(), key_sample, sky_sample);
        };
        let light = scatter(self.key, SOFTNESS, key_sample);
        let (color, roughness) = self.palette.surface(object_of(self.model, self.scene, &hit), &hit);
        let face = DVec3::from(hit.face_normal()) * DVec3::from(hit.face_normal()).dot(view).signum();
        let normal = (DVec3::from(hit.normal()) * DVec3::from(hit.normal()).dot(face).signum()).normalize_or(view);
        let point = DVec3::from(hit.point()) + face * self.lift;
        let lit =
            if normal.dot(light) > 0.0 { normal.dot(light) * self.clear(point, light, f64::INFINITY) } else { 0.0 };
        let sky = 0.3 + 0.7 * self.clear(point, scatter(normal, 1.0, sky_sample), self.size * 0.15);
        let sharpness = 2.0 / roughness.powi(4);
        let gloss =
            0.005 * (sharpness + 8.0) * normal.dot((light + view).normalize_or(normal)).max(0.0).powf(sharpness);
        (color + gloss.min(1.0)) * KEY * lit + (color + 0.012) * SKY * sky * (0.85 + 0.25 * normal.dot(self.up))
    }
}
