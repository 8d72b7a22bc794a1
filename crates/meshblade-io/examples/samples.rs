//! Makes the sample models: `cargo run -p meshblade-io --example samples -- samples`.

use std::error::Error;
use std::f32::consts::{PI, TAU};
use std::io::Cursor;
use std::path::PathBuf;

use meshblade::{Mesh, Wrap};
use meshblade_io::{Material, Model};

type Point = [f32; 3];
type Outcome<T> = Result<T, Box<dyn Error>>;

#[derive(Default)]
struct Shape {
    positions: Vec<Point>,
    normals: Vec<Point>,
    uvs: Vec<[f32; 2]>,
    triangles: Vec<[u32; 3]>,
}

impl Shape {
    /// Turns a profile of (radius, height) about the y axis. It runs with material on its left.
    /// `place` turns the result, and `shift` moves it.
    fn lathe(&mut self, profile: &[[f32; 2]], segments: u32, place: fn(Point) -> Point, shift: Point) {
        let (first, last) = (self.positions.len() as u32, profile.len() - 1);
        for (row, &[radius, height]) in profile.iter().enumerate() {
            let (before, after) = (profile[row.saturating_sub(1)], profile[last.min(row + 1)]);
            let (out, up) =
                if radius == 0.0 { (0.0, before[0] - after[0]) } else { (after[1] - before[1], before[0] - after[0]) };
            for column in 0..=segments {
                // The seam repeats its first position exactly, so that it welds.
                let (sin, cos) = (TAU * (column % segments) as f32 / segments as f32).sin_cos();
                let position = place([radius * sin, height, radius * cos]);
                self.positions.push([0, 1, 2].map(|k| position[k] + shift[k]));
                self.normals.push(place([out * sin, up, out * cos].map(|x| x / out.hypot(up))));
                self.uvs.push([column as f32 / segments as f32, row as f32 / last as f32]);
                let [a, b] = [0, 1].map(|step| first + (row as u32 + step) * (segments + 1) + column);
                if row < last && column < segments {
                    self.triangles.extend((radius > 0.0).then_some([a, a + 1, b + 1]));
                    self.triangles.extend((after[0] > 0.0).then_some([a, b + 1, b]));
                }
            }
        }
    }

    /// A tube along a path in the xy plane, closed at both ends.
    fn tube(&mut self, path: &[[f32; 2]], radii: [f32; 2]) {
        let (first, sides, last) = (self.positions.len() as u32, 16, path.len() - 1);
        for (row, &[x, y]) in path.iter().enumerate() {
            let (before, after) = (path[row.saturating_sub(1)], path[last.min(row + 1)]);
            let across = [after[1] - before[1], before[0] - after[0]];
            let (across, size) = (across.map(|x| x / across[0].hypot(across[1])), f32::from(row % last != 0));
            for column in 0..sides {
                let (sin, cos) = (TAU * column as f32 / sides as f32).sin_cos();
                self.positions.push([
                    x + across[0] * sin * radii[0] * size,
                    y + across[1] * sin * radii[0] * size,
                    cos * radii[1] * size,
                ]);
                self.normals.push([across[0] * sin, across[1] * sin, cos]);
                self.uvs.push([0.0; 2]);
                let at = |step: u32, turn: u32| first + (row as u32 + step) * sides + (column + turn) % sides;
                self.triangles.extend((row > 0 && row < last).then(|| [at(0, 0), at(0, 1), at(1, 1)]));
                self.triangles.extend((row + 1 < last).then(|| [at(0, 0), at(1, 1), at(1, 0)]));
            }
        }
    }

    fn mesh(&self) -> Outcome<Mesh> {
        Ok(Mesh::builder(&self.positions, &self.triangles).normals(&self.normals).uvs(0, &self.uvs).build()?)
    }
}

/// From the bottom pole to the top one.
fn meridian(steps: u32, radius: impl Fn(f32) -> [f32; 2]) -> Vec<[f32; 2]> {
    let point = |step: u32| {
        let angle = PI * step as f32 / steps as f32;
        let [across, along] = radius(angle);
        [if step.is_multiple_of(steps) { 0.0 } else { across * angle.sin() }, -along * angle.cos()]
    };
    (0..=steps).map(point).collect()
}

