//! A cut with export beside the least that it could cost: one copy of the mesh's arrays into buffers that are reused.

use std::hint::black_box;

use super::Bench;
use super::cuts::planes_per_round;
use crate::contenders::ours::Workspace;
use crate::report::Row;
use crate::timing::{over_inputs, repeating};

pub fn measure(Bench { cases, report, .. }: &mut Bench) {
    for case in cases.iter() {
        let (soup, per_round) = (&case.soup, planes_per_round(case));
        let (mesh, planes) = (soup.textured_mesh(), case.planes(report.inputs_for(per_round)));
        let mut workspace = Workspace::default();
        let cut = over_inputs(&planes, per_round, |plane| workspace.cut_and_export(&mesh, *plane));

        let (normals, uvs) = soup.attributes();
        let (mut soup_copy, mut normals_copy, mut uvs_copy) = (soup.clone(), normals.clone(), uvs.clone());
        let copy = repeating(per_round, || {
            soup_copy.positions.copy_from_slice(&soup.positions);
            soup_copy.triangles.copy_from_slice(&soup.triangles);
            normals_copy.copy_from_slice(&normals);
            uvs_copy.copy_from_slice(&uvs);
            black_box((&soup_copy, &normals_copy, &uvs_copy));
        });
        report.duel(Row::cost("prepared cut", "a copy").on(case), cut, copy);
    }
}
