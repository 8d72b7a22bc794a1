//! Materials for the caps of some of a model's shells.

use crate::Model;
use crate::error::{Error, Result};

impl Model {
    /// Gives a material to the caps of every shell whose own material, or whose object, has this name, and returns
    /// whether any has. A later call wins. Call it before you take the objects' meshes.
    pub fn set_inside(&mut self, name: &str, material: usize) -> Result<bool> {
        let (materials, mut is_found) = (&self.document.materials, false);
        for object in &mut self.objects {
            let is_named = |material: Option<usize>| {
                material.and_then(|at| materials.get(at)).is_some_and(|found| found.base.name == name)
            };
            let surfaces = object.geometry.surfaces.iter().enumerate();
            let named: Vec<_> = surfaces
                .filter(|(_, surface)| object.name == name || is_named(surface.material))
                .map(|(submesh, _)| submesh)
                .collect();
            if named.is_empty() {
                continue;
            }
            is_found = true;
            object.insides.retain(|(submesh, _)| named.binary_search(submesh).is_err());
            object.insides.extend(named.iter().map(|submesh| (*submesh, material)));
            let submeshes: Vec<_> = object.insides.iter().map(|(submesh, _)| *submesh).collect();
            object.mesh = object.mesh.with_insides(&submeshes).map_err(|cause| Error::new(&self.path, cause))?;
        }
        Ok(is_found)
    }
}
