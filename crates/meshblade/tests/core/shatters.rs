//! Cells, their patterns and their bonds.

use meshblade::{
    Bridge, CapUv, Cells, Changes, CutOptions, Cutter, Error, Mesh, Model, Outcome, Outlines, Pattern, Pieces, Ray,
    Scene, Shape, Side, Transform,
};
use meshblade_testkit::check::{open_edges, skin_and_caps, surface, volume, volumes};
use meshblade_testkit::shapes::{bumpy_sphere, cube, cuboid, fork, linear_uv, torus_knot, tube};
use meshblade_testkit::vector::{V3, area, dot, length, sub, unit, wide};
use meshblade_testkit::{Random, Soup, hostile, pinned, rig, shards};

use crate::{assert_near, for_seeds, keeping, options};

fn by_seeds(mesh: &Mesh, seeds: &[V3]) -> Pieces {
    shards::shatter_by_seeds(&mut Cutter::new(), mesh, seeds, &CutOptions::default())
}

fn by_pattern(mesh: &Mesh, pattern: Pattern) -> Pieces {
    let cells = pattern.draw(mesh, &Transform::IDENTITY).unwrap();
    shards::shatter(&mut Cutter::new(), mesh, &cells, &CutOptions::default())
}

/// With no checks, which take what is exported for all there is.
fn unchecked(mesh: &Mesh, to_world: &Transform, seeds: &[V3], options: &CutOptions) -> Pieces {
    let mut pieces = Pieces::new();
    Cutter::new().cut_placed(mesh, to_world, &Cells::new(seeds).unwrap().into(), options, &mut pieces).unwrap();
    pieces
}

fn grid(side: usize, step: f64) -> Vec<V3> {
    (0..side.pow(3))
        .map(|at| [at % side, at / side % side, at / side / side].map(|k| (k as f64 + 0.5) * step))
        .collect()
}

fn random_seeds(random: &mut Random, mesh: &Mesh, count: usize) -> Vec<V3> {
    (0..count).map(|_| random.within(&mesh.bounds(), 1.0)).collect()
}

fn bond_area(pieces: &Pieces) -> f64 {
    pieces.bonds().iter().map(|bond| bond.area).sum()
}

fn total_volume(pieces: &Pieces) -> f64 {
    pieces.iter().map(|piece| piece.mesh.mass().volume()).sum()
}

/// Each piece's bonds have the area and the centre of its caps.
fn assert_bonds_are_the_caps(pieces: &Pieces) {
    for (place, piece) in pieces.iter().enumerate() {
        let (mut found, mut wanted) = ([0.0; 4], [0.0; 4]);
        let add =
            |sum: &mut [f64; 4], area: f64, [x, y, z]: V3| (0..4).for_each(|k| sum[k] += area * [1.0, x, y, z][k]);
        for corners in skin_and_caps(&piece.mesh)[1].corners() {
            add(&mut wanted, length(area(corners)), [0, 1, 2].map(|k| corners.iter().map(|at| at[k] / 3.0).sum()));
        }
        let bonds = pieces.bonds().iter().filter(|bond| bond.pieces.contains(&place));
        bonds.for_each(|bond| add(&mut found, bond.area, bond.centroid));
        assert_near(found, wanted, 1e-3);
    }
}

#[test]
fn any_mesh_survives_any_cells_and_options() {
    let mut cutter = Cutter::new();
    for_seeds(200, |random| shards::exercise(random, &mut cutter));
}

#[test]
fn each_cell_has_the_islands_that_cutting_by_all_its_walls_gives() {
    for_seeds(40, |random| {
        let mesh = hostile::clean_solid(random).mesh();
        let seeds = random_seeds(random, &mesh, 12);
        let (pieces, mut plain) = (by_seeds(&mesh, &seeds), Pieces::new());
        for cell in 0..seeds.len() {
            let walls = Shape::planes(&shards::walls(&seeds, cell)).unwrap();
            let behind = options(|options| (options.keep, options.islands) = (Some(Side::Back), true));
            Cutter::new().cut(&mesh, &walls, &behind, &mut plain).unwrap();
            let in_cell = pieces.iter().filter(|piece| piece.sides.cell() == Some(cell));
            let wanted = plain.iter().map(|piece| piece.mesh.mass().volume()).sum();
            assert_near([in_cell.map(|piece| piece.mesh.mass().volume()).sum::<f64>()], [wanted], 1e-4);
        }
        assert_bonds_are_the_caps(&pieces);
    });
}

