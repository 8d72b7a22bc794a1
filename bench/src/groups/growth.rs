//! What ten times as much costs, of the shapes that tempt a search to take quadratic time.

use meshblade::Plane;
use meshblade_testkit::Soup;
use meshblade_testkit::shapes::{bumpy_sphere, cuboid, voxels};

use super::Bench;
use crate::contenders::ours::Workspace;
use crate::report::Row;
use crate::timing::{Contender, seconds};

const FEW: usize = 300;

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

/// The first cut of a mesh, so that the time has its preparation for islands too.
fn first_cut(soup: Soup) -> Contender<'static> {
    let mut workspace = Workspace::default();
    workspace.options.islands = true;
    Box::new(move |round| {
        let (mesh, plane) = (soup.mesh(), Plane::new([0, 0, 1], 0.3 + 0.01 * round as f64).unwrap());
        seconds(|| workspace.cut_and_export(&mesh, plane))
    })
}

pub fn measure(Bench { report, .. }: &mut Bench) {
    let shapes: [(&str, &dyn Fn(usize) -> Soup); 4] = [
        ("slanted rods", &slanted_rods),
        ("nested boxes", &|count| nested(count, &cuboid([-1.0; 3], [1.0; 3]))),
        ("nested spheres", &|count| nested(count, &bumpy_sphere(60, 0.0))),
        ("holes in a column", &holes_in_a_column),
    ];
    for (name, shape) in shapes {
        let row = Row::cost("first cut with islands of 3,000", "300").with(name);
        report.duel(row, first_cut(shape(10 * FEW)), first_cut(shape(FEW)));
    }
}
