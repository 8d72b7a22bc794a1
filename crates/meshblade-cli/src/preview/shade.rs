//! A soft key light, a sky, and a floor that shows only its shadows.
//!
//! Pixels are drawn in runs: one batch of rays finds what is seen, and a second finds which light reaches it.

use std::f64::consts::TAU;

use glam::{DVec3, dvec3};
use meshblade::{Camera, Query, Ray, Scene, SceneHit};
use meshblade_io::Model;

use super::Marks;
use super::paint::{Palette, to_srgb};
use crate::args::View;
use crate::view::{Viewpoint, extremes, span};
use crate::workspace::{VISIBLE, object_of};

const BACKDROP: DVec3 = dvec3(0.86, 0.875, 0.9);
const KEY: DVec3 = dvec3(0.8, 0.76, 0.7);
const SKY: DVec3 = dvec3(0.52, 0.55, 0.6);
/// The key light's radius, in radians.
const SOFTNESS: f64 = 0.22;
/// Irrational steps, whose multiples cover six dimensions evenly.
const STEPS: [f64; 6] = [0.754_877_666, 0.569_840_291, 0.618_033_989, 0.414_213_562, 0.732_050_808, 0.302_775_638];

/// The camera's rays in one run of pixels, about.
const RAYS_IN_A_RUN: usize = 4096;

/// A camera's ray, and the numbers that choose its rays to the key light and to the sky.
#[derive(Clone, Copy)]
struct Sample {
    ray: Ray,
    key: [f64; 2],
    sky: [f64; 2],
}

impl From<Sample> for Query {
    fn from(sample: Sample) -> Self {
        Query::from(sample.ray).layers(VISIBLE)
    }
}

/// The light of a run's samples, and more that each gets unless its shadow ray hits something.
#[derive(Default)]
struct Light {
    colors: Vec<DVec3>,
    shadow_rays: Vec<Query>,
    /// For each of those rays, its sample and its light.
    at_stake: Vec<(usize, DVec3)>,
}

impl Light {
    /// For the last sample.
    fn add_unless_shadowed(&mut self, color: DVec3, from: DVec3, direction: DVec3, reach: f64) {
        let sample = self.colors.len() - 1;
        match Ray::new(from.to_array(), direction.to_array()).and_then(|ray| ray.between(0.0, reach)) {
            Ok(ray) => {
                self.shadow_rays.push(Query::from(ray).layers(VISIBLE));
                self.at_stake.push((sample, color));
            }
            Err(_) => self.colors[sample] += color,
        }
    }
}

