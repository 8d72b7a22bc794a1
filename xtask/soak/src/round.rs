//! One round: an object of a model, in some pose, is cut to crumbs. A check that fails panics.

use std::fmt;

use meshblade::{Bounds, Camera, Changes, CutOptions, Cutter, Mesh, Outlines, Projection, Scene, Shape, Side};
use meshblade::{Tracker, Transform};
use meshblade_io::Model;
use meshblade_testkit::vector::{length, mix};
use meshblade_testkit::{Random, Soup, check, hostile, shards};

const TRIES: usize = 32;

#[derive(Clone, Copy, Debug)]
enum Kind {
    /// A plane anywhere.
    Plane,
    /// Planes and blades through vertices, along edges and in faces.
    Hostile,
    Planes,
    Swipe,
    /// A tracker's strikes on the mesh, as a scene places it.
    Sword,
    /// A solid anywhere, or with its corners and faces on the mesh's.
    Tool,
    /// A path that bends, and may have a kerf.
    Stroke,
    /// Cells of any pattern.
    Shatter,
}

const KINDS: [Kind; 8] =
    [Kind::Plane, Kind::Hostile, Kind::Planes, Kind::Swipe, Kind::Sword, Kind::Tool, Kind::Stroke, Kind::Shatter];

#[derive(Default)]
pub struct Tally {
    /// For each kind.
    cuts: [usize; KINDS.len()],
    of_closed: usize,
    of_posed: usize,
    pieces: usize,
    pub misses: usize,
}

impl Tally {
    pub fn cuts(&self) -> usize {
        self.cuts.iter().sum()
    }

    fn add(&mut self, kind: Kind, parent: &Mesh, piece_count: usize) {
        if piece_count == 0 {
            self.misses += 1;
            return;
        }
        self.cuts[kind as usize] += 1;
        self.of_closed += usize::from(parent.is_closed());
        self.of_posed += usize::from(parent.pose().is_some());
        self.pieces += piece_count;
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { of_closed, of_posed, pieces, misses, .. } = self;
        let kinds = KINDS.map(|kind| format!("{kind:?} {}", self.cuts[kind as usize]));
        writeln!(f, "{} cuts ({}) made {pieces} pieces, and {misses} more missed", self.cuts(), kinds.join(", "))?;
        write!(f, "{of_closed} were of closed meshes, and {of_posed} of posed ones")
    }
}

/// Says which cut it was, if a check fails while it lives.
struct Witness<'a>(Kind, &'a Mesh, &'a CutOptions);

impl Drop for Witness<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let Self(kind, mesh, options) = self;
            eprintln!("{kind:?} on {} triangles, cut {} times: {options:?}", mesh.triangle_count(), mesh.times_cut());
        }
    }
}

pub fn run(model: &mut Model, random: &mut Random, cutter: &mut Cutter, tally: &mut Tally) {
    let clip_count = model.animations().len();
    if clip_count > 0 {
        model.animate(random.below(clip_count), random.between(0.0, 2.0)).unwrap();
    }
    let object = &model.objects()[random.below(model.objects().len())];
    // A pose has caches of its own, which should go with the round.
    let whole = object.mesh().pose().map_or_else(|| object.mesh().clone(), |pose| object.mesh().posed(pose).unwrap());
    let mut meshes = vec![whole];
    for _ in 0..TRIES {
        let (place, kind) = (random.below(meshes.len()), random.choose(&KINDS));
        let mesh = if random.below(16) == 0 { meshes[place].baked() } else { meshes[place].clone() };
        let options = options(random, &mesh);
        let _witness = Witness(kind, &mesh, &options);
        let pieces = match shape(kind, random, &mesh) {
            Some(shape) => cut(kind, cutter, &mesh, &shape, &options),
            None => swing_sword(random, cutter, &mesh, object.transform(), &options),
        };
        tally.add(kind, &mesh, pieces.len());
        if !pieces.is_empty() {
            check_physics(&pieces[random.below(pieces.len())]);
            meshes.swap_remove(place);
            meshes.extend(pieces);
        }
    }
}

fn options(random: &mut Random, mesh: &Mesh) -> CutOptions {
    let mut options = hostile::options(random, mesh);
    options.keep = (random.below(10) == 0).then(|| random.choose(&[Side::Front, Side::Back]));
    options.cap = options.cap.filter(|_| random.below(30) > 0);
    options.contact = length(mesh.bounds().size()) * random.choose(&[0.0, 0.0, 0.0, 0.01]);
    options
}

