use std::collections::HashMap;
use std::f64::consts::{PI, TAU};

use libm::{cos, sin};
use meshblade::{Mesh, Transform};

use crate::vector::{V3, area, cross, dot, length, mix, sub, unit, wide};

/// Plain arrays.
#[derive(Clone, Debug, Default)]
pub struct Soup {
    pub positions: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

impl Soup {
    pub fn mesh(&self) -> Mesh {
        Mesh::builder(&self.positions, &self.triangles).build().unwrap()
    }

    /// Smooth normals, and UVs that are a linear map of the position.
    pub fn attributes(&self) -> (Vec<[f32; 3]>, Vec<[f32; 2]>) {
        let mut normals = vec![[0.0; 3]; self.positions.len()];
        for (triangle, corners) in self.triangles.iter().zip(self.corners()) {
            triangle.iter().for_each(|at| normals[*at as usize] = mix(normals[*at as usize], 1.0, area(corners), 1.0));
        }
        let normals = normals
            .into_iter()
            .map(|sum| if length(sum) > 0.0 { unit(sum).map(|x| x as f32) } else { [0.0, 1.0, 0.0] });
        (normals.collect(), self.positions.iter().map(|position| linear_uv(*position)).collect())
    }

    pub fn textured_mesh(&self) -> Mesh {
        let (normals, uvs) = self.attributes();
        Mesh::builder(&self.positions, &self.triangles).normals(&normals).uvs(0, &uvs).build().unwrap()
    }

    /// As posed.
    pub fn of(mesh: &Mesh) -> Self {
        let arrays = if mesh.pose().is_some() { mesh.baked().to_arrays() } else { mesh.to_arrays() };
        Self { positions: arrays.positions().to_vec(), triangles: arrays.indices().as_chunks().0.to_vec() }
    }

    pub fn corners(&self) -> impl Iterator<Item = [V3; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|at| wide(self.positions[at as usize])))
    }

    pub fn and(mut self, other: Self) -> Self {
        let first = self.positions.len() as u32;
        self.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(|at| at + first)));
        self.positions.extend(other.positions);
        self
    }

    pub fn inverted(mut self) -> Self {
        self.triangles.iter_mut().for_each(|triangle| triangle.swap(0, 1));
        self
    }

    pub fn mapped(mut self, map: impl Fn(V3) -> V3) -> Self {
        self.positions.iter_mut().for_each(|position| *position = map(wide(*position)).map(|x| x as f32));
        self
    }

    pub fn transformed(self, transform: &Transform) -> Self {
        self.mapped(|point| transform.point(point))
    }

    /// With three vertices of its own for each triangle.
    pub fn unshared(&self) -> Self {
        let positions = self.triangles.as_flattened().iter().map(|at| self.positions[*at as usize]).collect();
        Self {
            positions,
            triangles: (0..self.triangles.len() as u32).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]).collect(),
        }
    }
}

pub fn linear_uv([x, y, z]: [f32; 3]) -> [f32; 2] {
    [0.5 * x + 0.25 * z, y - 0.125 * x]
}

/// The surface of the unit cells that are filled, from the origin.
pub fn voxels(size: [i32; 3], mut filled: impl FnMut([i32; 3]) -> bool) -> Soup {
    let cells = (0..size[0]).flat_map(|x| (0..size[1]).flat_map(move |y| (0..size[2]).map(move |z| [x, y, z])));
    let solid: std::collections::BTreeSet<_> = cells.filter(|cell| filled(*cell)).collect();
    let (mut soup, mut numbers) = (Soup::default(), HashMap::new());
    for (cell, axis, outward) in
        solid.iter().flat_map(|cell| (0..6).map(move |face| (*cell, face % 3, face as i32 / 3)))
    {
        let mut beside = cell;
        beside[axis] += 2 * outward - 1;
        if solid.contains(&beside) {
            continue;
        }
        let [a, b, c, d] = [(0, 0), (outward, 1 - outward), (1, 1), (1 - outward, outward)].map(|(u, v)| {
            let mut corner = cell;
            (corner[axis], corner[(axis + 1) % 3], corner[(axis + 2) % 3]) =
                (cell[axis] + outward, cell[(axis + 1) % 3] + u, cell[(axis + 2) % 3] + v);
            *numbers.entry(corner).or_insert_with(|| {
                soup.positions.push(corner.map(|x| x as f32));
                soup.positions.len() as u32 - 1
            })
        });
        soup.triangles.extend([[a, b, c], [a, c, d]]);
    }
    soup
}

pub fn cuboid(min: V3, max: V3) -> Soup {
    voxels([1; 3], |_| true).mapped(|point| [0, 1, 2].map(|k| min[k] + point[k] * (max[k] - min[k])))
}

pub fn cube() -> Soup {
    cuboid([0.0; 3], [1.0; 3])
}

/// Three cells wide and high, with prongs at x = 0 and x = 2 above y = 1. Its volume is 7.
pub fn fork() -> Soup {
    voxels([3, 3, 1], |[x, y, _]| y == 0 || x != 1)
}

