//! Solid tools.

use std::collections::BTreeSet;

use meshblade::{
    Attribute, Bridge, Cap, CapUv, Changes, Cutter, Error, Exporter, Mesh, Model, Outcome, Outlines, Pieces, Ray,
    Scene, Shape, Side, Tool, Transform,
};
use meshblade_testkit::check::{self, skin_and_caps, surface, volumes};
use meshblade_testkit::shapes::{bumpy_sphere, cube, cuboid, ring, torus_knot, voxels};
use meshblade_testkit::vector::{V3, dot, length, sub, wide};
use meshblade_testkit::{Random, Soup, hostile, rig};

use crate::{assert_near, cut, cut_with, for_seeds, keeping, options, plane};

fn solid(soup: Soup) -> Shape {
    Tool::new(&soup.mesh()).unwrap().placed(&Transform::IDENTITY)
}

fn block(min: V3, max: V3) -> Shape {
    solid(cuboid(min, max))
}

fn ball(radius: f64, center: V3) -> Shape {
    Tool::ball(radius).unwrap().at(center).unwrap()
}

fn carved(mesh: &Mesh, shape: Shape) -> Mesh {
    cut_with(mesh, shape, |options| options.keep = Some(Side::Front))[0].mesh.clone()
}

fn missed(mesh: &Mesh, shape: &Shape) -> Option<Side> {
    match Cutter::new().cut(mesh, shape, &options(|_| {}), &mut Pieces::new()).unwrap() {
        Outcome::Missed(sides) => sides.get(0),
        _ => None,
    }
}

fn cap_area(mesh: &Mesh) -> f64 {
    surface(&skin_and_caps(mesh)[1])
}

/// The volume, the area of its own surface and the area of its caps.
fn measures(mesh: &Mesh) -> [f64; 3] {
    [mesh.mass().volume(), surface(&skin_and_caps(mesh)[0]), cap_area(mesh)]
}

#[test]
fn any_mesh_survives_any_tool_and_stroke() {
    let mut cutter = Cutter::new();
    for_seeds(500, |random| hostile::exercise_solids(random, &mut cutter));
}

type Cells = BTreeSet<[i32; 3]>;

fn cells(size: [i32; 3], mut is_filled: impl FnMut([i32; 3]) -> bool) -> Cells {
    let all = (0..size[0]).flat_map(|x| (0..size[1]).flat_map(move |y| (0..size[2]).map(move |z| [x, y, z])));
    all.filter(|cell| is_filled(*cell)).collect()
}

fn surface_of(cells: &Cells) -> Soup {
    voxels([5; 3], |cell| cells.contains(&cell))
}

/// Half of the time both are turned and moved, so that they are flush only to within rounding.
fn on_one_grid(random: &mut Random, model: &Cells, tool: &Cells) -> (Mesh, Shape) {
    let [x, y, z] = random.direction();
    let placed = Transform::from_parts(random.point(2.0), [x, y, z, 1.0], [1.0; 3]).unwrap();
    let placed = if random.below(2) == 0 { placed } else { Transform::IDENTITY };
    (surface_of(model).transformed(&placed).mesh(), solid(surface_of(tool).transformed(&placed)))
}

/// The front and the back, whether or not the tool missed.
fn both_sides(mesh: &Mesh, shape: &Shape) -> [Soup; 2] {
    let (pieces, whole_side) = (cut(mesh, shape.clone()), missed(mesh, shape));
    [Side::Front, Side::Back].map(|side| {
        let on_side = pieces.iter().filter(|piece| piece.sides.get(0) == Some(side)).map(|piece| &piece.mesh);
        on_side.chain((whole_side == Some(side)).then_some(mesh)).map(Soup::of).fold(Soup::default(), Soup::and)
    })
}

#[test]
fn on_one_grid_volumes_are_counts_of_cells() {
    for_seeds(300, |random| {
        let [model, tool] = [(); 2].map(|()| {
            let (size, density) = ([(); 3].map(|()| 1 + random.below(4) as i32), random.between(0.3, 1.0));
            cells(size, |cell| cell == [0; 3] || random.unit() < density)
        });
        let (mesh, shape) = on_one_grid(random, &model, &tool);
        let found =
            both_sides(&mesh, &shape).map(|soup| if soup.positions.is_empty() { 0.0 } else { check::volume(&soup) });
        assert_near(found, [&model - &tool, &model & &tool].map(|cells| cells.len() as f64), 1e-3);
    });
}

