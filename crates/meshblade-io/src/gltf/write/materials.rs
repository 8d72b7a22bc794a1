//! Keeps the materials, textures and images that are wanted and that exist, and embeds the images.

use serde_json::Value;

use super::binary::Binary;
use crate::Model;
use crate::gltf::json::{list, list_mut, retain_members, set, set_list, take, whole};

/// New numbers for the entries of one list that stay.
struct Kept {
    entries: Vec<Value>,
    usable: Vec<bool>,
    order: Vec<usize>,
    numbers: Vec<Option<usize>>,
}

impl Kept {
    fn new(json: &mut Value, key: &str, keep_all: bool, usable: impl Fn(usize, &Value) -> bool) -> Self {
        let entries = list(json, key).to_vec();
        take(json, key);
        let usable = entries.iter().enumerate().map(|(at, own)| usable(at, own)).collect();
        let mut kept = Self { usable, order: Vec::new(), numbers: vec![None; entries.len()], entries };
        (0..kept.entries.len()).filter(|_| keep_all).for_each(|at| _ = kept.renumber(&mut at.into()));
        kept
    }

    /// Returns whether the reference may stay.
    fn renumber(&mut self, reference: &mut Value) -> bool {
        let Some(old) = whole(reference).filter(|old| self.usable.get(*old) == Some(&true)) else { return false };
        let new = self.numbers[old].get_or_insert_with(|| {
            self.order.push(old);
            self.order.len() - 1
        });
        *reference = (*new).into();
        true
    }

    fn store(&mut self, json: &mut Value, key: &str) {
        set_list(json, key, self.order.iter().map(|old| self.entries[*old].take()).collect());
    }
}

pub fn prune(model: &Model, alone: bool, json: &mut Value, binary: &mut Binary<'_>) {
    let image = |at: usize| model.document.images.get(at).and_then(Option::as_ref);
    let has_image = |texture: &Value| {
        let others = texture["extensions"].as_object().into_iter().flat_map(|own| own.values());
        others.chain([texture]).filter_map(|own| whole(&own["source"])).any(|at| image(at).is_some())
    };
    let mut materials = Kept::new(json, "materials", !alone, |_, _| true);
    let mut textures = Kept::new(json, "textures", !alone, |_, texture| has_image(texture));
    let mut images = Kept::new(json, "images", !alone, |at, _| image(at).is_some());

    list_mut(json, "meshes")
        .iter_mut()
        .for_each(|mesh| retain_members(mesh, &mut |key, own| key != "material" || materials.renumber(own)));
    materials.store(json, "materials");
    for material in list_mut(json, "materials") {
        retain_members(material, &mut |key, own| {
            !key.ends_with("Texture") || own.get_mut("index").is_none_or(|index| textures.renumber(index))
        });
    }
    textures.store(json, "textures");
    list_mut(json, "textures")
        .iter_mut()
        .for_each(|texture| retain_members(texture, &mut |key, own| key != "source" || images.renumber(own)));
    images.store(json, "images");
    for (own, image) in list_mut(json, "images").iter_mut().zip(images.order.iter().filter_map(|old| image(*old))) {
        set(own, "bufferView", binary.view(image.bytes.iter().copied(), None));
        set(own, "mimeType", image.mime);
    }
}
