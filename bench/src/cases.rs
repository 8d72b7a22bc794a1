//! The meshes that are measured, and the planes, swipes and rays that every contender is given.

use std::collections::HashMap;
use std::error::Error;
use std::path::{Path, PathBuf};

use meshblade::{Bounds, Camera, Plane, Projection, Ray, Shape};
use meshblade_testkit::shapes::{bumpy_sphere, cube, torus_knot};
use meshblade_testkit::vector::{V3, cross, length, mix};
use meshblade_testkit::{Random, Soup};

/// Rays fill a square picture with this many pixels on a side.
const PICTURE_SIDE: u32 = 512;
/// Camera rays come tile by tile, so that any 8 or 16 in a row make a coherent packet.
const TILE_SIDE: u32 = 4;

pub struct Case {
    pub name: String,
    pub soup: Soup,
    /// Where it was read from. Such a mesh may be open, or have shells that overlap.
    pub file: Option<PathBuf>,
}

impl Case {
    /// Closed shapes of one shell, with about this many triangles. A coarser knot would cross itself.
    pub fn generate(size: usize) -> Vec<Self> {
        match size {
            0 => vec![],
            1..=12 => vec![Self::named("cube", 12, cube())],
            13..1000 => vec![Self::sphere(size)],
            _ => vec![Self::sphere(size), Self::named("knot", size, torus_knot(size))],
        }
    }

    pub fn sphere(size: usize) -> Self {
        Self::named("sphere", size, bumpy_sphere(size, 0.05))
    }

    fn named(shape: &str, size: usize, soup: Soup) -> Self {
        Self { name: format!("{shape} {}", abbreviate(size)), soup, file: None }
    }

    /// All of a file's nodes as one mesh, posed and placed in the world.
    pub fn read(path: &Path) -> Result<Self, Box<dyn Error>> {
        let mut merged = Soup::default();
        for object in meshblade_io::Model::read(path)?.objects() {
            let placed = Soup::of(object.mesh()).transformed(object.transform());
            let is_mirrored = object.transform().determinant() < 0.0;
            merged = merged.and(if is_mirrored { placed.inverted() } else { placed });
        }
        if merged.triangles.is_empty() {
            return Err(format!("{} has no triangles", path.display()).into());
        }
        let file = path.file_name().unwrap_or_default().display();
        let name = format!("{file} {}", abbreviate(merged.triangles.len()));
        Ok(Self { name, soup: welded(&merged), file: Some(path.into()) })
    }

    pub fn size(&self) -> usize {
        self.soup.triangles.len()
    }

    pub fn bounds(&self) -> Bounds {
        let extreme = |choose: fn(f32, f32) -> f32| {
            let corner = self.soup.positions.iter().copied().reduce(|a, b| [0, 1, 2].map(|k| choose(a[k], b[k])));
            corner.expect("a case has triangles").map(f64::from)
        };
        Bounds { min: extreme(f32::min), max: extreme(f32::max) }
    }

    /// Planes at any angle through the middle half of the box, each of which crosses a triangle.
    pub fn planes(&self, count: usize) -> Vec<Plane> {
        let (bounds, mut random) = (self.bounds(), Random::new(8));
        let margin = 1e-5 * length(bounds.size());
        let crosses = |plane: &Plane| {
            self.soup.corners().any(|corners| {
                let heights = corners.map(|corner| plane.distance(corner));
                heights.iter().any(|&height| height > margin) && heights.iter().any(|&height| height < -margin)
            })
        };
        let candidates = std::iter::repeat_with(|| random.plane_near(&bounds, 0.5)).take(1000 * count);
        let planes: Vec<_> = candidates.filter(crosses).take(count).collect();
        assert_eq!(planes.len(), count, "too few planes through the middle of {} cross a triangle", self.name);
        planes
    }

    /// Strokes right across the view, each of which sweeps one of the same [planes](Self::planes).
    pub fn swipes(&self, count: usize) -> Vec<Shape> {
        let (bounds, mut random) = (self.bounds(), Random::new(9));
        let swipe_along = |plane: Plane| {
            let onto_plane = |point: V3| mix(point, 1.0, plane.normal(), -plane.distance(point));
            let sideways = cross(plane.normal(), random.direction());
            let target = onto_plane(bounds.center());
            let eye = mix(target, 1.0, sideways, 2.0 * length(bounds.size()) / length(sideways));
            let camera = Camera::look_at(eye, target, plane.normal(), Projection::Perspective(0.8), [1000, 1000]);
            camera.unwrap().swipe([0, 500], [1000, 500])
        };
        self.planes(count).into_iter().map(swipe_along).collect()
    }
}

/// With equal positions as one vertex, which is how the peers know that triangles are neighbours.
pub fn welded(soup: &Soup) -> Soup {
    let (mut positions, mut numbers) = (Vec::new(), HashMap::new());
    let mut number_of = |vertex: u32| {
        let position = soup.positions[vertex as usize];
        // Adding zero makes -0 equal to 0.
        *numbers.entry(position.map(|x| (x + 0.0).to_bits())).or_insert_with(|| {
            positions.push(position);
            positions.len() as u32 - 1
        })
    };
    let triangles = soup.triangles.iter().map(|triangle| triangle.map(&mut number_of)).collect();
    Soup { positions, triangles }
}

pub fn abbreviate(count: usize) -> String {
    match count {
        1_000_000.. => format!("{}M", count / 1_000_000),
        1000.. => format!("{}k", count / 1000),
        _ => count.to_string(),
    }
}

/// Every contender starts from these, and makes its own kind of ray on the clock.
#[derive(Clone, Copy)]
pub struct PlainRay {
    pub origin: [f32; 3],
    pub direction: [f32; 3],
}

impl From<Ray> for PlainRay {
    fn from(ray: Ray) -> Self {
        Self { origin: ray.origin().map(|x| x as f32), direction: ray.direction().map(|x| x as f32) }
    }
}

/// A pinhole view that the box about fills.
pub fn camera_rays(bounds: &Bounds) -> Vec<PlainRay> {
    let eye = mix(bounds.center(), 1.0, [0.36, 0.48, 0.8], length(bounds.size()));
    let camera =
        Camera::look_at(eye, bounds.center(), [0.0, 1.0, 0.0], Projection::Perspective(0.7), [PICTURE_SIDE; 2]);
    let camera = camera.unwrap();
    let square = |side: u32| (0..side * side).map(move |at| [at % side, at / side]);
    let pixels = square(PICTURE_SIDE / TILE_SIDE)
        .flat_map(|tile| square(TILE_SIDE).map(move |within| [0, 1].map(|k| tile[k] * TILE_SIDE + within[k])));
    pixels.map(|pixel| camera.ray(pixel.map(|x| f64::from(x) + 0.5)).into()).collect()
}

/// From a sphere around the box to a point in it.
pub fn random_rays(bounds: &Bounds) -> Vec<PlainRay> {
    let mut random = Random::new(1);
    (0..PICTURE_SIDE * PICTURE_SIDE).map(|_| random.ray_into(bounds).into()).collect()
}
