//! Running out of memory is an error, and never an abort.
//!
//! Each call starts with next to no memory, and is then given exactly what it was refused, again and again until it
//! succeeds. So every stage runs once with only what it asked for, and one that asks for too little aborts this test.

#![allow(unsafe_code, reason = "an allocator is a foreign boundary")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use meshblade::{
    Camera, Cap, CapUv, Changes, CutOptions, Cutter, Error, Mesh, Model, Pattern, Pieces, Plane, Pose, Projection,
    Reason, Result, Scene, Shape, Tool, Transform,
};
use meshblade_testkit::shapes::{bumpy_sphere, cuboid, torus_knot, tube, voxels};
use meshblade_testkit::{Random, Soup, rig};

thread_local! {
    /// Bytes on this thread, counted from when the limit was set.
    static USED: Cell<isize> = const { Cell::new(0) };
    static LIMIT: Cell<isize> = const { Cell::new(isize::MAX) };
    /// The limit that would have allowed the last allocation that was refused.
    static WANTED: Cell<isize> = const { Cell::new(0) };
}

/// It grows a vector by copying, which is the worst that an allocator may do.
struct Limited;

// SAFETY: every call is passed on to the system's allocator, or refused.
unsafe impl GlobalAlloc for Limited {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let used = USED.get() + layout.size() as isize;
        if used > LIMIT.get() {
            WANTED.set(used);
            return std::ptr::null_mut();
        }
        USED.set(used);
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        USED.set(USED.get() - layout.size() as isize);
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Limited = Limited;

fn within<T>(limit: isize, work: impl FnOnce() -> T) -> T {
    USED.set(0);
    LIMIT.set(limit);
    let result = work();
    LIMIT.set(isize::MAX);
    result
}

/// `input` is made afresh for each try, so that its caches are cold.
fn starved<I, T>(name: &str, input: impl Fn() -> I, work: impl Fn(&mut I) -> Result<T>) -> T {
    let (mut limit, mut refusals) = (8 << 10, 0);
    loop {
        let mut input = input();
        match within(limit, || work(&mut input)) {
            Err(Error::OutOfMemory { .. }) => (limit, refusals) = (WANTED.get(), refusals + 1),
            Err(other) => panic!("{name}: {other}"),
            Ok(_) if refusals == 0 => panic!("{name} is too small to test anything"),
            Ok(result) => return result,
        }
    }
}

/// Rods along z, each a shell of its own.
fn rods(side: usize, width: f64) -> Soup {
    let rod = |at: usize| {
        let [x, y] = [at % side, at / side].map(|step| 2.0 * step as f64 / side as f64 - 1.0);
        cuboid([x, y, -1.0], [x + 2.0 * width / side as f64, y + 2.0 * width / side as f64, 1.0])
    };
    (0..side * side).map(rod).fold(Soup::default(), Soup::and)
}

/// Every triangle crosses z = 0.1, and none has a neighbour.
fn splinters() -> Soup {
    let mut random = Random::new(0);
    let mut corner = |z: f32| [random.between(-1.0, 1.0) as f32, random.between(-1.0, 1.0) as f32, z];
    let splinter = |_| {
        let [x, y, _] = corner(0.0);
        [[x, y, -1.0], [x + 0.01, y, 1.0], [x, y + 0.01, 1.0]]
    };
    Soup {
        positions: (0..4100).flat_map(splinter).collect(),
        triangles: (0..4100).map(|at| [0, 1, 2].map(|k| 3 * at + k)).collect(),
    }
}

fn soups() -> Vec<(&'static str, Soup)> {
    let sieve = voxels([41, 41, 1], |[x, y, _]| x % 2 == 0 || y % 2 == 0);
    vec![
        ("sphere", bumpy_sphere(20_000, 0.1)),
        ("unshared knot", torus_knot(5_000).unshared()),
        ("tube", tube(1, 2100).mapped(|[x, y, z]| [y, z, x - 1.0])),
        ("sieve", sieve.mapped(|[x, y, z]| [x / 20.0 - 1.0, y / 20.0 - 1.0, z])),
        ("rods", rods(23, 0.5)),
        ("overlapping rods", rods(17, 1.5)),
        ("splinters", splinters()),
    ]
}

fn with(change: impl FnOnce(&mut CutOptions)) -> CutOptions {
    let mut options = CutOptions::default();
    change(&mut options);
    options
}

fn across() -> Shape {
    Plane::new([0.0, 0.0, 1.0], 0.1).unwrap().into()
}

fn indices(pieces: &Pieces) -> Vec<Vec<u32>> {
    pieces.iter().map(|piece| piece.mesh.to_arrays().indices().to_vec()).collect()
}

fn check_cut(name: &str, mesh: impl Fn() -> Mesh, shape: &Shape, options: &CutOptions) {
    let cut = |mesh: &mut Mesh| {
        let mut pieces = Pieces::new();
        Cutter::new().cut(mesh, shape, options, &mut pieces).map(|_| pieces)
    };
    assert_eq!(indices(&starved(name, &mesh, cut)), indices(&cut(&mut mesh()).unwrap()), "{name}");
}

fn model_of(soup: &Soup) -> Result<Model> {
    Model::builder().part(&soup.textured_mesh(), Transform::IDENTITY).build()
}

#[test]
fn building() {
    for (name, soup) in soups() {
        let (normals, uvs) = soup.attributes();
        let builder = Mesh::builder(&soup.positions, &soup.triangles).normals(&normals).uvs(0, &uvs).mend_seams(true);
        let mesh = starved(name, || (), |_| builder.clone().build());
        assert_eq!(mesh.triangle_count(), soup.triangles.len());
        let model = starved(name, || (), |_| Model::builder().part(&mesh, Transform::IDENTITY).build());
        assert_eq!(model.triangle_count(), soup.triangles.len());
        let posed = rig::chain(&soup, 4, [-1.0, 1.0]).posed(&rig::bend(4, 0.1, 0.5)).unwrap();
        assert_eq!(starved(name, || (), |_| posed.try_baked()).triangle_count(), soup.triangles.len());
    }
}

#[test]
fn cutting() {
    let camera = Camera::look_at([0, 20, 0], [0, 0, 0], [0, 0, 1], Projection::Perspective(0.3), [800, 600]).unwrap();
    for (name, soup) in soups() {
        let mesh = || soup.textured_mesh();
        check_cut(&format!("{name}, plain"), mesh, &across(), &CutOptions::default());
        check_cut(&format!("{name}, welded"), mesh, &across(), &with(|options| options.weld = 0.001));
        check_cut(&format!("{name}, swiped"), mesh, &camera.swipe([0, 280], [450, 285]), &CutOptions::default());
    }
}

#[test]
fn cutting_into_islands() {
    for (name, soup) in soups() {
        let options = with(|options| options.islands = true);
        check_cut(&format!("{name}, islands"), || soup.textured_mesh(), &across(), &options);
        let model = model_of(&soup).unwrap();
        check_cut(&format!("{name}, model"), || Mesh::clone(&model), &across(), &options);
    }
}

#[test]
fn cutting_in_poses_and_with_depth() {
    for (name, soup) in soups() {
        let posed = || rig::chain(&soup, 4, [-1.0, 1.0]).posed(&rig::bend(4, 0.01, 0.0)).unwrap();
        check_cut(&format!("{name}, posed"), posed, &across(), &CutOptions::default());
        let replaced = || soup.mesh().posed(&Pose::from_positions(&soup.positions).unwrap()).unwrap();
        check_cut(&format!("{name}, replaced"), replaced, &across(), &CutOptions::default());
    }
    let mut cap = Cap::default();
    cap.uv = CapUv::Depth(0.01);
    let mesh = bumpy_sphere(2000, 0.1).textured_mesh();
    check_cut("depth", || mesh.clone(), &across(), &with(|options| options.cap = Some(cap)));
}

#[test]
fn carving() {
    let disc = Transform::from_parts([0.01, 0.02, 0.1], [0.0, 0.0, 0.0, 1.0], [1.5, 1.4, 0.3]).unwrap();
    let tool = Tool::ball(1.0).unwrap().placed(&disc);
    let zigzag: Vec<_> =
        (0..9).map(|at| [-4.0, 4.0].map(|y| [f64::from(at - 4), y, 0.2 + 0.1 * f64::from(at % 2)])).collect();
    let stroke = Shape::stroke(&zigzag, 0.0).unwrap();
    for (name, soup) in soups() {
        let posed = || rig::chain(&soup, 4, [-1.0, 1.0]).posed(&rig::bend(4, 0.01, 0.0)).unwrap();
        check_cut(&format!("{name}, carved"), posed, &tool, &CutOptions::default());
        let model = model_of(&soup).unwrap();
        check_cut(&format!("{name}, stroked"), || Mesh::clone(&model), &stroke, &CutOptions::default());
    }
}

#[test]
fn shattering() {
    for (name, soup) in soups() {
        let cells = |pattern: Pattern| pattern.draw(&soup.mesh(), &Transform::IDENTITY).unwrap().into();
        let (even, impact) = (cells(Pattern::even(3)), cells(Pattern::impact(3, [0.7, 0.7, 0.1], 0.8)));
        let posed = || rig::chain(&soup, 4, [-1.0, 1.0]).posed(&rig::bend(4, 0.01, 0.0)).unwrap();
        // Thousands of pieces would take hundreds of tries.
        if name != "splinters" {
            check_cut(&format!("{name}, shattered"), posed, &even, &CutOptions::default());
        }
        let model = model_of(&soup).unwrap();
        check_cut(&format!("{name}, struck"), || Mesh::clone(&model), &impact, &CutOptions::default());
    }
}

#[test]
fn exporting() {
    let mesh = bumpy_sphere(20_000, 0.1).textured_mesh();
    let arrays = starved("export", || (), |_| mesh.try_to_arrays());
    assert_eq!((arrays.positions(), arrays.indices()), (mesh.to_arrays().positions(), mesh.to_arrays().indices()));
}

#[test]
fn a_cutter_and_a_scene_go_on_after_memory_ran_out() {
    let (mesh, options) = (bumpy_sphere(20_000, 0.1).mesh(), CutOptions::default());
    let (mut cutter, mut pieces) = (Cutter::new(), Pieces::new());
    let error = within(100_000, || cutter.cut(&mesh, &across(), &options, &mut pieces)).unwrap_err();
    assert!(error.to_string().ends_with("out of memory") && pieces.is_empty());

    let (mut scene, mut changes) = (Scene::new(), Changes::new());
    let object = scene.insert(mesh.clone(), Transform::IDENTITY).unwrap();
    within(100_000, || scene.cut(&mut cutter, &across(), &options, &mut changes)).unwrap();
    assert_eq!(changes.skipped(), [(object, Reason::Memory)]);
    assert!(scene.get(object).unwrap().mesh().is_same(&mesh));
    scene.cut(&mut cutter, &across(), &options, &mut changes).unwrap();
    assert_eq!(changes.pieces().len(), 2);
}