pub struct Studio<'a> {
    marks: &'a Marks,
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
    pub fn new(
        model: &'a Model,
        scene: &'a Scene,
        &Viewpoint { camera, axes, up }: &Viewpoint,
        view: &View,
        marks: &'a Marks,
    ) -> Self {
        let points = extremes(scene);
        let [low, high] = span(points.iter().copied(), DVec3::AXES);
        let (size, palette) = ((high - low).length(), Palette::new(model));
        Self {
            marks,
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

    pub fn draw_row(&self, y: usize, row: &mut [[u8; 3]]) {
        let (per_pixel, mut samples, mut light) = (self.samples as usize, Vec::new(), Light::default());
        let run = RAYS_IN_A_RUN.div_ceil(per_pixel);
        for (pixels, first) in row.chunks_mut(run).zip((0..).step_by(run)) {
            samples.clear();
            samples.extend((first..first + pixels.len()).flat_map(|x| self.samples_of([x as f64, y as f64])));
            self.trace(&samples, &mut light);
            for (pixel, colors) in pixels.iter_mut().zip(light.colors.chunks(per_pixel)) {
                let sum: DVec3 = colors.iter().map(|color| color.min(DVec3::ONE)).sum();
                *pixel = (sum / f64::from(self.samples)).to_array().map(to_srgb);
            }
        }
    }

    fn samples_of(&self, [x, y]: [f64; 2]) -> impl Iterator<Item = Sample> {
        // Each pixel starts the sequence elsewhere, so that what noise is left is fine and even.
        let (even, mixed) = (x * STEPS[0] + y * STEPS[1], fraction(x * STEPS[2] + y * y * STEPS[3]) * (x + 97.0));
        let shifts = [0.0, 0.0, even, mixed, even + mixed, mixed * 7.0];
        (0..self.samples).map(f64::from).map(move |number| {
            let [right, down, a, b, c, d] = std::array::from_fn(|k| fraction(0.5 + shifts[k] + number * STEPS[k]));
            let stratum = |offset: f64| (number + offset) / f64::from(self.samples);
            Sample { ray: self.camera.ray([x + right, y + down]), key: [a, stratum(b)], sky: [c, stratum(d)] }
        })
    }

    /// Replaces `light` with the samples' colours. A ray that meets a cut-out's clear part is traced again, alone.
    fn trace(&self, samples: &[Sample], light: &mut Light) {
        light.colors.clear();
        light.shadow_rays.clear();
        light.at_stake.clear();
        let is_solid = |hit: &SceneHit<'_>| {
            !self.has_cutouts || self.palette.materials.is_solid(object_of(self.model, self.scene, hit), hit)
        };
        self.scene.pick_each(samples, |at, hit| {
            let sample = &samples[at];
            let hit =
                hit.and_then(|hit| Some(hit).filter(is_solid).or_else(|| self.scene.pick_where(*sample, is_solid)));
            match (self.marks.overlay(&sample.ray, self.pixel_angle), hit) {
                (Some(color), _) => light.colors.push(color),
                (None, Some(hit)) => self.shade_surface(sample, &hit, light),
                (None, None) => self.shade_floor(sample, light),
            }
        });
        self.scene.hits_any_each(&light.shadow_rays, |at, is_hit| {
            if !is_hit || (self.has_cutouts && !self.scene.hits_any_where(light.shadow_rays[at], is_solid)) {
                let (sample, color) = light.at_stake[at];
                light.colors[sample] += color;
            }
        });
    }

    /// Most of the floor is too far from the model to need a ray.
    fn shade_floor(&self, Sample { ray, key, sky }: &Sample, light: &mut Light) {
        let descent = -DVec3::from(ray.direction()).dot(self.up);
        let t = (DVec3::from(ray.origin()).dot(self.up) - self.floor) / descent;
        if !(t > 0.0 && descent > 0.0) {
            return light.colors.push(BACKDROP);
        }
        let point = DVec3::from(ray.at(t));
        let (apart, reach) = (self.middle - point, self.size * 0.3);
        let is_far = (apart.abs() - self.half_size).max(DVec3::ZERO).length() > reach;
        let is_sunny = apart.cross(self.key).length() > self.size / 2.0 + SOFTNESS * apart.length();
        let (from_key, from_sky) = (BACKDROP * 0.3, BACKDROP * 0.45);
        light.colors.push(BACKDROP * 0.25 + from_key * f64::from(is_sunny) + from_sky * f64::from(is_far));
        if !is_sunny {
            light.add_unless_shadowed(from_key, point, scatter(self.key, SOFTNESS, *key), f64::INFINITY);
        }
        if !is_far {
            light.add_unless_shadowed(from_sky, point, scatter(self.up, 1.0, *sky), reach);
        }
    }

    fn shade_surface(&self, Sample { ray, key, sky }: &Sample, hit: &SceneHit<'_>, light: &mut Light) {
        let (view, to_key) = (-DVec3::from(ray.direction()), scatter(self.key, SOFTNESS, *key));
        let (color, roughness) = self.palette.surface(object_of(self.model, self.scene, hit), hit);
        let color = self.marks.tint(hit, color);
        let face = DVec3::from(hit.face_normal()) * DVec3::from(hit.face_normal()).dot(view).signum();
        let normal = (DVec3::from(hit.normal()) * DVec3::from(hit.normal()).dot(face).signum()).normalize_or(view);
        let point = DVec3::from(hit.point()) + face * self.lift;
        let from_sky = (color + 0.012) * SKY * (0.85 + 0.25 * normal.dot(self.up));
        light.colors.push(from_sky * 0.3);
        light.add_unless_shadowed(from_sky * 0.7, point, scatter(normal, 1.0, *sky), self.size * 0.15);
        if normal.dot(to_key) > 0.0 {
            let sharpness = 2.0 / roughness.powi(4);
            let alignment = normal.dot((to_key + view).normalize_or(normal)).max(0.0);
            let gloss = 0.005 * (sharpness + 8.0) * alignment.powf(sharpness);
            light.add_unless_shadowed(
                (color + gloss.min(1.0)) * KEY * normal.dot(to_key),
                point,
                to_key,
                f64::INFINITY,
            );
        }
    }
}