#[test]
fn neighbours_meet_at_the_very_same_points() {
    let mesh = torus_knot(3000).mesh();
    let pieces = by_seeds(&mesh, &random_seeds(&mut Random::new(1), &mesh, 200));
    let caps: Vec<_> = pieces.iter().map(|piece| skin_and_caps(&piece.mesh)[1].clone()).collect();
    // Caps that coincide and face each other cancel, edge for edge.
    assert_eq!(open_edges(&caps.into_iter().fold(Soup::default(), Soup::and)), 0);
    assert_eq!(pieces.report().forced_ears, 0);
}

#[test]
fn a_grid_makes_bricks_with_a_bond_for_each_face_at_any_angle() {
    let tilt = Transform::from_parts([5.0, 0.0, 1.0], [0.3, 0.1, 0.2, 1.0], [1.0; 3]).unwrap();
    for placement in [Transform::IDENTITY, tilt] {
        let seeds: Vec<_> = grid(3, 1.0).into_iter().map(|seed| placement.point(seed)).collect();
        let pieces = by_seeds(&cuboid([0.0; 3], [3.0; 3]).transformed(&placement).mesh(), &seeds);
        assert_eq!((volumes(&pieces), pieces.bonds().len()), (vec![1.0; 27], 54));
        for bond in pieces.bonds() {
            let [first, second] = bond.pieces.map(|place| seeds[place]);
            assert_near([bond.area, dot(bond.normal, sub(second, first))], [1.0, 1.0], 1e-5);
        }
    }
}

#[test]
fn walls_on_the_faces_of_a_mesh_leave_no_skin() {
    for (soup, sign) in [(fork(), 1.0), (fork().inverted(), -1.0)] {
        let pieces = by_seeds(&soup.mesh(), &grid(3, 1.0));
        assert_eq!((volumes(&pieces), pieces.bonds().len()), (vec![sign; 7], 6));
        pieces.iter().for_each(|piece| assert_near([surface(&Soup::of(&piece.mesh))], [6.0], 1e-6));
    }
}

#[test]
fn each_island_of_a_cell_is_a_piece_with_its_own_bond() {
    let pieces = by_seeds(&fork().mesh(), &[[1.5, 0.5, 0.5], [1.5, 2.5, 0.5]]);
    assert_eq!(volumes(&pieces), [1.5, 1.5, 4.0]);
    for (bond, prong) in pieces.bonds().iter().zip(1..3) {
        assert_eq!(bond.pieces, [0, prong]);
        assert_near([bond.area, bond.centroid[0]], [1.0, pieces[prong].mesh.mass().center()[0]], 1e-6);
    }
}

#[test]
fn a_void_stays_in_its_shard_and_cells_inside_it_are_empty() {
    let hollow = cuboid([0.0; 3], [5.0; 3]).and(cuboid([0.9; 3], [4.1; 3]).inverted()).mesh();
    assert_eq!(by_seeds(&hollow, &grid(5, 1.0)).len(), 125 - 27);
    let bubble = cuboid([0.0; 3], [3.0; 3]).and(cuboid([1.25; 3], [1.75; 3]).inverted()).mesh();
    assert_eq!(volumes(&by_seeds(&bubble, &grid(3, 1.0)))[..2], [0.875, 1.0]);
}

#[test]
fn a_mesh_in_one_cell_is_missed_and_the_first_of_equal_seeds_has_it() {
    let (cells, mut pieces) = (Cells::new(&[[9, 9, 9], [1, 1, 1], [1, 1, 1]]).unwrap(), Pieces::new());
    let outcome = Cutter::new().cut(&cube().mesh(), &cells.into(), &CutOptions::default(), &mut pieces).unwrap();
    assert!(matches!(outcome, Outcome::Missed(sides) if sides.cell() == Some(1)) && pieces.is_empty());
}

