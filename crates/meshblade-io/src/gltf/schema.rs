//! The parts of a glTF's JSON that are understood, as types. A fault in one is an error that names its place.

use std::collections::BTreeMap;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use super::json::whole;
use crate::error::Step;

/// Reads the JSON at `place`, which is a path such as `materials[2]`, or empty for the root.
pub fn read<T: DeserializeOwned>(json: &Value, place: &str) -> Step<T> {
    serde_path_to_error::deserialize(tidied(json)).map_err(|error| {
        let path = format!("{place}.{}", error.path());
        // A message may quote a whole string of the file.
        let cause: String = error.inner().to_string().chars().take(200).collect();
        format!("{} is malformed: {cause}", path.trim_matches('.'))
    })
}

/// A copy without two habits of real writers: `null` for a member that is absent, and `3.0` for a whole number.
fn tidied(json: &Value) -> Value {
    match json {
        Value::Array(entries) => entries.iter().map(tidied).collect(),
        Value::Object(members) => {
            let given = members.iter().filter(|(key, member)| !member.is_null() && *key != "extras");
            given.map(|(key, member)| (key.clone(), tidied(member))).collect()
        }
        _ => whole(json).filter(|number| *number < usize::MAX).map_or_else(|| json.clone(), Value::from),
    }
}

/// For a member that changes no geometry, and is no reason to refuse a model.
fn or_absent<'de, D: Deserializer<'de>, T: DeserializeOwned>(member: D) -> Result<Option<T>, D::Error> {
    Ok(T::deserialize(Value::deserialize(member)?).ok())
}

/// An entry of one of the document's lists.
pub fn item<'a, T>(entries: &'a [T], list: &str, index: usize) -> Step<&'a T> {
    entries.get(index).ok_or_else(|| format!("{list}[{index}] is named, and does not exist"))
}

