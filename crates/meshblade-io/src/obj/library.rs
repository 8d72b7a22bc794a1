//! Reads material libraries (.mtl): colour, opacity, gloss and emission, and their maps.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::maps::{self, Map};
use crate::budget::Budget;
use crate::error::{Step, quoted};
use crate::images::Image;
use crate::material::FullMaterial;
use crate::source::{Found, Purpose, Source, folder_of};
use crate::{Material, Model, Texture, text};

/// The largest library that is read.
const LARGEST_LIBRARY: u64 = 64 << 20;

/// A library that a model was read with. Output that would replace it adds to it instead.
#[derive(Clone)]
pub struct LibraryFile {
    /// With links resolved.
    pub path: PathBuf,
    pub bytes: Arc<Vec<u8>>,
    /// Of all that it defines.
    pub names: HashSet<String>,
    /// The model's numbers for those that it uses.
    pub materials: HashSet<usize>,
}

/// The statements under one `newmtl`.
#[derive(Default)]
struct Definition {
    /// Its library's place in the model's.
    library: usize,
    color: Option<[f32; 3]>,
    opacity: Option<f32>,
    transparency: Option<f32>,
    gloss: Option<f32>,
    emission: Option<[f32; 3]>,
    color_map: Option<Map>,
    opacity_map: Option<Map>,
    bump_map: Option<Map>,
    emission_map: Option<Map>,
    /// The keywords of maps that glTF has no place for.
    other_maps: Vec<&'static str>,
}

impl Definition {
    fn read(&mut self, keyword: &str, rest: &str) {
        const OTHER_MAPS: [&str; 8] = ["map_Ks", "map_Ns", "map_Pr", "map_Pm", "map_Ps", "map_Tr", "disp", "decal"];
        let numbers: Vec<f32> =
            rest.split_ascii_whitespace().map_while(|word| text::number(word).ok()).take(3).collect();
        match (keyword.to_ascii_lowercase().as_str(), &numbers[..]) {
            ("kd", &[r, g, b]) => self.color = Some([r, g, b]),
            ("kd", &[grey]) => self.color = Some([grey; 3]),
            ("ke", &[r, g, b]) => self.emission = Some([r, g, b]),
            ("d", &[opacity]) => self.opacity = Some(opacity),
            ("tr", &[transparency]) => self.transparency = Some(transparency),
            ("ns", &[gloss]) => self.gloss = Some(gloss),
            ("map_kd", _) => self.color_map = Some(Map::parse(rest)),
            ("map_d", _) => self.opacity_map = Some(Map::parse(rest)),
            ("map_bump" | "bump" | "norm", _) => self.bump_map = Some(Map::parse(rest)),
            ("map_ke", _) => self.emission_map = Some(Map::parse(rest)),
            _ => self.other_maps.extend(OTHER_MAPS.into_iter().find(|other| other.eq_ignore_ascii_case(keyword))),
        }
    }

    /// Writers differ on which way `Tr` runs, so `d` outranks it.
    fn untextured(&self, name: &str) -> Material {
        let [r, g, b] = self.color.unwrap_or([1.0; 3]);
        let alpha = self.opacity.or(self.transparency.map(|transparency| 1.0 - transparency)).unwrap_or(1.0);
        let mut material = Material::new(name, [r, g, b, alpha]);
        material.roughness = self.gloss.map_or(material.roughness, |gloss| 1.0 - (gloss / 1000.0).sqrt());
        material
    }
}

/// The materials that an OBJ's libraries define. Each joins the model when a face first uses it.
#[derive(Default)]
pub struct Library {
    defined: HashMap<String, Definition>,
    added: HashMap<String, usize>,
    /// Many materials may share their maps, so what was worked out from images is kept by their identities.
    blends: HashMap<(Option<usize>, usize), Step<Image>>,
    greys: HashMap<usize, Step<bool>>,
    /// The bytes that were decoded for those.
    decoded_bytes: usize,
}

/// The files that an `mtllib` statement names: one whose name has spaces, or else several.
fn find_libraries(statement: &str, source: &mut Source) -> Vec<Found> {
    let cause = match source.find(statement.trim_matches('"'), Purpose::Look(None)) {
        Ok(file) => return vec![file],
        Err(cause) => cause,
    };
    let words = statement.split_ascii_whitespace().take(16);
    let (found, missing): (Vec<_>, Vec<_>) =
        words.map(|name| source.find(name, Purpose::Look(None))).partition(Result::is_ok);
    let causes = if found.is_empty() { vec![cause] } else { missing.into_iter().filter_map(Result::err).collect() };
    causes.into_iter().for_each(|cause| source.warn(format!("the material library {cause}")));
    found.into_iter().flatten().collect()
}

impl Library {
    pub fn read(statements: &[String], source: &mut Source, model: &mut Model) -> Self {
        let (mut library, mut seen) = (Self::default(), HashSet::new());
        for statement in statements.iter().filter(|statement| seen.insert(*statement)) {
            for file in find_libraries(statement, source) {
                if source.files_read.contains(&file.path) {
                    continue;
                }
                match source.read(&file, LARGEST_LIBRARY) {
                    Ok(bytes) => {
                        let names = library.define(&text::decode(&bytes), model.libraries.len());
                        model.libraries.push(LibraryFile {
                            path: file.path,
                            bytes: Arc::new(bytes),
                            names,
                            materials: HashSet::new(),
                        });
                    }
                    Err(cause) => source.warn(format!("the material library {cause}")),
                }
            }
        }
        library
    }