/// Smooth noise from 0 to 1.
fn noise(x: f32, y: f32) -> f32 {
    let corner = |right: i32, down: i32| {
        let key = ((x.floor() as i32 + right) as u32).wrapping_mul(0x9e37_79b9)
            ^ ((y.floor() as i32 + down) as u32).wrapping_mul(0x85eb_ca6b);
        ((key ^ key >> 15).wrapping_mul(0x2c1b_3c6d) >> 8) as f32 / 16_777_216.0
    };
    let (across, along) = (ramp(x - x.floor(), 0.0, 1.0), ramp(y - y.floor(), 0.0, 1.0));
    let [top, bottom] = [0, 1].map(|down| corner(0, down) + (corner(1, down) - corner(0, down)) * across);
    top + (bottom - top) * along
}

fn ramp(value: f32, from: f32, to: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

fn mix(from: Point, to: Point, share: f32) -> Point {
    [0, 1, 2].map(|k| from[k] + (to[k] - from[k]) * share)
}

fn rind(u: f32, v: f32) -> Point {
    // Noise is read round a circle, so that it has no seam.
    let ragged =
        |size: f32| noise((u * TAU).cos() * size + v * size * 2.1, (u * TAU).sin() * size + v * size * 2.7) - 0.5;
    let stripe = (u * TAU * 14.0).sin() + 0.9 * ragged(9.0) + 0.7 * ragged(26.0);
    let color = mix([126.0, 178.0, 74.0], [22.0, 82.0, 34.0], ramp(stripe, -0.25, 0.2));
    mix(color, [60.0, 120.0, 48.0], 0.2 + 0.4 * ragged(60.0))
}

fn flesh(u: f32, v: f32) -> Point {
    let (x, y) = (2.0 * u - 1.0, 2.0 * v - 1.0);
    let (radius, grain) = (x.hypot(y), noise(x * 46.0, y * 46.0) * 0.6 + noise(x * 11.0, y * 11.0) * 0.4);
    let mut color = mix([226.0, 36.0, 52.0], [250.0, 92.0, 92.0], grain);
    for (count, ring) in [(7.0, 0.3), (13.0, 0.54)] {
        let place = y.atan2(x) / TAU * count + ring;
        let (along, beside) = (
            radius - ring - 0.12 * (noise(place.round().rem_euclid(count) * 3.0, count) - 0.5),
            (place - place.round()) * TAU / count * radius,
        );
        color = mix(
            [44.0, 24.0, 20.0],
            color,
            ramp((along / 0.052).hypot(beside / (0.025 + 0.2 * along).max(0.004)), 0.85, 1.1),
        );
    }
    let pith = mix(color, [238.0, 244.0, 205.0], ramp(radius + 0.02 * grain, 0.82, 0.9));
    mix(pith, [70.0, 140.0, 56.0], ramp(radius, 0.92, 0.985))
}

/// For caps whose u is their depth, from the skin inward.
fn flesh_by_depth(u: f32, _: f32) -> Point {
    let flesh = mix([248.0, 110.0, 104.0], [230.0, 44.0, 58.0], ramp(u, 0.5, 1.0));
    mix([62.0, 132.0, 52.0], mix([236.0, 244.0, 200.0], flesh, ramp(u, 0.25, 0.5)), ramp(u, 0.03, 0.2))
}

fn crystal(u: f32, v: f32) -> Point {
    let radius = (2.0 * u - 1.0).hypot(2.0 * v - 1.0) + 0.05 * noise(u * 14.0, v * 14.0);
    let banded =
        mix([112.0, 58.0, 170.0], [236.0, 226.0, 244.0], ramp((radius * 52.0).sin() + 6.0 * (radius - 0.8), -1.0, 1.0));
    mix(banded, [104.0, 92.0, 82.0], ramp(radius, 0.93, 0.98))
}

fn textured(model: &mut Model, name: &str, roughness: f32, paint: fn(f32, f32) -> Point) -> Outcome<usize> {
    painted(model, name, roughness, paint, [768; 2], Wrap::Repeat)
}

fn painted(
    model: &mut Model,
    name: &str,
    roughness: f32,
    paint: fn(f32, f32) -> Point,
    [width, height]: [u32; 2],
    wrap: Wrap,
) -> Outcome<usize> {
    let (at, mut jpeg) = (|pixel: u32, size: u32| (pixel as f32 + 0.5) / size as f32, Cursor::new(Vec::new()));
    let pixels = image::RgbImage::from_fn(width, height, |x, y| {
        paint(at(x, width), at(y, height)).map(|channel| channel as u8).into()
    });
    pixels.write_with_encoder(image::codecs::jpeg::JpegEncoder::new_with_quality(&mut jpeg, 85))?;
    let mut material = Material::new(name, [1.0; 4]);
    let mut texture = model.add_texture(jpeg.into_inner())?;
    texture.wrap = [wrap; 2];
    (material.texture, material.roughness) = (Some(texture), roughness);
    Ok(model.add_material(&material))
}

fn watermelon(model: &mut Model, shape: &mut Shape) -> Outcome<usize> {
    shape.lathe(&meridian(40, |_| [1.0, 1.25]), 64, |[x, y, z]| [y, -x, z], [0.0; 3]);
    textured(model, "cap", 0.45, flesh)?;
    let rind = textured(model, "rind", 0.35, rind)?;
    painted(model, "flesh", 0.45, flesh_by_depth, [256, 8], Wrap::Clamp)?;
    Ok(rind)
}

/// The handle is a second shell, which overlaps the body, as in much real art.
fn mug(model: &mut Model, shape: &mut Shape) -> Outcome<usize> {
    let arc = |[x, y]: [f32; 2], radius: f32, from: f32, to: f32| {
        (0..=8)
            .map(move |step| (from + (to - from) * step as f32 / 8.0) * PI)
            .map(move |angle| [x + radius * angle.cos(), y + radius * angle.sin()])
    };
    let mut profile = vec![[0.0, 0.0], [0.31, 0.0]];
    profile.extend(arc([0.32, 0.08], 0.08, -0.5, 0.0).chain(arc([0.39, 0.96], 0.035, 0.0, 1.0)).chain(arc(
        [0.26, 0.16],
        0.07,
        0.0,
        -0.5,
    )));
    profile.extend([[0.25, 0.09], [0.0, 0.09]]);
    shape.lathe(&profile, 48, |point| point, [0.0; 3]);
    let handle = (0..=24)
        .map(|step| (step as f32 / 24.0 - 0.5) * PI)
        .map(|angle| [0.37 + 0.34 * angle.cos(), 0.53 + 0.28 * angle.sin()]);
    shape.tube(&handle.collect::<Vec<_>>(), [0.04, 0.06]);
    model.add_material(&Material::new("cap", [0.85, 0.72, 0.55, 1.0]));
    let mut glaze = Material::new("glaze", [0.03, 0.22, 0.55, 1.0]);
    glaze.roughness = 0.3;
    Ok(model.add_material(&glaze))
}

/// A stone with a void in it.
fn geode(model: &mut Model, shape: &mut Shape) -> Outcome<usize> {
    shape.lathe(&meridian(32, |angle| [1.0 + 0.02 * (5.0 * angle).sin(); 2]), 48, |point| point, [0.0; 3]);
    let void: Vec<_> = meridian(32, |angle| [0.6 + 0.025 * (16.0 * angle).cos(); 2]).into_iter().rev().collect();
    shape.lathe(&void, 48, |point| point, [0.0; 3]);
    textured(model, "cap", 0.3, crystal)?;
    Ok(model.add_material(&Material::new("stone", [0.2, 0.16, 0.14, 1.0])))
}

fn main() -> Outcome<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("name the folder to write to")?);
    std::fs::create_dir_all(&folder)?;
    for (name, make) in [("watermelon", watermelon as fn(&mut Model, &mut Shape) -> _), ("mug", mug), ("geode", geode)]
    {
        let (mut model, mut shape) = (Model::new(), Shape::default());
        let material = make(&mut model, &mut shape)?;
        model.add_object(name, shape.mesh()?, &[material]);
        model.write(&model.parts(), folder.join(format!("{name}.glb")))?;
    }
    Ok(())
}