#[test]
fn cells_and_bonds_are_in_the_world_under_a_mirror_and_a_stretch() {
    let to_world = Transform::from_parts([0.0; 3], [0.0, 0.0, 0.0, 1.0], [-2.0, 1.0, 3.0]).unwrap();
    let pieces = unchecked(&cube().mesh(), &to_world, &[[0.0, 0.0, 1.0], [-1.0, 1.0, 1.0]], &CutOptions::default());
    let bond = pieces.bonds()[0];
    assert_near([pieces[0].mesh.mass().transformed(&to_world).volume(), bond.area], [1.5, 3.0 * 2f64.sqrt()], 1e-6);
    assert_near(bond.normal, unit([-1.0, 1.0, 0.0]), 1e-9);
    assert_near(bond.centroid, [-0.5, 0.5, 1.5], 1e-6);
}

#[test]
fn shards_keep_their_texture_and_both_sides_of_a_crack_have_the_same() {
    let mesh = bumpy_sphere(500, 0.1).textured_mesh();
    let pieces = by_seeds(&mesh, &[[0.3, 0.1, 0.0], [-0.4, 0.2, 0.3]]);
    let cap_uvs = |mesh: &Mesh| {
        let arrays = mesh.to_arrays();
        let corners =
            |submesh: usize| arrays.indices()[arrays.submeshes()[submesh].clone()].iter().map(|at| *at as usize);
        let (positions, uvs) = (arrays.positions(), arrays.uvs(0).unwrap());
        corners(0).for_each(|at| assert_near(uvs[at], linear_uv(positions[at]).map(f64::from), 1e-5));
        corners(1)
            .map(|at| (positions[at].map(f32::to_bits), uvs[at].map(f32::to_bits)))
            .collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(cap_uvs(&pieces[0].mesh), cap_uvs(&pieces[1].mesh));
    for (piece, toward) in pieces.iter().zip([1.0, -1.0]) {
        let (bond, inward) = (pieces.bonds()[0], pieces.bonds()[0].normal.map(|x| -toward * x));
        let hit = piece.mesh.pick(Ray::new(sub(bond.centroid, inward), inward).unwrap()).unwrap();
        assert_near([hit.t(), dot(hit.normal(), inward)], [1.0, -1.0], 1e-5);
    }
}

#[test]
fn a_shard_from_deep_inside_has_its_depth() {
    let with_depth = options(|options| options.cap.as_mut().unwrap().uv = CapUv::Depth(2.0));
    let pieces =
        unchecked(&cuboid([0.0; 3], [3.0; 3]).textured_mesh(), &Transform::IDENTITY, &grid(3, 1.0), &with_depth);
    let arrays = pieces[13].mesh.to_arrays();
    arrays.uvs(0).unwrap().iter().for_each(|uv| assert_near(*uv, [0.5, 0.5], 1e-5));
}

#[test]
fn shards_of_a_posed_mesh_stay_together_in_another_pose() {
    let rigged = rig::chain(&bumpy_sphere(600, 0.05), 4, [-1.0, 1.0]);
    let mesh = rigged.posed(&rig::bend(4, 0.7, 0.5)).unwrap();
    let pieces = by_pattern(&mesh, Pattern::even(40));
    let other = rig::bend(4, -0.4, 0.0);
    let reposed: f64 = pieces.iter().map(|piece| volume(&Soup::of(&piece.mesh.posed(&other).unwrap()))).sum();
    assert_near([reposed / volume(&Soup::of(&rigged.posed(&other).unwrap()))], [1.0], 0.01);
}

#[test]
fn a_solid_with_a_hole_a_crack_or_flipped_faces_has_shards_in_its_middle() {
    let block = || cuboid([0.0; 3], [3.0; 3]);
    let floorless = keeping(block(), |corners| corners.iter().any(|at| at[1] > 0.0));
    let mut flipped = block();
    flipped.triangles[..5].iter_mut().for_each(|triangle| triangle.swap(0, 1));
    let mut cracked = block().unshared();
    cracked.positions.iter_mut().zip(0..).for_each(|(position, number)| position[0] += 2e-6 * number as f32);
    for soup in [floorless.clone(), flipped, cracked] {
        let pieces = by_seeds(&soup.mesh(), &grid(3, 1.0));
        assert_near([bond_area(&pieces), volume(&Soup::of(&pieces[13].mesh))], [54.0, 1.0], 1e-2);
    }
    let hollow = options(|options| options.bridge = Bridge::Never);
    assert!(unchecked(&floorless.mesh(), &Transform::IDENTITY, &grid(3, 1.0), &hollow).bonds().is_empty());
}

#[test]
fn a_sheet_stays_a_sheet_and_one_in_a_wall_is_kept_once() {
    let half_pipe = keeping(tube(4, 16), |corners| corners.iter().all(|at| at[1] >= 0.0));
    let pieces = by_pattern(&half_pipe.mesh(), Pattern::even(12));
    assert!(pieces.len() >= 12 && pieces.iter().all(|piece| skin_and_caps(&piece.mesh)[1].triangles.is_empty()));
    let floor = keeping(cuboid([0.0, 1.0, 0.0], [3.0; 3]), |corners| corners.iter().all(|at| at[1] == 1.0));
    assert_eq!(by_seeds(&floor.mesh(), &grid(3, 1.0)).len(), 9);
}

#[test]
fn parts_of_a_model_that_overlap_are_one_shard_with_each_face_drawn_once() {
    let parts = [cuboid([0.0; 3], [3.0; 3]), cuboid([0.5, 0.6, 0.7], [2.5, 2.4, 2.3])].map(|part| part.textured_mesh());
    let model =
        parts.iter().fold(Model::builder(), |model, part| model.part(part, Transform::IDENTITY)).build().unwrap();
    let pieces = unchecked(&model, &Transform::IDENTITY, &grid(3, 1.0), &CutOptions::default());
    assert_eq!((pieces.len(), pieces.bonds().len()), (27, 54));
    pieces.bonds().iter().for_each(|bond| assert_near([bond.area], [1.0], 1e-3));
    let core = pieces[13].mesh.pick(Ray::new([1.4, 1.3, 9.0], [0, 0, -1]).unwrap()).unwrap();
    assert_eq!(core.part(), 1);
    assert_near([surface(&Soup::of(&pieces[13].mesh))], [6.0], 1e-3);
}

#[test]
fn even_seeds_all_lie_inside_a_thin_tilted_ring_and_follow_their_number() {
    let tilt = Transform::from_parts([0.0; 3], [0.3, 0.1, 0.2, 1.0], [3.0, 3.0, 0.02]).unwrap();
    let mesh = meshblade_testkit::concave::torus().mesh();
    let draw = |seed: u64| Pattern::even(40).seed(seed).draw(&mesh, &tilt).unwrap();
    assert!(draw(1) == draw(1) && draw(1) != draw(2) && draw(1).seeds().len() == 40);
    for seed in draw(1).seeds() {
        let ray = Ray::new(tilt.inverse().point(*seed), [0.3, 0.5, 0.7]).unwrap();
        assert!(dot(mesh.pick(ray).unwrap().face_normal(), ray.direction()) > 0.0);
    }
}

#[test]
fn an_impact_is_finest_at_its_centre_and_leaves_the_rest_in_one_piece() {
    for_seeds(12, |random| {
        let (thickness, point) = (random.choose(&[0.005, 0.25, 4.0]), [1.0, -0.5, 0.0]);
        let wall = cuboid([-5.0, -4.0, -thickness], [5.0, 4.0, 0.0]).mesh();
        let pieces = by_pattern(&wall, Pattern::impact(60, point, 1.5).seed(random.below(1000) as u64));
        let (rest, shards) = pieces.split_last().unwrap();
        assert!(shards.len() == 60 && rest.sides.cell().is_none() && rest.push() == [0.0; 3]);
        let mut sizes = Vec::new();
        for shard in shards {
            let mass = shard.mesh.mass();
            assert!(Soup::of(&shard.mesh).positions.iter().all(|at| length(sub(wide(*at), point)) < 3.0));
            sizes.push((length(sub(mass.center(), point)), mass.volume()));
        }
        sizes.sort_by(|a, b| a.0.total_cmp(&b.0));
        let [near, far] = [&sizes[..20], &sizes[40..]].map(|third| third.iter().map(|shard| shard.1).sum::<f64>());
        assert!(3.0 * near < far, "{near} near and {far} far");
        assert_bonds_are_the_caps(&pieces);
    });
}

#[test]
fn an_impact_that_is_out_of_reach_misses_and_a_vast_one_leaves_no_rest() {
    assert!(by_pattern(&cube().mesh(), Pattern::impact(10, [5, 0, 0], 1.0)).is_empty());
    assert!(
        by_pattern(&cube().mesh(), Pattern::impact(10, [0, 0, 0], 50.0))
            .iter()
            .all(|piece| piece.sides.cell().is_some())
    );
}

#[test]
fn radial_cracks_go_straight_through_and_most_of_their_length_points_at_the_centre() {
    let pane = cuboid([-2.0, -2.0, 0.0], [2.0, 2.0, 0.01]).mesh();
    let pieces = by_pattern(&pane, Pattern::radial(70, [0.0, 0.0, 0.01], [0, 0, 1], 1.0));
    assert_eq!(pieces.len(), 71);
    assert!(pieces.bonds().iter().all(|bond| bond.normal[2].abs() < 1e-9));
    let spokes = pieces.bonds().iter().filter(|bond| dot(bond.normal, unit(bond.centroid)).abs() < 0.3);
    assert!(spokes.map(|bond| bond.area).sum::<f64>() > 0.35 * bond_area(&pieces));
    assert_bonds_are_the_caps(&pieces);
}

#[test]
fn a_grain_makes_splinters() {
    let block = cuboid([0.0; 3], [8.0, 2.0, 2.0]).mesh();
    let slenderness = |pattern: Pattern| {
        let pieces = by_pattern(&block, pattern);
        let [along, across] = [0, 1].map(|k| pieces.iter().map(|piece| piece.mesh.bounds().size()[k]).sum::<f64>());
        along / across
    };
    assert!(slenderness(Pattern::even(80)) < 1.3 && slenderness(Pattern::even(80).along_grain([1, 0, 0], 6.0)) > 4.0);
}

#[test]
fn bad_cells_and_patterns_are_errors() {
    let draw = |pattern: Pattern| pattern.draw(&cube().mesh(), &Transform::IDENTITY);
    for too_many in [draw(Pattern::even(usize::MAX)), Cells::new(&vec![[0; 3]; Cells::MOST + 1])] {
        assert!(matches!(too_many, Err(Error::TooMany { limit: Cells::MOST, .. })));
    }
    let bad = [
        Cells::new::<f64>(&[]),
        Cells::new(&[[0.0, f64::NAN, 0.0]]),
        draw(Pattern::even(0)),
        draw(Pattern::impact(5, [0, 0, 0], 0.0)),
        draw(Pattern::impact(5, [f64::INFINITY; 3], 1.0)),
        draw(Pattern::radial(5, [0, 0, 0], [0, 0, 0], 1.0)),
        draw(Pattern::even(5).along_grain([0, 0, 0], 2.0)),
        draw(Pattern::even(5).along_grain([1, 0, 0], f64::NAN)),
    ];
    bad.iter().for_each(|cells| assert!(matches!(cells, Err(Error::Invalid { .. })), "{cells:?}"));
}

#[test]
fn a_weld_leaves_shards_closed_with_fewer_short_edges() {
    let mesh = bumpy_sphere(500, 0.1).textured_mesh();
    let seeds = random_seeds(&mut Random::new(2), &mesh, 30);
    let short_edges = |weld: f64| {
        let pieces =
            shards::shatter_by_seeds(&mut Cutter::new(), &mesh, &seeds, &options(|options| options.weld = weld));
        let is_short = |[a, b, _]: &[V3; 3]| length(sub(*a, *b)) < 0.01;
        pieces.iter().map(|piece| Soup::of(&piece.mesh).corners().filter(is_short).count()).sum::<usize>()
    };
    assert!(5 * short_edges(0.01) < short_edges(0.0));
}

#[test]
fn a_section_gives_the_outlines_of_a_shatter() {
    let (mesh, mut outlines) = (cuboid([0.0; 3], [2.0; 3]).mesh(), Outlines::new());
    let shape = Cells::new(&grid(2, 1.0)).unwrap().into();
    let report = Cutter::new().section(&mesh, &Transform::IDENTITY, &shape, &CutOptions::default(), &mut outlines);
    assert_eq!(report.unwrap().capped, 12);
    assert!(outlines.iter().eq(by_seeds(&mesh, &grid(2, 1.0)).outlines().iter()));
}

#[test]
fn a_job_shatters_on_another_thread_and_bonds_follow_the_object_and_the_limits() {
    let (mut scene, mut changes) = (Scene::new(), Changes::new());
    (scene.limits_mut().min_volume, scene.limits_mut().max_pieces) = (0.6, Some(3));
    let beam = scene.insert(cuboid([0.0; 3], [10.0, 1.0, 1.0]).mesh(), Transform::IDENTITY).unwrap();
    // The walls are at 0.5, 1.5, 3.5 and 6.5.
    let shape = Cells::new(&[0.0, 1.0, 2.0, 5.0, 8.0].map(|x| [x, 0.5, 0.5])).unwrap().into();
    let job = scene.plan(&shape, &CutOptions::default()).unwrap();
    let finished = std::thread::spawn(|| job.run(&mut Cutter::new())).join().unwrap();
    scene.set_transform(beam, Transform::from_translation([0, 7, 0]).unwrap()).unwrap();
    scene.commit(finished, &mut changes);

    let cut = changes.cuts().next().unwrap();
    assert!(cut.pieces.iter().map(|piece| piece.sides.cell()).eq([2, 3, 4].map(Some)) && changes.dropped().len() == 2);
    assert!(cut.bonds.iter().map(|bond| bond.pieces).eq([[0, 1], [1, 2]]));
    assert_near(cut.bonds[0].centroid, [3.5, 7.5, 0.5], 1e-6);
    assert!(cut.pieces[0].push[0] < -0.99 && scene.get(cut.pieces[0].object).unwrap().mesh().times_cut() == 1);
}

#[test]
fn a_used_cutter_shatters_as_a_new_one_does() {
    let mut used = Cutter::new();
    for_seeds(40, |random| {
        let mesh = hostile::dirty_mesh(random).textured_mesh();
        let cells = shards::drawn_cells(random, &mesh);
        let [old, new] = [&mut used, &mut Cutter::new()].map(|cutter| {
            let pieces = shards::shatter(cutter, &mesh, &cells, &CutOptions::default());
            format!("{:?}", (pieces.iter().map(|piece| Soup::of(&piece.mesh)).collect::<Vec<_>>(), pieces.bonds()))
        });
        assert_eq!(old, new);
    });
}

#[test]
fn thousands_of_cells_fill_a_solid() {
    let mesh = bumpy_sphere(300, 0.1).mesh();
    let cells = Pattern::even(2000).draw(&mesh, &Transform::IDENTITY).unwrap();
    let pieces = unchecked(&mesh, &Transform::IDENTITY, cells.seeds(), &CutOptions::default());
    assert!(pieces.len() >= 2000);
    assert_near([total_volume(&pieces)], [mesh.mass().volume()], 1e-5);
}

#[test]
fn shards_have_their_pinned_hash() {
    assert_eq!(pinned::shatter_hash(), pinned::SHATTER_HASH);
}
