//! Skins and animations. A file that has them has all the source's nodes, under their old numbers.

use std::collections::HashMap;
use std::io;

use serde_json::{Value, json};

use super::Writer;
use super::nodes::Layout;
use super::references::Owner;
use crate::gltf::channel::{Property, Subject};
use crate::gltf::extensions::POINTER;
use crate::gltf::json::{list, list_mut, set, set_list};
use crate::gltf::schema;

/// A channel's target for the morph weights of a node.
fn morph_target(node: usize, property: Property) -> Value {
    match property {
        Property::Weight(target) => {
            json!({"path": "pointer", "extensions": {POINTER: {"pointer": format!("/nodes/{node}/weights/{target}")}}})
        }
        _ => json!({"node": node, "path": "weights"}),
    }
}

/// Morph weights are animated on each node that holds a piece. With none, the channel stays and moves nothing, so that
/// clips keep their order and length.
fn retarget_morphs(json: &mut Value, clip: &schema::Animation, layout: &Layout, by_mesh: &HashMap<usize, Vec<usize>>) {
    let mut channels = Vec::new();
    for (channel, source) in clip.channels.iter().zip(list(json, "channels")) {
        let Some((subject, property)) = channel.target.resolve().filter(|(_, property)| property.is_morph()) else {
            channels.push(source.clone());
            continue;
        };
        let nodes = match &subject {
            Subject::Node(node) => std::slice::from_ref(node),
            Subject::Mesh(mesh) => by_mesh.get(mesh).map_or(&[][..], Vec::as_slice),
        };
        let holders = nodes.iter().filter_map(|node| layout.morph_holders.get(node)).flatten();
        let mut targets: Vec<_> = holders.map(|holder| morph_target(*holder, property)).collect();
        if targets.is_empty() {
            targets.push(json!({"path": "weights"}));
        }
        for target in targets {
            let mut retargeted = source.clone();
            set(&mut retargeted, "target", target);
            channels.push(retargeted);
        }
    }
    set_list(json, "channels", channels);
}

impl Writer<'_> {
    pub(super) fn write_skins(&mut self, root: &mut Value) -> io::Result<()> {
        let mut skins = Vec::new();
        for (number, skin) in self.document.skins.iter().enumerate() {
            let mut json = self.copy_entry("skins", number, Owner::Other)?;
            if let Some(binds) = skin.inverse_bind_matrices {
                set(&mut json, "inverseBindMatrices", self.binary.copy_accessor(self.document, binds, false)?);
            }
            skins.push(json);
        }
        set_list(root, "skins", skins);
        Ok(())
    }

    pub(super) fn write_clips(&mut self, layout: &Layout, root: &mut Value) -> io::Result<()> {
        let sources = list(&self.document.json, "animations");
        if sources.is_empty() {
            return Ok(());
        }
        let (mut clips, by_mesh) = (Vec::new(), self.document.nodes_weighted_by_mesh());
        for (number, source) in sources.iter().enumerate() {
            let clip = match self.writable_clip(number) {
                Ok(clip) => clip,
                Err(cause) => {
                    self.warnings.add(format!("animation {number} is left out: {cause}"));
                    continue;
                }
            };
            let mut json = source.clone();
            retarget_morphs(&mut json, &clip, layout, &by_mesh);
            self.carry(&mut json, Owner::Other)?;
            for (sampler, json) in clip.samplers.iter().zip(list_mut(&mut json, "samplers")) {
                set(json, "input", self.binary.copy_accessor(self.document, sampler.input, true)?);
                set(json, "output", self.binary.copy_accessor(self.document, sampler.output, false)?);
            }
            clips.push(json);
        }
        set_list(root, "animations", clips);
        Ok(())
    }

    fn writable_clip(&self, number: usize) -> crate::error::Step<schema::Animation> {
        let clip = self.document.clip(number)?;
        let mut accessors = clip.samplers.iter().flat_map(|sampler| [sampler.input, sampler.output]);
        if accessors.any(|accessor| self.document.is_foreign(accessor)) {
            return Err("its keys are in a file outside the model's folder that holds none of its meshes".into());
        }
        Ok(clip)
    }
}
