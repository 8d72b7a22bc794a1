//! Writes the model's document again, with parts in place of its meshes, and all else as it was.
//!
//! Nothing is copied until something that is written names it, so a file for one piece takes no longer for the
//! model's other materials and nodes. Meshes, nodes and their data are spooled as they are made.

mod binary;
mod clips;
mod file;
mod materials;
mod meshes;
mod nodes;
mod references;

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Write};

use serde_json::Value;

use self::binary::Binary;
use self::file::Lists;
pub(super) use self::references::is_texture_info;
use self::references::{Owner, Tables};
use super::extensions::{INTERACTIVITY, POINTER, UNPACKED};
use super::json::{list, set, set_list, without};
use super::{Document, container};
use crate::Format;
use crate::error::Warnings;
use crate::output::Request;

/// How much of the model's document a file keeps.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    /// Nodes and materials all keep their numbers.
    Everything,
    /// Every node, since skins and clips name them, and the materials that are used.
    AllNodes,
    /// The parts' nodes with those above them, and the materials that are used.
    OnlyWhatIsUsed,
}

impl Extent {
    fn of(request: &Request<'_>) -> Self {
        let document = &request.model.document;
        let has_clips = !list(&document.json, "animations").is_empty();
        // Pointers name nodes and materials by number, inside strings.
        let has_pointers =
            document.uses_extension(INTERACTIVITY) || (!request.is_baked && document.uses_extension(POINTER));
        if !request.is_alone || has_pointers {
            Self::Everything
        } else if !request.is_baked && (has_clips || !document.skins.is_empty()) {
            Self::AllNodes
        } else {
            Self::OnlyWhatIsUsed
        }
    }
}

/// One file on its way out. Each of this folder's modules adds the methods for its part of the document.
struct Writer<'a> {
    request: &'a Request<'a>,
    document: &'a Document,
    extent: Extent,
    warnings: &'a mut Warnings,
    binary: Binary,
    lists: Lists,
    tables: Tables,
    /// How many UV sets each material that was met reads.
    uv_sets_read: HashMap<usize, u8>,
    kept_extensions: BTreeSet<String>,
    dropped_extensions: BTreeSet<String>,
}

pub fn write(request: &Request<'_>, format: Format, out: &mut dyn Write, warnings: &mut Warnings) -> io::Result<()> {
    let mut writer = Writer {
        request,
        document: &request.model.document,
        extent: Extent::of(request),
        warnings,
        binary: Binary::new(request),
        lists: Lists::new(request),
        tables: Tables::default(),
        uv_sets_read: HashMap::new(),
        kept_extensions: BTreeSet::new(),
        dropped_extensions: BTreeSet::new(),
    };
    let mut root = Value::Object(without(&writer.document.json, &container::LISTS));
    writer.number_nodes();
    if writer.extent == Extent::Everything {
        writer.keep_all_materials()?;
    }
    writer.carry(&mut root, Owner::Other)?;
    let meshes = writer.write_meshes()?;
    let layout = writer.write_nodes(&meshes)?;
    writer.write_scenes(&layout, &mut root)?;
    if !request.is_baked {
        writer.write_skins(&mut root)?;
        writer.write_clips(&layout, &mut root)?;
    }
    writer.write_named_entries(&mut root)?;
    writer.declare_extensions(&mut root);
    set(&mut root["asset"], "generator", "meshblade");
    file::write(root, writer.lists, writer.binary, format, out)
}

impl Writer<'_> {
    /// An extension that was dropped wherever it stood is no longer declared.
    fn declare_extensions(&self, root: &mut Value) {
        let is_gone = |name: &str| {
            let was_dropped = self.dropped_extensions.contains(name) || name == POINTER;
            UNPACKED.contains(&name) || (was_dropped && !self.kept_extensions.contains(name))
        };
        for key in ["extensionsUsed", "extensionsRequired"] {
            let declared = list(&self.document.json, key).iter().filter(|name| !name.as_str().is_some_and(is_gone));
            set_list(root, key, declared.cloned().collect());
        }
    }
}