/// Steps that only fall along each axis have no saddle, where faces would have to shrink two ways.
#[test]
fn on_one_grid_no_skin_or_fin_is_left() {
    for_seeds(300, |random| {
        let corners = [(); 3].map(|()| [(); 3].map(|()| random.below(4) as i32));
        let model = cells([4; 3], |cell| corners.iter().any(|corner| (0..3).all(|k| cell[k] <= corner[k])));
        let (low, size) = ([(); 3].map(|()| random.below(3) as i32), [(); 3].map(|()| 1 + random.below(3) as i32));
        let tool = cells([5; 3], |cell| (0..3).all(|k| (low[k]..low[k] + size[k]).contains(&cell[k])));
        let (mesh, shape) = on_one_grid(random, &model, &tool);
        let wanted = [&model - &tool, &model & &tool].map(|cells| surface(&surface_of(&cells)));
        assert_near(both_sides(&mesh, &shape).map(|soup| surface(&soup)), wanted, 1e-3);
    });
}

#[test]
fn a_flush_face_goes_with_the_back_and_one_that_is_rested_on_stays() {
    let stairs = voxels([2, 2, 1], |[x, y, _]| x == 0 || y == 0).mesh();
    let pieces = cut(&stairs, block([0.5, 1.0, 0.0], [2.0, 2.0, 1.0]));
    assert_near(measures(&pieces[0].mesh), [2.5, 11.5, 1.5], 1e-9);
    assert_near(measures(&pieces[1].mesh), [0.5, 2.5, 1.5], 1e-9);
}

#[test]
fn a_tool_that_only_touches_misses() {
    let mesh = cube().mesh();
    for low in [[1.0, 0.2, 0.3], [1.0, 1.0, 0.5], [1.0; 3]] {
        assert_eq!(missed(&mesh, &block(low, low.map(|x| x + 1.0))), Some(Side::Front));
    }
    assert_eq!(missed(&mesh, &solid(cube())), Some(Side::Back));
    assert!(cut_with(&mesh, solid(cube()), |options| options.keep = Some(Side::Front)).is_empty());
}

#[test]
fn a_tool_that_comes_twice_misses_the_front_and_holds_the_back() {
    for_seeds(100, |random| {
        let mesh = bumpy_sphere(400, 0.1).mesh();
        let shape = ball(random.between(0.25, 0.6), random.direction());
        let pieces = cut(&mesh, shape.clone());
        assert_eq!([0, 1].map(|at| missed(&pieces[at].mesh, &shape)), [Some(Side::Front), Some(Side::Back)]);
    });
}

#[test]
fn ready_made_tools_have_their_volumes() {
    let (room, polygon) = (cuboid([-5.0; 3], [5.0; 3]).mesh(), 8.0 * (std::f64::consts::TAU / 16.0).sin());
    let volume = |tool: Result<Tool, Error>| cut(&room, tool.unwrap().at([0; 3]).unwrap())[1].mesh.mass().volume();
    let exact = [Tool::cuboid([1, 2, 3]), Tool::cylinder(1.0, 2.0), Tool::cone(1.0, 3.0)].map(volume);
    assert_near(exact, [6.0, 2.0 * polygon, polygon], 1e-5);
    assert_near([Tool::ball(1.0), Tool::capsule(1.0, 1.0)].map(volume), [4.047, polygon + 3.93], 0.01);
    assert!(Tool::ball(0.0).is_err() && Tool::cuboid([1.0, f64::NAN, 1.0]).is_err());
}

#[test]
fn an_open_tool_names_an_edge_of_its_opening() {
    let lidless = keeping(cube(), |corners| corners.iter().any(|corner| corner[1] < 1.0));
    let Err(Error::OpenTool { edge, .. }) = Tool::new(&lidless.mesh()) else { panic!("it is open") };
    assert_eq!((edge.map(|end| end[1]), length(sub(edge[0], edge[1]))), ([1.0; 2], 1.0));
}

#[test]
fn a_tool_may_be_concave_hollow_inside_out_mirrored_or_of_overlapping_shells() {
    let slab = cuboid([-4.0, -4.0, -4.0], [4.0, 4.0, 0.5]).mesh();
    let taken = |shape: Shape| 288.0 - carved(&slab, shape).mass().volume();
    let hollow = cuboid([0.0, 0.0, -2.0], [3.0; 3]).and(cuboid([1.0, 1.0, -1.0], [2.0; 3]).inverted());
    let mirror = Transform::from_parts([0, 0, 0], [0, 0, 0, 1], [-1, 2, 1]).unwrap();
    let shapes = [
        solid(ring()),
        solid(hollow.clone()),
        solid(hollow.inverted()),
        Tool::new(&ring().mesh()).unwrap().placed(&mirror),
        solid(cube().and(cuboid([0.5, 0.5, -1.0], [1.5, 1.5, 1.0]))),
    ];
    assert_near(shapes.map(taken), [4.0, 21.0, 21.0, 2.5 * 2.0, 1.875], 1e-6);
}

