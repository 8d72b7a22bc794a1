//! Pieces and the cutter that recycles them can be dropped in any order, on any thread.

use meshblade::{CutOptions, Cutter, Pieces};
use meshblade_testkit::Random;
use meshblade_testkit::shapes::torus_knot;

use crate::{cut, plane};

#[test]
fn pieces_outlive_a_release() {
    let (mesh, mut cutter, mut pieces) = (torus_knot(2000).mesh(), Cutter::new(), Pieces::new());
    cutter.cut(&mesh, &plane(1.0, 0.0, 0.0, 0.1).into(), &CutOptions::default(), &mut pieces).unwrap();
    let (half, before) = (pieces[0].mesh.clone(), pieces[0].mesh.to_arrays());
    cutter.release_memory();
    cutter.cut(&half, &plane(0.0, 1.0, 0.0, 0.1).into(), &CutOptions::default(), &mut pieces).unwrap();
    assert!(pieces.len() == 2 && pieces.iter().all(|piece| piece.mesh.is_closed()));
    assert_eq!(half.to_arrays().positions(), before.positions());
}

#[test]
fn pieces_that_another_thread_drops_do_not_change_later_cuts() {
    let (mesh, mut cutter, mut random) = (torus_knot(500).mesh(), Cutter::new(), Random::new(0));
    std::thread::scope(|scope| {
        let (sender, receiver) = std::sync::mpsc::channel();
        scope.spawn(|| receiver.into_iter().for_each(drop::<Pieces>));
        for _ in 0..1000 {
            let (plane, mut pieces) = (random.plane_near(&mesh.bounds(), 0.3), Pieces::new());
            cutter.cut(&mesh, &plane.into(), &CutOptions::default(), &mut pieces).unwrap();
            assert_eq!(pieces[0].mesh.to_arrays().positions(), cut(&mesh, plane)[0].mesh.to_arrays().positions());
            sender.send(pieces).unwrap();
        }
    });
}