    /// Returns the names that a library defines.
    fn define(&mut self, text: &str, library: usize) -> HashSet<String> {
        let (mut names, mut current) = (HashSet::new(), None);
        for (keyword, rest) in text::lines(text).filter_map(|(_, line)| line.trim().split_once([' ', '\t'])) {
            let rest = rest.trim();
            if keyword.eq_ignore_ascii_case("newmtl") {
                names.insert(rest.into());
                current =
                    Some(self.defined.entry(rest.into()).or_insert(Definition { library, ..Definition::default() }));
            } else if let Some(definition) = current.as_deref_mut() {
                definition.read(keyword, rest);
            }
        }
        names
    }

    /// The model's number for a material. One that is not defined keeps its name.
    pub fn material(&mut self, name: &str, source: &mut Source, model: &mut Model) -> usize {
        if let Some(number) = self.added.get(name) {
            return *number;
        }
        let number = match self.defined.remove(name) {
            Some(definition) => {
                let material = self.with_maps(name, &definition, source, model);
                let number = model.document.add_material(&material);
                model.libraries[definition.library].materials.insert(number);
                number
            }
            None => model.add_material(&Material::new(name, [0.8, 0.8, 0.8, 1.0])),
        };
        self.added.insert(name.into(), number);
        number
    }

    /// Adds a material that no face uses, if it is defined.
    pub fn add_unused(&mut self, name: &str, source: &mut Source, model: &mut Model) {
        if self.defined.contains_key(name) {
            self.material(name, source, model);
        }
    }

    fn with_maps(
        &mut self,
        name: &str,
        definition: &Definition,
        source: &mut Source,
        model: &mut Model,
    ) -> FullMaterial {
        for keyword in &definition.other_maps {
            source.warn(format!("its {keyword} maps are left out"));
        }
        let folder = folder_of(&model.libraries[definition.library].path).to_owned();
        let maps = [&definition.color_map, &definition.opacity_map, &definition.bump_map, &definition.emission_map];
        let [mut color, opacity, bump, emission] = maps.map(|map| {
            let map = map.as_ref()?;
            Some((map, maps::read_image(&map.file, Some(&folder), source)?))
        });

        let mut material = FullMaterial::from(definition.untextured(name));
        if let Some(blend) = opacity.and_then(|opacity| self.blend(color.as_ref(), opacity, source)) {
            color = Some(blend);
            // A leaf or a fence is a cut-out, unless all of it is see-through.
            material.base.alpha_cutoff = (!material.is_blended).then_some(0.5);
        }
        let normals = bump.filter(|bump| self.holds_normals(bump, source));
        let mut lay = |(map, image): (&Map, Image)| -> Texture { map.lay(model.document.add_image(image)) };
        material.base.texture = color.map(&mut lay);
        material.normal_map = normals.map(|(map, image)| (lay((map, image)), map.strength));
        material.emission_map = emission.map(&mut lay);
        material.emission = definition.emission.unwrap_or([f32::from(material.emission_map.is_some()); 3]);
        material
    }

    /// Runs work that decodes images, on what is left of a budget that grows with each file that is read.
    fn on_pixel_budget<T>(
        decoded_bytes: &mut usize,
        source: &Source,
        work: impl FnOnce(&Budget) -> Step<T>,
    ) -> Step<T> {
        let budget = Budget::for_pixels(source.input_bytes);
        let whole = budget.left();
        budget.spend(*decoded_bytes, 1, "bytes of pixels")?;
        let result = work(&budget);
        *decoded_bytes = whole - budget.left();
        result
    }

    /// One image for a colour map and an opacity map, laid as the colour is. `None` comes with a warning.
    fn blend<'a>(
        &mut self,
        color: Option<&(&'a Map, Image)>,
        (opacity_map, opacity): (&'a Map, Image),
        source: &mut Source,
    ) -> Option<(&'a Map, Image)> {
        let (map, color) = color.map_or((opacity_map, None), |(map, image)| (*map, Some(image)));
        if map.lay(0) != opacity_map.lay(0) {
            source.warn(format!("the opacity map {} is tiled as its material's colour is", quoted(&opacity_map.file)));
        }
        let blend = self.blends.entry((color.map(Image::identity), opacity.identity())).or_insert_with(|| {
            Self::on_pixel_budget(&mut self.decoded_bytes, source, |budget| maps::with_opacity(color, &opacity, budget))
        });
        let warn = |cause| source.warn(format!("the opacity map {} is left out: {cause}", quoted(&opacity_map.file)));
        Some((map, blend.clone().map_err(warn).ok()?))
    }

    /// A map of heights gets a warning, since glTF has no place for one.
    fn holds_normals(&mut self, (map, image): &(&Map, Image), source: &mut Source) -> bool {
        let is_grey = self.greys.entry(image.identity()).or_insert_with(|| {
            Self::on_pixel_budget(&mut self.decoded_bytes, source, |budget| maps::is_grey(image, budget))
        });
        let cause = match is_grey {
            Ok(false) => return true,
            Ok(true) => "it holds heights, and only a normal map can be kept",
            Err(cause) => cause,
        };
        source.warn(format!("the bump map {} is left out: {cause}", quoted(&map.file)));
        false
    }
}