#[test]
fn a_void_stays_with_its_block_through_later_cuts_and_shows_in_their_caps() {
    let mesh =
        cut_with(&cuboid([0.0; 3], [4.0; 3]).mesh(), block([1.0; 3], [2.0; 3]), |options| options.islands = true);
    assert_eq!(volumes(&mesh), [1.0, 63.0]);
    let islands = |d: f64| cut_with(&mesh[0].mesh, plane(1.0, 0.0, 0.0, d), |options| options.islands = true);
    assert_eq!(volumes(&islands(3.0)), [16.0, 47.0]);
    assert_eq!(volumes(&islands(1.5)), [23.5, 39.5]);
}

#[test]
fn a_cap_leaves_a_void_open_and_each_overlapping_shell_gets_its_own() {
    let drill = || block([1.25, 1.25, -1.0], [1.75, 1.75, 5.0]);
    let hollow = cuboid([0.0; 3], [3.0; 3]).and(cuboid([1.0; 3], [2.0; 3]).inverted());
    let overlapping = cuboid([0.0; 3], [2.0; 3]).and(cuboid([1.0; 3], [3.0; 3]));
    assert_near([&hollow, &overlapping].map(|soup| cap_area(&carved(&soup.mesh(), drill()))), [4.0, 8.0], 1e-6);
    assert_eq!(missed(&hollow.mesh(), &ball(0.3, [1.5; 3])), Some(Side::Front));
}

#[test]
fn a_model_draws_only_the_smaller_of_overlapping_caps() {
    let parts = [cuboid([0.0; 3], [3.0; 3]), cuboid([1.0; 3], [2.0, 2.0, 3.5])].map(|part| part.textured_mesh());
    let model =
        Model::builder().part(&parts[0], Transform::IDENTITY).part(&parts[1], Transform::IDENTITY).build().unwrap();
    let mut pieces = Pieces::new();
    Cutter::new().cut(&model, &block([1.25, 1.25, -1.0], [1.75, 1.75, 5.0]), &options(|_| {}), &mut pieces).unwrap();
    let parts_hit = |z: f64| {
        let mut hits = Vec::new();
        pieces[0].mesh.pick_all(Ray::new([1.5, 1.4, z], [1, 0, 0]).unwrap().between(0.0, 0.3).unwrap(), &mut hits);
        hits.iter().map(|hit| hit.part()).collect::<Vec<_>>()
    };
    assert_eq!([0.5, 2.1, 3.2].map(parts_hit), [[0], [1], [1]]);
    assert!(pieces.iter().all(|piece| piece.mesh.is_closed()));
    assert_near([pieces[1].mesh.mass().volume()], [0.25 * 5.5], 1e-4);
}

#[test]
fn a_sheet_gets_a_hole_and_open_solids_get_caps() {
    let box_of_4 = || cuboid([0.0; 3], [4.0; 3]);
    let is_on = |axis: usize, corners: [V3; 3]| corners.iter().all(|corner| corner[axis] == 0.0);
    let sheet =
        carved(&keeping(box_of_4(), |corners| is_on(2, corners)).mesh(), block([1.0, 1.0, -0.1], [2.0, 2.0, 0.1]));
    assert_near([surface(&Soup::of(&sheet)), cap_area(&sheet)], [15.0, 0.0], 1e-6);

    let floorless = keeping(box_of_4(), |corners| !is_on(2, corners));
    let mut flipped = box_of_4();
    let walls: Vec<_> = flipped.corners().map(|corners| is_on(0, corners)).collect();
    flipped
        .triangles
        .iter_mut()
        .zip(walls)
        .filter(|(_, is_wall)| *is_wall)
        .for_each(|(triangle, _)| triangle.swap(1, 2));
    let (mut cracked, mut random) = (box_of_4().unshared(), Random::new(0));
    cracked.positions.as_flattened_mut().iter_mut().for_each(|x| *x += random.between(-1e-4, 1e-4) as f32);
    let bite = |soup: &Soup| cap_area(&carved(&soup.mesh(), block([-1.0, 3.0, 3.0], [1.0, 5.0, 5.0])));
    assert_near([&floorless, &flipped, &cracked].map(bite), [3.0; 3], 2e-3);
}