/// `None` for a sword, whose shape comes from a tracker.
fn shape(kind: Kind, random: &mut Random, mesh: &Mesh) -> Option<Shape> {
    let bounds = mesh.bounds();
    Some(match kind {
        Kind::Plane => random.plane_near(&bounds, 0.6).into(),
        Kind::Hostile => hostile::shape(random, mesh),
        Kind::Planes => {
            let planes: Vec<_> = (0..2 + random.below(4)).map(|_| random.plane_near(&bounds, 0.6)).collect();
            Shape::planes(&planes).unwrap()
        }
        Kind::Swipe => {
            let eye = mix(bounds.center(), 1.0, random.direction(), 2.0 * length(bounds.size()));
            let [from, to] = [(); 2].map(|()| [(); 2].map(|()| random.between(0.0, 100.0)));
            // A crumb may be too small to look at.
            let camera =
                Camera::look_at(eye, bounds.center(), random.direction(), Projection::Perspective(0.5), [100, 100]);
            camera.map_or_else(|_| random.plane_near(&bounds, 0.6).into(), |camera| camera.swipe(from, to))
        }
        Kind::Sword => return None,
        Kind::Tool => hostile::tool(random, mesh),
        Kind::Stroke => hostile::stroke(random, mesh),
        Kind::Shatter => shards::drawn_cells(random, mesh).into(),
    })
}

/// The test kit checks closedness, sides, volume and area, from the exported arrays.
fn cut(kind: Kind, cutter: &mut Cutter, mesh: &Mesh, shape: &Shape, options: &CutOptions) -> Vec<Mesh> {
    let checked_cut = if matches!(kind, Kind::Stroke) { check::stroke } else { check::cut };
    let (pieces, mut outlines) = (checked_cut(cutter, mesh, shape, options), Outlines::new());
    if shape.as_planes().len() == 1 {
        let report = cutter.section(mesh, &Transform::IDENTITY, shape, options, &mut outlines).unwrap();
        assert_eq!(report.capped, pieces.report().capped, "a section and a cut differ in their outlines");
    }
    pieces.iter().map(|piece| piece.mesh.clone()).collect()
}

/// The edges of a sword that passes right through a box, in a few frames.
fn swing(random: &mut Random, bounds: &Bounds) -> impl Iterator<Item = [[f64; 3]; 2]> + use<> {
    let (through, along, across) = (random.within(bounds, 0.6), random.direction(), random.direction());
    let (size, frames) = (length(bounds.size()), 1 + random.below(6));
    let half_length = size * random.between(0.2, 1.0);
    (0..=frames).map(move |frame| {
        let middle = mix(through, 1.0, across, size * (2.0 * frame as f64 / frames as f64 - 1.0));
        [-half_length, half_length].map(|reach| mix(middle, 1.0, along, reach))
    })
}

fn swing_sword(
    random: &mut Random,
    cutter: &mut Cutter,
    mesh: &Mesh,
    to_world: &Transform,
    options: &CutOptions,
) -> Vec<Mesh> {
    let (mut scene, mut tracker, mut changes) = (Scene::new(), Tracker::new(0.0).unwrap(), Changes::new());
    scene.insert(mesh.clone(), *to_world).unwrap();
    let (bounds, mut strikes) = (scene.bounds().unwrap(), Vec::new());
    for [base, tip] in swing(random, &bounds) {
        strikes.extend_from_slice(tracker.sword(&scene, base, tip, 0.016).unwrap());
    }
    strikes.extend_from_slice(tracker.lift(&scene));

    // A scene takes its distances in the world, and the checks allow for none.
    let mut options = *options;
    (options.weld, options.contact) = (0.0, 0.0);
    let job = scene.plan_strikes(&strikes, &options).unwrap().run(cutter);
    scene.commit(job, &mut changes);
    let pieces: Vec<_> = changes.pieces().iter().map(|piece| scene.get(piece.object).unwrap().mesh().clone()).collect();
    if mesh.is_closed() && options.cap.is_some() && !pieces.is_empty() {
        check_solid_pieces(mesh, &pieces, options.keep.is_none());
    }
    pieces
}

fn check_solid_pieces(whole: &Mesh, pieces: &[Mesh], are_all_kept: bool) {
    let (exported, before): (Vec<_>, _) = (pieces.iter().map(Soup::of).collect(), Soup::of(whole));
    let is_closed = |(piece, soup): (&Mesh, &Soup)| piece.is_closed() && check::open_edges(soup) == 0;
    assert!(pieces.iter().zip(&exported).all(is_closed), "a piece of a closed mesh is open");
    let (volume, wanted) = (exported.iter().map(check::volume).sum::<f64>(), check::volume(&before));
    let slack = 4.0 * whole.tolerance() * exported.iter().chain([&before]).map(check::surface).sum::<f64>();
    assert!(!are_all_kept || (volume - wanted).abs() <= slack, "volumes add to {volume}, and not {wanted}");
}

fn check_physics(piece: &Mesh) {
    let (mass, hull) = (piece.mass(), piece.hull(32).unwrap());
    assert!(mass.center().iter().chain(mass.inertia().as_flattened()).all(|x| x.is_finite()), "{mass:?}");
    assert_eq!(check::open_edges(&Soup { positions: hull.points, triangles: hull.triangles }), 0, "a hull is open");
}
