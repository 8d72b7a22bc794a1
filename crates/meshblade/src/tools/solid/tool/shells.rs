//! Sorts a tool's shells into solids that do not overlap themselves.
//!
//! In: triangles. Out: polyhedra that face outward, and whose union is the tool.
//!
//! A shell of negative volume is a void in the shell round it. With none round it, it is just inside out.

use super::polyhedron::{Corner, Polyhedron};
use crate::collections::UnionFind;
use crate::error::{Error, Result, require};
use crate::math::Aabb;
use crate::math::crossing::{Nudged, passage};
use crate::math::triangle::centroid;
use crate::math::vector::{Vec3, area_vector, dot, sub};

/// Every two are compared.
const MOST_SHELLS: usize = 4096;

struct Shell {
    triangles: Vec<[Corner; 3]>,
    bounds: Aabb,
    /// Six times its volume.
    volume: f64,
}

fn positions(corners: &[Corner; 3]) -> [Vec3; 3] {
    corners.map(|corner| corner.position)
}

impl Shell {
    fn new(triangles: Vec<[Corner; 3]>) -> Self {
        let origin = triangles[0][0].position;
        let volume = triangles.iter().map(positions).map(|corners| dot(area_vector(corners), sub(corners[0], origin)));
        Self { bounds: Aabb::around(triangles.iter().flat_map(positions)), volume: volume.sum(), triangles }
    }

    fn surrounds(&self, other: &Self) -> bool {
        let point = centroid(positions(&other.triangles[0]));
        let ray = [point, [f64::from(self.bounds.max[0]).abs() * 2.0 + 1.0, point[1], point[2]]];
        let passages = self.triangles.iter().map(|corners| passage(ray, positions(corners), Nudged::Segment));
        self.bounds.contains(&other.bounds) && passages.sum::<i32>() != 0
    }

    fn turn_inside_out(&mut self) {
        self.triangles.iter_mut().for_each(|corners| *corners = Corner::reverse(*corners));
        self.volume = -self.volume;
    }
}

/// There is at least one.
pub(super) fn sort_into_solids(mut triangles: Vec<[Corner; 3]>) -> Result<Vec<Polyhedron>> {
    triangles.retain(|[a, b, c]| a.point != b.point && b.point != c.point && c.point != a.point);
    let shells = split_into_shells(triangles);
    if shells.len() > MOST_SHELLS {
        return Err(Error::TooMany { what: "shells in one tool", limit: MOST_SHELLS });
    }
    let has_volume = shells.iter().any(|shell| shell.volume != 0.0);
    let solids = group_apart(join_voids_to_hosts(shells));
    let solids: Vec<_> = solids.iter().map(|triangles| Polyhedron::new(triangles)).collect::<Result<_>>()?;
    require(has_volume, "tool", "it encloses nothing")?;
    Ok(solids)
}

/// The largest first.
fn split_into_shells(triangles: Vec<[Corner; 3]>) -> Vec<Shell> {
    let mut sets = UnionFind::<u32>::default();
    sets.reset(triangles.as_flattened().iter().map(|corner| corner.point as usize + 1).max().unwrap_or(0));
    triangles.iter().for_each(|corners| sets.join_all(corners.iter().map(|corner| corner.point)));
    let mut order: Vec<_> =
        triangles.iter().enumerate().map(|(at, [first, ..])| (sets.find(first.point), at)).collect();
    order.sort_unstable();
    let shell = |members: &[(u32, usize)]| Shell::new(members.iter().map(|(_, at)| triangles[*at]).collect());
    let mut shells: Vec<_> = order.chunk_by(|a, b| a.0 == b.0).map(shell).collect();
    let name = |shell: &Shell| shell.triangles[0][0].point;
    crate::collections::sort_short(&mut shells, |a, b| {
        b.volume.abs().total_cmp(&a.volume.abs()).then(name(a).cmp(&name(b)))
    });
    shells
}

/// A tool whose largest shell is inside out is so as a whole, voids and all.
fn join_voids_to_hosts(mut shells: Vec<Shell>) -> Vec<Shell> {
    if shells.first().is_some_and(|largest| largest.volume < 0.0) {
        shells.iter_mut().for_each(Shell::turn_inside_out);
    }
    let mut hosts: Vec<Shell> = Vec::new();
    for mut shell in shells {
        if shell.volume < 0.0 {
            if let Some(host) = hosts.iter_mut().rfind(|host| host.surrounds(&shell)) {
                host.triangles.append(&mut shell.triangles);
                continue;
            }
            shell.turn_inside_out();
        }
        hosts.push(shell);
    }
    hosts
}

/// Puts each shell in the first group where its box overlaps no other.
fn group_apart(shells: Vec<Shell>) -> Vec<Vec<[Corner; 3]>> {
    let mut groups: Vec<Vec<Shell>> = Vec::new();
    for shell in shells {
        match groups.iter_mut().find(|group| group.iter().all(|other| !other.bounds.overlaps(&shell.bounds))) {
            Some(group) => group.push(shell),
            None => groups.push(vec![shell]),
        }
    }
    groups.into_iter().map(|group| group.into_iter().flat_map(|shell| shell.triangles).collect()).collect()
}