#[test]
fn a_bridge_runs_across_the_tool() {
    let torn = keeping(bumpy_sphere(3000, 0.0), |corners| {
        !corners.iter().all(|at| at[0] > 0.2 && at[2].abs() < 0.15 && at[1] > 0.5)
    });
    let bite =
        |soup: &Soup, bridge| cut_with(&soup.mesh(), ball(0.5, [0.0, 1.0, 0.0]), |options| options.bridge = bridge);
    let (whole, bridged, left) =
        (bite(&bumpy_sphere(3000, 0.0), Bridge::Short), bite(&torn, Bridge::Short), bite(&torn, Bridge::Never));
    assert_eq!([bridged.report().bridged, left.report().open], [1, 1]);
    assert_near([cap_area(&bridged[0].mesh), cap_area(&left[0].mesh)], [cap_area(&whole[0].mesh), 0.0], 0.02);
}

#[test]
fn caps_have_the_tools_normals_and_uvs_that_keep_their_size() {
    let center = [0.5, 1.0, 0.5];
    let front = carved(&cube().textured_mesh(), ball(0.4, center));
    for_seeds(50, |random| {
        let [x, y, z] = random.direction();
        let down = [x, -y.abs() - 0.1, z];
        let [hit, beside] =
            [0.0, 1e-4].map(|shift| front.pick(Ray::new([0.5 + shift, 1.0, 0.5], down).unwrap()).unwrap());
        let inward = sub(center, hit.point());
        assert!(hit.triangle().is_none() && dot(hit.normal(), inward) / length(inward) > 0.9999);
        let ([u, v], [next_u, next_v]) = (hit.uv(0).unwrap(), beside.uv(0).unwrap());
        let stretch = f64::from(u - next_u).hypot(f64::from(v - next_v)) / length(sub(hit.point(), beside.point()));
        assert!((0.4..1.01).contains(&stretch), "{stretch}");
    });
    assert!(Exporter::new().prepare(&front).vertex_count() < 250);
}

#[test]
fn depth_is_right_all_over_a_drilled_hole() {
    let mut cap = Cap::default();
    cap.uv = CapUv::Depth(0.2);
    let drill = Tool::cylinder(0.1, 3.0).unwrap().at([0.5; 3]).unwrap();
    let pieces = cut_with(&cube().textured_mesh(), drill, |options| options.cap = Some(cap));
    for_seeds(300, |random| {
        let (y, [x, _, z]) = (random.unit(), random.direction());
        let hit = pieces[0].mesh.pick(Ray::new([0.5, y, 0.5], [x, 0.0, z]).unwrap()).unwrap();
        assert_near([hit.uv(0).unwrap()[0]], [(y.min(1.0 - y) / 0.2).min(1.0)], 0.1);
    });
}

#[test]
fn a_wound_is_where_it_was_made_and_moves_with_its_limb() {
    let limb = rig::chain(&voxels([12, 2, 2], |_| true).mapped(|at| at.map(|x| x / 4.0)), 3, [0.0, 2.5]);
    let bent = limb.posed(&rig::bend(3, 1.0, 0.0)).unwrap();
    let at_rest = [2.8, 0.25, 0.5];
    let nearest = Soup::of(&limb).positions.iter().position(|at| length(sub(wide(*at), at_rest)) < 0.06).unwrap();
    let center = wide(Soup::of(&bent).positions[nearest]);
    let wounded = carved(&bent, ball(0.15, center));
    let reach = |mesh: &Mesh, center: V3| {
        let caps = &skin_and_caps(mesh)[1];
        let distances = caps.corners().flatten().map(|corner| length(sub(corner, center)));
        distances.fold([f64::MAX, 0.0], |[least, most], distance| [least.min(distance), most.max(distance)])
    };
    assert_near(reach(&wounded, center), [0.148, 0.15], 2e-3);
    assert_near(reach(&wounded.at_rest(), wide(Soup::of(&limb).positions[nearest])), [0.148, 0.15], 2e-3);
    assert!(wounded.to_arrays().attribute(Attribute::Weights).is_some());
}