/// Three cells wide and high, round an empty one.
pub fn ring() -> Soup {
    voxels([3, 3, 1], |[x, y, _]| (x, y) != (1, 1))
}

/// A surface that closes along its columns, and along its rows if `joined`.
fn grid(rows: u32, columns: u32, joined: bool, point: impl Fn(f64, f64) -> V3) -> Soup {
    let mut soup = Soup::default();
    for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
        soup.positions
            .push(point(f64::from(row) / f64::from(rows), f64::from(column) / f64::from(columns)).map(|x| x as f32));
        let at = |down: u32, right: u32| (row + down) % rows * columns + (column + right) % columns;
        if joined || row + 1 < rows {
            soup.triangles.extend([[at(0, 0), at(0, 1), at(1, 1)], [at(0, 0), at(1, 1), at(1, 0)]]);
        }
    }
    soup
}

/// A sphere of radius about 1, with about this many triangles.
pub fn bumpy_sphere(triangles: usize, bumps: f64) -> Soup {
    let rows = (triangles as f64 / 4.0).sqrt().round().max(2.0) as u32;
    let (columns, step) = (2 * rows, f64::from(rows) / f64::from(rows + 1));
    let mut soup = grid(rows, columns, false, |u, v| {
        let (polar, turn) = (PI * (u * step + 1.0 - step), TAU * v);
        let [x, y, z] = [sin(polar) * sin(turn), -cos(polar), sin(polar) * cos(turn)];
        [x, y, z].map(|coordinate| coordinate * (1.0 + bumps * sin(9.0 * x) * sin(7.0 * y + 1.0) * cos(8.0 * z)))
    });
    let (south, last) = (rows * columns, (rows - 1) * columns);
    soup.positions.extend([[0.0, -1.0, 0.0], [0.0, 1.0, 0.0]]);
    soup.triangles.extend(
        (0..columns)
            .flat_map(|at| [[south, (at + 1) % columns, at], [south + 1, last + at, last + (at + 1) % columns]]),
    );
    soup
}

/// A ball of radius 1, with 20 triangles and four times as many for each subdivision. Its triangles share no vertices.
pub fn icosphere(subdivisions: u32) -> Soup {
    let golden = (1.0 + 5f64.sqrt()) / 2.0;
    let signs = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]];
    let points =
        signs.map(|[a, b]| [[0.0, a, b * golden], [a, b * golden, 0.0], [b * golden, 0.0, a]].map(unit)).concat();
    let is_edge = |a: usize, b: usize| dot(points[a], points[b]) > 0.4;
    let triples = (0..12).flat_map(|a| (a + 1..12).flat_map(move |b| (a + 1..12).map(move |c| [a, b, c])));
    let mut triangles: Vec<_> = triples
        .filter(|&[a, b, c]| b != c && is_edge(a, b) && is_edge(b, c) && is_edge(c, a))
        .map(|corners| corners.map(|at| points[at]))
        .filter(|&[a, b, c]| dot(a, cross(b, c)) > 0.0)
        .collect();
    for _ in 0..subdivisions {
        let quarters = |[a, b, c]: [V3; 3]| {
            let [ab, bc, ca] = [[a, b], [b, c], [c, a]].map(|[from, to]| unit(mix(from, 1.0, to, 1.0)));
            [[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]]
        };
        triangles = triangles.into_iter().flat_map(quarters).collect();
    }
    Soup {
        positions: triangles.as_flattened().iter().map(|point| point.map(|x| x as f32)).collect(),
        triangles: (0..triangles.len() as u32).map(|at| [0, 1, 2].map(|k| 3 * at + k)).collect(),
    }
}

/// A bumpy trefoil that is about 7 wide, with about this many triangles.
pub fn torus_knot(triangles: usize) -> Soup {
    let columns = (triangles as f64 / 16.0).sqrt().round().max(3.0) as u32;
    let path = |t: f64| [(2.0 + cos(3.0 * t)) * cos(2.0 * t), (2.0 + cos(3.0 * t)) * sin(2.0 * t), sin(3.0 * t)];
    grid(triangles as u32 / 2 / columns, columns, true, |u, v| {
        let (t, turn) = (TAU * u, TAU * v);
        let along = unit(sub(path(t + 1e-4), path(t - 1e-4)));
        let out = unit(cross(along, [0.0, 0.0, 1.0]));
        mix(
            path(t),
            1.0,
            mix(out, cos(turn), cross(along, out), sin(turn)),
            0.45 + 0.04 * sin(40.0 * t) * sin(5.0 * turn),
        )
    })
}

/// An open tube of radius 1 along x, from 0 to 2.
pub fn tube(rows: u32, columns: u32) -> Soup {
    grid(rows + 1, columns, false, |u, v| [2.0 * u * f64::from(rows + 1) / f64::from(rows), cos(TAU * v), sin(TAU * v)])
}
