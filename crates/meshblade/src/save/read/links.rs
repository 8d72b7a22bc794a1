//! What holds a mesh's shells together.

use std::sync::Arc;

use super::{are_within, each};
use crate::collections::{Id, OptionalId};
use crate::error::Result;
use crate::ids::{ContactTriangleId, ShellId, ShellNumber};
use crate::math::Aabb;
use crate::mesh::{Link, LinkKind, Links};
use crate::save::{check, schema};

const WRONG: &str = "the links between a mesh's shells are wrong";

pub(super) fn read(stored: schema::Links) -> Result<Arc<Links>> {
    let schema::Links { gap, shells, list, contacts, contact_triangles } = stored;
    let contact_triangle_count = contact_triangles.iter().flatten().count();
    let mut numbers = contact_triangles.iter().flatten().chain(contacts.as_flattened());
    check(gap >= 0.0 && numbers.all(|number| number.index() < contact_triangle_count), WRONG)?;
    check(shells.is_sorted_by(|a, b| a.0 < b.0), WRONG)?;

    // Links share out the contacts, so all of them together have no more than there are.
    let mut unused_contacts = contacts.len();
    let link = |link: schema::Link| {
        check(link.shells.iter().all(|shell| shell.index() < shells.len()), WRONG)?;
        let kind = match link.kind {
            schema::LinkKind::Touching(ends) => {
                let range = ends[0].index()..ends[1].index();
                check(contacts.get(range.clone()).is_some() && range.len() <= unused_contacts, WRONG)?;
                unused_contacts -= range.len();
                LinkKind::Touching(range)
            }
            schema::LinkKind::Nested => LinkKind::Nested,
            schema::LinkKind::Nearest(points) => {
                check(are_within(points.as_flattened(), 1e19), WRONG)?;
                LinkKind::Nearest(points)
            }
        };
        Ok(Link { shells: link.shells.map(ShellNumber), kind, looseness: link.looseness })
    };
    let id = |number: Option<u32>| number.map_or(OptionalId::NONE, |number| ContactTriangleId(number).into());
    Ok(Arc::new(Links {
        gap,
        list: each(list, link)?,
        shells: shells.iter().map(|(shell, _)| ShellId(*shell)).collect(),
        shell_boxes: shells.iter().map(|&(_, [min, max])| Aabb { min, max }).collect(),
        contacts: contacts.iter().map(|pair| pair.map(ContactTriangleId)).collect(),
        contact_triangles: contact_triangles.into_iter().map(id).collect(),
        contact_triangle_count,
    }))
}
