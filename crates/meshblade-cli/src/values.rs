//! The values of flags.

use std::path::PathBuf;

use meshblade::{Blade, Bridge, Plane, Ray};
use meshblade_io::Format;

type Parsed<T> = Result<T, String>;

pub fn number(text: &str) -> Parsed<f64> {
    text.trim().parse().ok().filter(|x: &f64| x.is_finite()).ok_or_else(|| format!("{text:?} is not a finite number"))
}

pub fn distance(text: &str) -> Parsed<f64> {
    Some(number(text)?).filter(|x| (0.0..1e30).contains(x)).ok_or_else(|| "it must be from 0 to 1e30".into())
}

pub fn numbers<const N: usize>(text: &str) -> Parsed<[f64; N]> {
    let found = text.split(',').map(number).collect::<Parsed<Vec<_>>>()?;
    found
        .try_into()
        .map_err(|found: Vec<_>| format!("it needs {N} numbers with commas between, and has {}", found.len()))
}

/// A centre and a radius.
pub fn ball(text: &str) -> Parsed<[f64; 4]> {
    Some(numbers::<4>(text)?).filter(|[.., radius]| *radius > 0.0).ok_or_else(|| "its radius must be above 0".into())
}

pub fn plane(text: &str) -> Parsed<Plane> {
    let [a, b, c, d] = numbers(text)?;
    Plane::new([a, b, c], d).map_err(|cause| cause.to_string())
}

/// With a unit direction, so that `t` is a distance.
pub fn unit_ray([x, y, z, i, j, k]: [f64; 6]) -> Parsed<Ray> {
    let direction = glam::dvec3(i, j, k);
    let unit = (direction / direction.abs().max_element()).normalize_or(direction);
    Ray::new([x, y, z], unit.to_array()).map_err(|cause| cause.to_string())
}

pub fn ray(text: &str) -> Parsed<Ray> {
    unit_ray(numbers(text)?)
}

pub fn blade(text: &str) -> Parsed<Blade> {
    let found = text.split(',').map(number).collect::<Parsed<Vec<_>>>()?;
    if !matches!(found.len(), 9 | 12) {
        return Err(format!("it needs 9 or 12 numbers, and has {}", found.len()));
    }
    Blade::new(found.as_chunks().0).map_err(|cause| cause.to_string())
}

#[derive(Clone)]
pub struct ScreenPath(pub Vec<[f64; 2]>);

pub fn path(text: &str) -> Parsed<ScreenPath> {
    let found = text.split(',').map(number).collect::<Parsed<Vec<_>>>()?;
    match found.as_chunks() {
        (pixels @ [_, _, ..], []) => Ok(ScreenPath(pixels.to_vec())),
        _ => Err(format!("it needs an x and a y for each of two or more pixels, and has {} numbers", found.len())),
    }
}

pub fn bridge(text: &str) -> Parsed<Bridge> {
    match text {
        "never" => Ok(Bridge::Never),
        "short" => Ok(Bridge::Short),
        "always" => Ok(Bridge::Always),
        _ => distance(text).map(Bridge::UpTo).or(Err("it is never, short, always, or a length".into())),
    }
}

pub fn color(text: &str) -> Parsed<[f32; 4]> {
    let [r, g, b] = Some(numbers(text)?)
        .filter(|color| color.iter().all(|x| (0.0..=1.0).contains(x)))
        .ok_or("each number is from 0 to 1")?;
    Ok([r, g, b, 1.0].map(|x| x as f32))
}

pub fn depth(text: &str) -> Parsed<f64> {
    Some(number(text)?).filter(|depth| (1e-15..1e15).contains(depth)).ok_or_else(|| "it is a distance above 0".into())
}

#[derive(Clone)]
pub enum Paint {
    Color([f32; 4]),
    Image(PathBuf),
}

#[derive(Clone)]
pub struct Inside {
    pub name: String,
    pub paint: Paint,
}

/// A name may hold `=` itself, so the last one divides.
pub fn inside(text: &str) -> Parsed<Inside> {
    let (name, paint) =
        text.rsplit_once('=').filter(|(_, paint)| !paint.is_empty()).ok_or("it is NAME=R,G,B or NAME=IMAGE")?;
    let is_numbers = paint.split(',').all(|part| part.trim().parse::<f64>().is_ok());
    Ok(Inside {
        name: name.into(),
        paint: if is_numbers { Paint::Color(color(paint)?) } else { Paint::Image(paint.into()) },
    })
}

pub fn size(text: &str) -> Parsed<[u32; 2]> {
    let side = |side: &str| side.parse().ok().filter(|side| (1..=16_384).contains(side));
    let sides = text.split_once(['x', 'X']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| "it is WIDTHxHEIGHT, each from 1 to 16384".into())
}

pub fn field_of_view(text: &str) -> Parsed<f64> {
    Some(number(text)?)
        .filter(|degrees| *degrees > 0.0 && *degrees < 180.0)
        .ok_or_else(|| "it is between 0 and 180".into())
}

pub fn format(text: &str) -> Parsed<Format> {
    Format::of_path(format!("model.{text}")).ok_or_else(|| "it is glb, gltf, obj, stl or ply".into())
}

pub fn model_path(text: &str) -> Parsed<std::path::PathBuf> {
    Format::of_path(text)
        .map(|_| text.into())
        .ok_or_else(|| "its name must end in .glb, .gltf, .obj, .stl or .ply".into())
}

pub fn png_path(text: &str) -> Parsed<std::path::PathBuf> {
    text.to_ascii_lowercase().ends_with(".png").then(|| text.into()).ok_or_else(|| "its name must end in .png".into())
}