#[test]
fn pieces_move_off_from_their_caps_and_a_section_gives_the_rims() {
    let (bar, saw) = (cuboid([0.0; 3], [5.0, 1.0, 1.0]).mesh(), block([1.0, -1.0, -1.0], [2.0; 3]));
    let pieces = cut_with(&bar, saw.clone(), |options| options.islands = true);
    let mut pushes: Vec<_> = pieces.iter().map(|piece| (piece.mesh.mass().volume().round(), piece.push()[0])).collect();
    pushes.sort_by(|a, b| a.partial_cmp(b).unwrap());
    assert_eq!(pushes, [(1.0, -1.0), (1.0, 0.0), (3.0, 1.0)]);
    let mut outlines = Outlines::new();
    let report = Cutter::new().section(&bar, &Transform::IDENTITY, &saw, &options(|_| {}), &mut outlines).unwrap();
    assert_eq!(report, pieces.report());
    assert!(outlines.iter().len() == 2 && outlines.iter().eq(pieces.outlines().iter()));
}

#[test]
fn a_scene_loses_what_a_tool_swallows_and_keeps_what_it_misses() {
    let (mut scene, mut changes) = (Scene::new(), Changes::new());
    let ids = [0.0, 1.5, 9.0]
        .map(|x| scene.insert(cube().mesh(), Transform::from_translation([x, 0.0, 0.0]).unwrap()).unwrap());
    let carve = options(|options| options.keep = Some(Side::Front));
    scene.cut(&mut Cutter::new(), &block([-1.0; 3], [2.0; 3]), &carve, &mut changes).unwrap();
    assert_eq!(ids.map(|id| scene.get(id).is_ok()), [false, false, true]);
    assert_near([changes.pieces().len() as f64, changes.pieces()[0].mass.volume()], [1.0, 0.5], 1e-9);
}

#[test]
fn flat_faces_breed_no_vertices() {
    let mut mesh = cuboid([0.0; 3], [8.0; 3]).mesh();
    for step in 1..40 {
        let x = 8.0 - 0.1 * f64::from(step);
        mesh = carved(&mesh, block([x, 4.0 - 0.01 * f64::from(step), -1.0], [9.0; 3]));
    }
    assert!(mesh.triangle_count() <= 40, "{}", mesh.triangle_count());
}

#[test]
fn a_hundred_carves_leave_no_fold() {
    let (mut mesh, mut random) = (torus_knot(2000).textured_mesh(), Random::new(0));
    for _ in 0..100 {
        let center = wide(random.choose(&Soup::of(&mesh).positions));
        let pieces = cut_with(&mesh, ball(0.3, center), |options| options.keep = Some(Side::Front));
        assert_eq!(pieces.report().forced_ears, 0);
        mesh = pieces[0].mesh.clone();
    }
}

/// The first cap makes one surface of a shell and its void.
#[test]
fn half_a_hollow_block_is_carved_as_one_body() {
    let hollow = cuboid([0.0; 3], [4.0; 3]).and(cuboid([1.0; 3], [3.0; 3]).inverted());
    let cup = cut(&hollow.mesh(), plane(0.0, 0.0, 1.0, 2.0))[1].mesh.clone();
    let filled = cells([4, 4, 2], |[x, y, z]| z == 0 || x % 3 == 0 || y % 3 == 0);
    for_seeds(100, |random| {
        let shape = ball(random.between(0.2, 0.8), random.within(&cup.bounds(), 1.0));
        let areas = |mesh: &Mesh| both_sides(mesh, &shape).map(|soup| surface(&soup));
        assert_near(areas(&cup), areas(&surface_of(&filled).mesh()), 1e-4);
    });
}

/// A piece shares its parent's leaves, whose boxes still hold what was cut away.
#[test]
fn a_tool_at_the_rim_of_a_piece_puts_every_triangle_on_its_side() {
    let (whole, tool) = (bumpy_sphere(300, 0.1).mesh(), Tool::ball(1.0).unwrap());
    for_seeds(150, |random| {
        let piece = cut(&whole, random.plane_near(&whole.bounds(), 0.6))[0].mesh.clone();
        let (center, size) = (wide(random.choose(&skin_and_caps(&piece)[1].positions)), random.between(0.3, 1.0));
        let shape = tool.placed(&Transform::from_parts(center, [0.0, 0.0, 0.0, 1.0], [size; 3]).unwrap());
        let is_outside = |at: &[f32; 3]| length(sub(wide(*at), center)) > 0.97 * size;
        assert!(both_sides(&piece, &shape)[0].positions.iter().all(is_outside));
    });
}
