//! What ten times as much costs, of the shapes that tempt a search to take quadratic time.

use std::f64::consts::TAU;

use meshblade::{Changes, CutOptions, Cutter, Plane, Scene, Transform};
use meshblade_testkit::shapes::{bumpy_sphere, cuboid, voxels};
use meshblade_testkit::{Random, Soup};

use super::Bench;
use crate::contenders::ours::Workspace;
use crate::report::Row;
use crate::timing::{Contender, seconds};

/// Long rods side by side, all slanted, so that their boxes overlap.
fn slanted_rods(count: usize) -> Soup {
    let side = count.isqrt() + 1;
    let rod = |number: usize| {
        let [x, y, length] = [number % side, number / side, 2 * side].map(|at| at as f64);
        cuboid([x, y, -length], [x + 0.5, y + 0.5, length]).mapped(|[x, y, z]| [x + z, y + 0.8 * z, z])
    };
    (0..count).map(rod).fold(Soup::default(), Soup::and)
}

/// Shells within shells, every other one a void.
fn nested(count: usize, shell: &Soup) -> Soup {
    let layer = |number: usize| {
        let scaled = shell.clone().mapped(|point| point.map(|x| x * (number + 1) as f64));
        if (count - number).is_multiple_of(2) { scaled.inverted() } else { scaled }
    };
    (0..count).map(layer).fold(Soup::default(), Soup::and)
}

fn holes_in_a_column(count: usize) -> Soup {
    voxels([3, 2 * count as i32 + 1, 1], |[x, y, _]| x != 1 || y % 2 == 0)
}

fn holes_in_a_grid(count: usize) -> Soup {
    voxels([count as i32 / 25 + 1, 101, 1], |[x, y, _]| x % 2 == 0 || y % 2 == 0)
}

/// A prism whose outline has its corners at random distances from the middle, so that it is all spikes.
fn spiky_prism(corners: usize) -> Soup {
    let (mut random, count) = (Random::new(0), corners as u32);
    let mut positions = vec![[0.0, 0.0, 0.0], [0.0, 0.0, 1.0]];
    for corner in 0..corners {
        let (angle, radius) = (TAU * corner as f64 / corners as f64, random.between(0.5, 1.0));
        positions.extend([0.0, 1.0].map(|z| [(radius * angle.cos()) as f32, (radius * angle.sin()) as f32, z]));
    }
    let sector = |corner: u32| {
        let [this, next] = [corner, (corner + 1) % count].map(|at| 2 + 2 * at);
        [[0, next, this], [1, this + 1, next + 1], [this, next, next + 1], [this, next + 1, this + 1]]
    };
    Soup { positions, triangles: (0..count).flat_map(sector).collect() }
}

/// The first cut of a mesh, so that the time has its preparation for islands too.
fn first_cut(soup: Soup) -> Contender<'static> {
    let mut workspace = Workspace::default();
    workspace.options.islands = true;
    Box::new(move |round| {
        let (mesh, plane) = (soup.mesh(), Plane::new([0, 0, 1], 0.3 + 0.01 * round as f64).unwrap());
        seconds(|| workspace.cut_and_export(&mesh, plane))
    })
}

/// One plane through a row of cubes, in a scene whose budget keeps few of the pieces.
fn cut_over_budget(count: usize) -> Contender<'static> {
    let (cube, plane) = (cuboid([0.0; 3], [1.0; 3]).mesh(), Plane::new([0, 0, 1], 0.3).unwrap().into());
    Box::new(move |_| {
        let (mut scene, mut changes) = (Scene::new(), Changes::new());
        scene.limits_mut().max_pieces = Some(100);
        for place in 0..count {
            let placement = Transform::from_parts([2.0 * place as f64, 0.0, 0.0], [0.0, 0.0, 0.0, 1.0], [1.0; 3]);
            scene.insert(cube.clone(), placement.unwrap()).unwrap();
        }
        seconds(|| scene.cut(&mut Cutter::new(), &plane, &CutOptions::default(), &mut changes).unwrap())
    })
}

/// Makes a shape with so many of its parts.
type Make = fn(usize) -> Soup;

pub fn measure(Bench { report, .. }: &mut Bench) {
    let shapes: [(&str, Make, usize); 7] = [
        ("slanted rods", slanted_rods, 300),
        ("nested boxes", |count| nested(count, &cuboid([-1.0; 3], [1.0; 3])), 300),
        ("nested spheres", |count| nested(count, &bumpy_sphere(60, 0.0)), 300),
        ("holes in a column", holes_in_a_column, 1000),
        ("holes in a row", |count| holes_in_a_column(count).mapped(|[x, y, z]| [y, -x, z]), 1000),
        ("holes in a grid", holes_in_a_grid, 1000),
        ("corners at random radii", spiky_prism, 10_000),
    ];
    for (name, shape, few) in shapes {
        let (work, beside) = (format!("first cut with islands of {}", 10 * few), few.to_string());
        let row = Row::cost(&work, &beside).with(name);
        report.duel(row, first_cut(shape(10 * few)), first_cut(shape(few)));
    }
    let row = Row::cost("a scene's cut of 20000", "2000").with("cubes, over its budget");
    report.duel(row, cut_over_budget(20_000), cut_over_budget(2000));
}
