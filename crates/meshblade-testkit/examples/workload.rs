//! One kind of work, for counting instructions. Every kind has the same set-up, which `nothing` measures.

use std::hint::black_box;

use meshblade::{Arrays, CutOptions, Cutter, Exporter, Pieces, Side, Tool};
use meshblade_testkit::Random;
use meshblade_testkit::shapes::torus_knot;

fn main() {
    let (soup, mut random, work) = (torus_knot(20_000), Random::new(0), std::env::args().nth(1).unwrap_or_default());
    let mesh = soup.textured_mesh();
    let rays: Vec<_> = (0..20_000).map(|_| random.ray_into(&mesh.bounds())).collect();
    let (mut cutter, mut pieces, mut options) = (Cutter::new(), Pieces::new(), CutOptions::default());
    options.islands = work == "islands";
    match work.as_str() {
        "build" => drop(black_box(soup.mesh())),
        "pick" => _ = black_box(rays.iter().filter_map(|ray| mesh.pick(*ray)).count()),
        "cut" | "islands" => (0..20)
            .for_each(|_| _ = cutter.cut(&mesh, &random.plane_near(&mesh.bounds(), 0.5).into(), &options, &mut pieces)),
        "carve" => {
            let ball = Tool::ball(0.35).unwrap();
            options.keep = Some(Side::Front);
            for _ in 0..20 {
                cutter.cut(&mesh, &ball.at(random.choose(&soup.positions)).unwrap(), &options, &mut pieces).unwrap();
            }
        }
        "export" => {
            let (mut exporter, mut arrays) = (Exporter::new(), Arrays::default());
            (0..20).for_each(|_| exporter.prepare(&mesh).fill(black_box(&mut arrays)));
        }
        other => assert_eq!(other, "nothing"),
    }
}
