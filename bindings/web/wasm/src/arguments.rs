//! From flat numbers to the core's types. `arguments.ts` writes what this reads.

use meshblade::{Attribute, Bridge, Camera, Cap, CapUv, CutOptions, DepthRange, Side, Transform};
use wasm_bindgen::prelude::*;

use crate::Outcome;

/// Each attribute's place here is its kind in `arguments.ts`.
pub fn attributes(index: u16) -> [Attribute; 10] {
    use Attribute::*;
    let set = index as u8;
    [
        Position,
        Normal,
        Tangent,
        Uv(set),
        Color(set),
        Custom(set),
        Joints,
        Weights,
        MorphPosition(index),
        MorphNormal(index),
    ]
}

pub fn exactly<const N: usize>(numbers: &[f64]) -> Outcome<[f64; N]> {
    numbers.try_into().map_err(|_| JsError::new("a list has the wrong count of numbers"))
}

pub fn vectors<const N: usize>(numbers: &[f64]) -> Outcome<[[f64; 3]; N]> {
    numbers.as_chunks().0.try_into().map_err(|_| JsError::new("a point has 3 numbers"))
}

pub fn columns(matrix: &[f64]) -> Outcome<[[f64; 4]; 4]> {
    let columns = matrix.as_chunks().0.try_into().ok().filter(|_| matrix.len() == 16);
    columns.ok_or_else(|| JsError::new("a matrix has 16 numbers"))
}

/// The identity, if it is empty.
pub fn transform(matrix: &[f64]) -> Outcome<Transform> {
    Ok(if matrix.is_empty() { Transform::IDENTITY } else { Transform::from_columns(columns(matrix)?)? })
}

/// A negative number is none.
pub fn optional(number: f64) -> Option<usize> {
    (number >= 0.0).then_some(number as usize)
}

/// Its kind of depth, its width and height, and its view and projection matrices. Returns the numbers after those too.
pub fn camera(numbers: &[f64]) -> Outcome<(Camera, &[f64])> {
    let ([depth, width, height, matrices @ ..], rest) =
        numbers.split_first_chunk::<35>().ok_or_else(|| JsError::new("a camera has two matrices of 16 numbers"))?;
    let depth = [DepthRange::MinusOneToOne, DepthRange::ZeroToOne, DepthRange::OneToZero][*depth as usize % 3];
    Ok((Camera::from_matrices(columns(&matrices[..16])?, columns(&matrices[16..])?, depth, [*width, *height])?, rest))
}

/// The numbers of a cut's options, and then those of its cap if it has one.
pub fn options(numbers: &[f64]) -> Outcome<CutOptions> {
    let &[islands, through_only, keep, weld, contact, bridge, layers, center_pivots, drops_limbs, ref look @ ..] =
        numbers
    else {
        return Err(JsError::new("too few options"));
    };
    let mut options = CutOptions::default();
    (options.islands, options.through_only) = (islands != 0.0, through_only != 0.0);
    (options.center_pivots, options.drops_limbs) = (center_pivots != 0.0, drops_limbs != 0.0);
    (options.weld, options.contact, options.layers) = (weld, contact, layers as u32);
    options.keep = [None, Some(Side::Front), Some(Side::Back)][keep as usize % 3];
    options.cap = (!look.is_empty()).then(|| cap(look)).transpose()?;
    options.bridge = match bridge {
        f64::NEG_INFINITY => Bridge::Short,
        0.0 => Bridge::Never,
        f64::INFINITY => Bridge::Always,
        length => Bridge::UpTo(length),
    };
    Ok(options)
}

fn cap(numbers: &[f64]) -> Outcome<Cap> {
    let &[submesh, red, green, blue, alpha, is_by_depth, ref uv @ ..] = numbers else {
        return Err(JsError::new("too few options"));
    };
    let mut cap = Cap::default();
    cap.submesh =
        optional(submesh).map(u16::try_from).transpose().map_err(|_| JsError::new("capSubmesh is too large"))?;
    cap.color = [red, green, blue, alpha].map(|x| x as f32);
    cap.uv = match *uv {
        [depth] if is_by_depth != 0.0 => CapUv::Depth(depth),
        [scale] => CapUv::Scale(scale),
        [u0, v0, u1, v1] => CapUv::Fit { min: [u0 as f32, v0 as f32], max: [u1 as f32, v1 as f32] },
        _ => return Err(JsError::new("capUv is one number, or four")),
    };
    Ok(cap)
}
