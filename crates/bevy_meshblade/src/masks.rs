//! The alpha of cut-out materials.

use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use meshblade::{AlphaMask, Wrap};

#[derive(Resource, Default)]
pub struct Masks {
    pub by_material: HashMap<AssetId<StandardMaterial>, AlphaMask>,
    /// The app's, for images that name none.
    pub default_sampler: ImageSamplerDescriptor,
}

fn wrap(mode: ImageAddressMode) -> Wrap {
    match mode {
        ImageAddressMode::Repeat => Wrap::Repeat,
        ImageAddressMode::MirrorRepeat => Wrap::Mirror,
        _ => Wrap::Clamp,
    }
}

/// `None` for a material that is solid everywhere, or whose texture is compressed or on the GPU only.
fn mask(
    material: &StandardMaterial,
    images: &Assets<Image>,
    default_sampler: &ImageSamplerDescriptor,
) -> Option<AlphaMask> {
    let cutoff = match material.alpha_mode {
        AlphaMode::Mask(cutoff) => cutoff,
        AlphaMode::AlphaToCoverage => 0.5,
        _ => return None,
    };
    if material.base_color.alpha() < cutoff {
        // No texel can make up for it, so nothing is drawn.
        return AlphaMask::new(vec![0], 1, 1, 0.5).ok();
    }
    let image = images.get(material.base_color_texture.as_ref()?)?;
    let (width, height) = (image.width(), image.height());
    let alpha = match image.texture_descriptor.format {
        TextureFormat::Rgba8Unorm | TextureFormat::Rgba8UnormSrgb => {
            image.data.as_ref()?.iter().skip(3).step_by(4).take(width as usize * height as usize).copied().collect()
        }
        _ => {
            let texel = |(x, y)| Some((image.get_color_at(x, y).ok()?.alpha() * 255.0) as u8);
            (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).map(texel).collect::<Option<_>>()?
        }
    };
    let sampler = match &image.sampler {
        ImageSampler::Descriptor(sampler) => sampler,
        ImageSampler::Default => default_sampler,
    };
    let [u, v] = [sampler.address_mode_u, sampler.address_mode_v].map(wrap);
    let [x, y, shift] = material.uv_transform.to_cols_array_2d();
    let mask =
        AlphaMask::new(alpha, width as usize, height as usize, cutoff / material.base_color.alpha().max(1e-6)).ok()?;
    Some(mask.wrap(u, v).mapping(material.base_color_channel.clone() as u8, [0, 1].map(|k| [x[k], y[k], shift[k]])))
}

fn subject<A: Asset>(event: &AssetEvent<A>) -> Option<AssetId<A>> {
    match event {
        AssetEvent::Added { id } | AssetEvent::Modified { id } | AssetEvent::Removed { id } => Some(*id),
        _ => None,
    }
}

pub fn update(
    mut masks: ResMut<Masks>,
    (materials, images): (If<Res<Assets<StandardMaterial>>>, If<Res<Assets<Image>>>),
    mut material_events: If<MessageReader<AssetEvent<StandardMaterial>>>,
    mut image_events: If<MessageReader<AssetEvent<Image>>>,
) {
    let mut changed: HashSet<_> = material_events.read().filter_map(subject).collect();
    let repainted: HashSet<_> = image_events.read().filter_map(subject).collect();
    if !repainted.is_empty() {
        let is_repainted = |material: &StandardMaterial| {
            material.base_color_texture.as_ref().is_some_and(|image| repainted.contains(&image.id()))
        };
        changed.extend(materials.iter().filter(|entry| is_repainted(entry.1)).map(|entry| entry.0));
    }
    for id in changed {
        masks.by_material.remove(&id);
        let new = materials.get(id).and_then(|material| mask(material, &images, &masks.default_sampler));
        masks.by_material.extend(new.map(|mask| (id, mask)));
    }
}
