//! What cuts: shapes, and the tools and patterns that they are made from.

use meshblade::{Blade, Bounds, Cells, Pattern, Plane, Shape, Tool};
use wasm_bindgen::prelude::*;

use crate::arguments::{camera, exactly, transform, vectors};
use crate::mesh::RawMesh;
use crate::{Outcome, needs_full};

enum Kind {
    Ready(Shape),
    /// Its cells are drawn for whatever it cuts.
    Pattern(Pattern),
}

#[wasm_bindgen]
pub struct RawShape(Kind);

impl From<Shape> for RawShape {
    fn from(shape: Shape) -> Self {
        Self(Kind::Ready(shape))
    }
}

impl RawShape {
    pub fn drawn(&self, draw: impl FnOnce(&Pattern) -> meshblade::Result<Cells>) -> Outcome<Shape> {
        Ok(match &self.0 {
            Kind::Ready(shape) => shape.clone(),
            Kind::Pattern(pattern) => {
                needs_full("shatters")?;
                draw(pattern)?.into()
            }
        })
    }
}

#[wasm_bindgen]
impl RawShape {
    pub fn planes(numbers: &[f64]) -> Outcome<RawShape> {
        let planes = numbers.as_chunks().0.iter().map(|&[a, b, c, d]| Plane::new([a, b, c], d));
        Ok(Shape::planes(&planes.collect::<Result<Vec<_>, _>>()?)?.into())
    }

    pub fn blade(corners: &[f64]) -> Outcome<RawShape> {
        Ok(Shape::from(Blade::new(corners.as_chunks().0)?).into())
    }

    /// A camera, and two pixels.
    pub fn swipe(numbers: &[f64]) -> Outcome<RawShape> {
        let (camera, ends) = camera(numbers)?;
        let [x0, y0, x1, y1] = exactly(ends)?;
        Ok(camera.swipe([x0, y0], [x1, y1]).into())
    }

    /// A camera, and any number of pixels.
    pub fn path(numbers: &[f64], kerf: f64) -> Outcome<RawShape> {
        needs_full("curved strokes")?;
        let (camera, pixels) = camera(numbers)?;
        Ok(camera.stroke(pixels.as_chunks().0, kerf)?.into())
    }

    pub fn edges(numbers: &[f64], kerf: f64) -> Outcome<RawShape> {
        needs_full("curved strokes")?;
        Ok(Shape::stroke(numbers.as_chunks::<3>().0.as_chunks().0, kerf)?.into())
    }

    pub fn seeds(numbers: &[f64]) -> Outcome<RawShape> {
        needs_full("shatters")?;
        Ok(Shape::from(Cells::new(numbers.as_chunks().0)?).into())
    }

    /// `center` is empty; or an impact's point and radius; or those and the normal of radial cracks. `grain` is empty,
    /// or a direction and a stretch.
    pub fn pattern(count: f64, seed: f64, center: &[f64], grain: &[f64]) -> Outcome<RawShape> {
        needs_full("shatters")?;
        let pattern = match *center {
            [x, y, z, radius] => Pattern::impact(count as usize, [x, y, z], radius),
            [x, y, z, radius, a, b, c] => Pattern::radial(count as usize, [x, y, z], [a, b, c], radius),
            _ => Pattern::even(count as usize),
        };
        let pattern = if let [x, y, z, stretch] = *grain { pattern.along_grain([x, y, z], stretch) } else { pattern };
        Ok(Self(Kind::Pattern(pattern.seed(seed as u64))))
    }

    /// False only if it cannot cut anything between two corners.
    pub fn may_reach(&self, corners: &[f64]) -> Outcome<bool> {
        let [min, max] = vectors(corners)?;
        Ok(match &self.0 {
            Kind::Ready(shape) => shape.may_reach(&Bounds { min, max }),
            Kind::Pattern(_) => true,
        })
    }
}

#[wasm_bindgen]
pub struct RawTool(Tool);

#[wasm_bindgen]
impl RawTool {
    pub fn of(mesh: &RawMesh) -> Outcome<RawTool> {
        needs_full("tools")?;
        Ok(Self(Tool::new(&mesh.0)?))
    }

    /// A ball, box, cylinder, cone or capsule, from as many of the sizes as it has.
    pub fn ready_made(kind: u32, first: f64, second: f64, third: f64) -> Outcome<RawTool> {
        needs_full("tools")?;
        Ok(Self(match kind {
            0 => Tool::ball(first),
            1 => Tool::cuboid([first, second, third]),
            2 => Tool::cylinder(first, second),
            3 => Tool::cone(first, second),
            _ => Tool::capsule(first, second),
        }?))
    }

    pub fn placed(&self, matrix: &[f64]) -> Outcome<RawShape> {
        needs_full("tools")?;
        Ok(self.0.placed(&transform(matrix)?).into())
    }
}