/// Materials and animations are read one by one, so that a faulty one leaves the model usable.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Root {
    pub asset: Asset,
    pub extensions_required: Vec<String>,
    pub buffers: Vec<Buffer>,
    pub buffer_views: Vec<BufferView>,
    pub accessors: Vec<Accessor>,
    pub meshes: Vec<Mesh>,
    pub nodes: Vec<Node>,
    pub skins: Vec<Skin>,
    pub scenes: Vec<Scene>,
    #[serde(deserialize_with = "or_absent")]
    pub scene: Option<usize>,
    pub images: Vec<Image>,
    pub textures: Vec<Texture>,
    pub samplers: Vec<Sampler>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Asset {
    #[serde(deserialize_with = "or_absent")]
    pub min_version: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Buffer {
    pub uri: Option<String>,
    pub byte_length: Option<u64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BufferView {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: Option<usize>,
    #[serde(default)]
    pub extensions: ViewExtensions,
}

#[derive(Default, Deserialize)]
pub struct ViewExtensions {
    #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
    pub meshopt: Option<Meshopt>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Meshopt {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: usize,
    pub count: usize,
    pub mode: String,
    pub filter: Option<String>,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Accessor {
    pub buffer_view: Option<usize>,
    #[serde(default)]
    pub byte_offset: usize,
    pub component_type: Component,
    #[serde(default)]
    pub normalized: bool,
    pub count: usize,
    #[serde(rename = "type")]
    pub element: Element,
    pub min: Option<IgnoredAny>,
    pub sparse: Option<Sparse>,
}

/// The type of an accessor's numbers, with glTF's code for it.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "u32")]
pub enum Component {
    I8 = 5120,
    U8 = 5121,
    I16 = 5122,
    U16 = 5123,
    U32 = 5125,
    F32 = 5126,
}

impl TryFrom<u32> for Component {
    type Error = String;

    fn try_from(code: u32) -> Step<Self> {
        let known = [Self::I8, Self::U8, Self::I16, Self::U16, Self::U32, Self::F32];
        let found = known.into_iter().find(|component| *component as u32 == code);
        found.ok_or_else(|| format!("the component type {code} is not known"))
    }
}

#[derive(Clone, Copy, Deserialize, serde::Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Element {
    Scalar,
    Vec2,
    Vec3,
    Vec4,
    Mat2,
    Mat3,
    Mat4,
}

#[derive(Clone, Deserialize)]
pub struct Sparse {
    pub count: usize,
    pub indices: SparseIndices,
    pub values: SparseValues,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SparseIndices {
    pub buffer_view: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub component_type: Component,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SparseValues {
    pub buffer_view: usize,
    #[serde(default)]
    pub byte_offset: usize,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Mesh {
    #[serde(deserialize_with = "or_absent")]
    pub name: Option<String>,
    pub primitives: Vec<Primitive>,
    pub weights: Option<Vec<f32>>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default)]
pub struct Primitive {
    pub attributes: Attributes,
    pub targets: Vec<Attributes>,
    pub indices: Option<usize>,
    pub mode: Option<usize>,
    pub material: Option<usize>,
    pub extensions: PrimitiveExtensions,
}

/// Names, each with the number of its data. They keep the file's order, which numbers a mesh's custom channels.
#[derive(Clone, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "Map<String, Value>")]
pub struct Attributes(pub Vec<(String, usize)>);

impl Attributes {
    pub fn get(&self, wanted: &str) -> Option<usize> {
        self.0.iter().find(|(name, _)| name == wanted).map(|(_, number)| *number)
    }
}

impl TryFrom<Map<String, Value>> for Attributes {
    type Error = String;

    fn try_from(members: Map<String, Value>) -> Step<Self> {
        let numbered = |(name, number): (String, Value)| match whole(&number) {
            Some(number) => Ok((name, number)),
            None => Err(format!("{name:?} names no accessor")),
        };
        members.into_iter().map(numbered).collect::<Step<_>>().map(Self)
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash, Deserialize)]
pub struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Option<Draco>,
}

#[derive(Clone, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Draco {
    pub buffer_view: usize,
    #[serde(default)]
    pub attributes: Attributes,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Node {
    #[serde(deserialize_with = "or_absent")]
    pub name: Option<String>,
    pub children: Vec<usize>,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    pub weights: Option<Vec<f32>>,
    pub matrix: Option<Box<[f64; 16]>>,
    pub translation: Option<[f64; 3]>,
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    pub extensions: NodeExtensions,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Instancing,
    #[serde(rename = "KHR_node_visibility")]
    pub visibility: Visibility,
    #[serde(rename = "KHR_node_selectability")]
    pub selectability: Selectability,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Instancing {
    pub attributes: Attributes,
}

#[derive(Clone, Default, Deserialize)]
pub struct Visibility {
    pub visible: Option<bool>,
}

#[derive(Clone, Default, Deserialize)]
pub struct Selectability {
    pub selectable: Option<bool>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Skin {
    pub joints: Vec<usize>,
    pub inverse_bind_matrices: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Scene {
    pub nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Animation {
    pub channels: Vec<Channel>,
    pub samplers: Vec<AnimationSampler>,
}

#[derive(Deserialize)]
pub struct Channel {
    pub sampler: usize,
    #[serde(default)]
    pub target: ChannelTarget,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ChannelTarget {
    pub node: Option<usize>,
    pub path: String,
    pub extensions: TargetExtensions,
}

#[derive(Default, Deserialize)]
pub struct TargetExtensions {
    #[serde(rename = "KHR_animation_pointer")]
    pub animation_pointer: Option<AnimationPointer>,
}

#[derive(Deserialize)]
pub struct AnimationPointer {
    pub pointer: String,
}

#[derive(Deserialize)]
pub struct AnimationSampler {
    pub input: usize,
    pub output: usize,
    #[serde(default)]
    pub interpolation: Interpolation,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Interpolation {
    Step,
    #[default]
    Linear,
    CubicSpline,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Image {
    #[serde(deserialize_with = "or_absent")]
    pub uri: Option<String>,
    #[serde(deserialize_with = "or_absent")]
    pub buffer_view: Option<usize>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Texture {
    #[serde(deserialize_with = "or_absent")]
    pub source: Option<usize>,
    #[serde(deserialize_with = "or_absent")]
    pub sampler: Option<usize>,
    /// Extensions give the same picture in other formats.
    #[serde(deserialize_with = "or_absent")]
    pub extensions: Option<BTreeMap<String, OtherSource>>,
}

#[derive(Clone, Deserialize)]
pub struct OtherSource {
    pub source: Option<usize>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Sampler {
    #[serde(deserialize_with = "or_absent")]
    pub wrap_s: Option<u32>,
    #[serde(deserialize_with = "or_absent")]
    pub wrap_t: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Material {
    #[serde(deserialize_with = "or_absent")]
    pub name: Option<String>,
    pub pbr_metallic_roughness: MetallicRoughness,
    pub normal_texture: Option<TextureInfo>,
    pub emissive_texture: Option<TextureInfo>,
    pub emissive_factor: [f32; 3],
    pub alpha_mode: String,
    pub alpha_cutoff: Option<f32>,
    pub extensions: MaterialExtensions,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct MetallicRoughness {
    pub base_color_factor: Option<[f32; 4]>,
    pub base_color_texture: Option<TextureInfo>,
    pub roughness_factor: Option<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct MaterialExtensions {
    #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
    pub specular_glossiness: SpecularGlossiness,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SpecularGlossiness {
    pub diffuse_factor: Option<[f32; 4]>,
    pub diffuse_texture: Option<TextureInfo>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TextureInfo {
    #[serde(deserialize_with = "or_absent")]
    pub index: Option<usize>,
    pub tex_coord: u8,
    /// A normal map's strength.
    pub scale: Option<f32>,
    pub extensions: TextureInfoExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TextureInfoExtensions {
    #[serde(rename = "KHR_texture_transform")]
    pub transform: TextureTransform,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TextureTransform {
    pub offset: [f64; 2],
    pub rotation: f64,
    pub scale: Option<[f64; 2]>,
    pub tex_coord: Option<u8>,
}
