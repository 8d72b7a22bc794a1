//! All of a file's objects as one thing to cut.

use meshblade::{Mesh, Transform};

use crate::error::{Error, Result, Step};
use crate::gltf::whole_model;
use crate::origin::far_origin;
use crate::{Model, Part};

impl Model {
    /// Every object as one [`meshblade::Model`], in the present pose, with the transform that places it in the world.
    /// Its parts are the objects, in order.
    ///
    /// ```no_run
    /// use meshblade::{CutOptions, Cutter, Pieces, Plane};
    ///
    /// let file = meshblade_io::Model::read("knight.glb")?;
    /// let ((knight, to_world), mut pieces) = (file.whole()?, Pieces::new());
    /// Cutter::new().cut_placed(&knight, &to_world, &Plane::new([0, 1, 0], 1)?.into(), &CutOptions::default(), &mut pieces)?;
    /// file.write(&file.parts_of(&pieces[0].mesh)?, "top.glb")?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn whole(&self) -> Result<(meshblade::Model, Transform)> {
        self.merge_objects().map_err(|cause| Error::new(&self.path, format!("it cannot be made one model: {cause}")))
    }

    fn merge_objects(&self) -> Step<(meshblade::Model, Transform)> {
        let boxes = self.objects.iter().map(|object| object.mesh.bounds().transformed(&object.transform));
        let origin = boxes.reduce(|all, next| all.union(&next)).and_then(|bounds| far_origin(&bounds));
        let to_world = Transform::from_translation(origin.unwrap_or_default()).map_err(|cause| cause.to_string())?;
        // Instances share their mesh until now, so a small file can name a great many triangles.
        let triangles = self.objects.iter().map(|object| object.mesh.triangle_count()).sum();
        self.document.fresh_budget().spend(triangles, 64, "triangles")?;
        Ok((whole_model(&self.document, &self.objects, &to_world)?, to_world))
    }

    /// What a piece of the [whole](Self::whole) has of each object, ready to be written.
    pub fn parts_of(&self, piece: &Mesh) -> Result<Vec<Part>> {
        let piece =
            meshblade::Model::try_from(piece.clone()).ok().filter(|piece| piece.part_count() == self.objects.len());
        let piece = piece.ok_or_else(|| Error::new(&self.path, "the mesh is not a piece of its whole"))?;
        let present = piece.part_meshes().into_iter().enumerate().filter_map(|(object, mesh)| Some((object, mesh?)));
        let posed = |(object, mesh): (usize, Mesh)| {
            let posed = self.objects[object].mesh.pose().map_or_else(|| Ok(mesh.clone()), |pose| mesh.posed(pose));
            Ok(Part::new(object, posed.map_err(|cause| Error::new(&self.path, cause))?))
        };
        present.map(posed).collect()
    }
}
