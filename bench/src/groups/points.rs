//! Nearest points beside fcpw and trueform, and inside tests beside libigl's fast winding numbers.
//!
//! Trees are built beforehand. All get the same points in the same rounds, and every answer is compared.

use meshblade::Mesh;
use meshblade_testkit::Random;
use meshblade_testkit::vector::{V3, mix};

use super::Bench;
use crate::cases::Case;
use crate::contenders::python::PythonPeer;
use crate::report::{Report, Row};
use crate::timing::timed;

const PER_ROUND: usize = 10_000;
/// A winding number that is this near to a half could be given as either.
const UNCLEAR: f64 = 0.1;

/// One question, asked of fresh points in each round.
struct Trial<'a> {
    work: &'a str,
    case: &'a Case,
    points: &'a [V3],
    ask: &'a dyn Fn(V3) -> f64,
    agree: &'a dyn Fn(f64, f64) -> bool,
}

pub fn measure(Bench { cases, report, .. }: &mut Bench) {
    let (mut nearest_peers, mut winding_peers) =
        (PythonPeer::named(&["fcpw", "trueform"]), PythonPeer::named(&["libigl"]));
    for case in cases.iter() {
        let (mesh, count) = (case.soup.textured_mesh(), report.inputs_for(PER_ROUND));
        let (near, far, slack) = (near_points(case, count), far_points(case, count), 100.0 * mesh.tolerance());
        let (ask, agree) = (&|point| distance(&mesh, point), &|ours: f64, theirs: f64| (ours - theirs).abs() <= slack);
        for (work, points) in [("nearest point, near", &near), ("nearest point, far", &far)] {
            nearest_peers.iter_mut().for_each(|peer| Trial { work, case, points, ask, agree }.race(report, peer));
        }

        // One triangle less makes it open, which takes another method.
        let mut opened = Case { name: case.name.clone(), soup: case.soup.clone(), file: case.file.clone() };
        opened.soup.triangles.pop();
        for (work, case) in [("inside", case), ("inside, once opened", &opened)] {
            let mesh = case.soup.mesh();
            let ask = &|point| mesh.search().winding_number(point).unwrap();
            let agree = &|ours: f64, theirs: f64| (ours > 0.5) == (theirs > 0.5) || (theirs - 0.5).abs() < UNCLEAR;
            winding_peers
                .iter_mut()
                .for_each(|peer| Trial { work, case, points: &near, ask, agree }.race(report, peer));
        }
    }
}

/// It also reads the point and the triangle, which the peers always give.
fn distance(mesh: &Mesh, point: V3) -> f64 {
    let hit = mesh.search().nearest(point, f64::INFINITY).unwrap().unwrap();
    std::hint::black_box((hit.point(), hit.triangle()));
    hit.t()
}

/// The peers take f32.
fn rounded(point: V3) -> V3 {
    point.map(|x| f64::from(x as f32))
}

/// A hundredth of the width away from a point of the surface.
fn near_points(case: &Case, count: usize) -> Vec<V3> {
    let (width, mut random) = (case.bounds().size().into_iter().fold(0.0, f64::max), Random::new(4));
    let point = |_| {
        let [a, b, c] = random.choose(&case.soup.triangles).map(|at| case.soup.positions[at as usize].map(f64::from));
        let (u, v) = (random.unit().sqrt(), random.unit());
        rounded(mix(mix(a, 1.0 - u, mix(b, 1.0 - v, c, v), u), 1.0, random.direction(), width / 100.0))
    };
    (0..count).map(point).collect()
}

/// They fill one and a half times the box.
fn far_points(case: &Case, count: usize) -> Vec<V3> {
    let (bounds, mut random) = (case.bounds(), Random::new(5));
    (0..count).map(|_| rounded(random.within(&bounds, 1.5))).collect()
}

impl Trial<'_> {
    /// The first round only warms up.
    fn race(&self, report: &mut Report, peer: &mut PythonPeer) {
        let (mut our_times, mut their_times) = (Vec::new(), Vec::new());
        for (round, points) in self.points.chunks(PER_ROUND).enumerate() {
            let (our_time, ours) = timed(|| points.iter().map(|point| (self.ask)(*point)).collect::<Vec<_>>());
            let (their_time, theirs) = match peer.measure_points((round == 0).then_some(&self.case.soup), points) {
                Ok(answer) => answer,
                Err(why) => return report.wrong_answer(self.work, self.case, peer.name, &why),
            };
            let agreeing = ours.iter().zip(&theirs).filter(|(ours, theirs)| (self.agree)(**ours, **theirs)).count();
            // A point that is on the surface to within rounding may go either way.
            if points.len() - agreeing > points.len() / 1000 {
                let why = format!("{} of {} answers differ", points.len() - agreeing, points.len());
                return report.wrong_answer(self.work, self.case, peer.name, &why);
            }
            our_times.push(our_time / points.len() as f64);
            their_times.push(their_time / points.len() as f64);
        }
        report.add(Row::speed(self.work, peer.name).on(self.case), &our_times[1..], &their_times[1..]);
    }
}
