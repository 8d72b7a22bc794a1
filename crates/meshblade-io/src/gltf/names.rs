//! glTF's names for attributes.

use meshblade::Attribute;

/// Whether an application or an extension gives the attribute its meaning.
pub fn is_custom(name: &str) -> bool {
    name.starts_with('_') || name.contains(':')
}

/// Joints or weights, with the place of this set of four among a vertex's influences.
pub fn skin_attribute(name: &str) -> Option<(Attribute, usize)> {
    let (kind, set) = name.split_once('_')?;
    let offset = 4 * set.parse::<usize>().ok().filter(|set| *set < 4)?;
    match kind {
        "JOINTS" => Some((Attribute::Joints, offset)),
        "WEIGHTS" => Some((Attribute::Weights, offset)),
        _ => None,
    }
}

/// Any but joints and weights. A new custom name is added to `customs`.
pub fn attribute(name: &str, customs: &mut Vec<String>) -> Option<Attribute> {
    let set = |prefix: &str| name.strip_prefix(prefix)?.parse().ok();
    match name {
        "POSITION" => Some(Attribute::Position),
        "NORMAL" => Some(Attribute::Normal),
        "TANGENT" => Some(Attribute::Tangent),
        _ if is_custom(name) => {
            let place = customs.iter().position(|known| known == name).unwrap_or(customs.len());
            let custom = Attribute::Custom(place.try_into().ok()?);
            if place == customs.len() {
                customs.push(name.into());
            }
            Some(custom)
        }
        _ => set("TEXCOORD_").map(Attribute::Uv).or(set("COLOR_").map(Attribute::Color)),
    }
}

pub fn morph_attribute(name: &str, target: u16) -> Option<Attribute> {
    match name {
        "POSITION" => Some(Attribute::MorphPosition(target)),
        "NORMAL" => Some(Attribute::MorphNormal(target)),
        "TANGENT" => Some(Attribute::MorphTangent(target)),
        _ => None,
    }
}

/// With the morph target that it belongs to.
pub fn name(attribute: Attribute, customs: &[String]) -> Option<(String, Option<usize>)> {
    Some(match attribute {
        Attribute::Position => ("POSITION".into(), None),
        Attribute::Normal => ("NORMAL".into(), None),
        Attribute::Tangent => ("TANGENT".into(), None),
        Attribute::Uv(set) => (format!("TEXCOORD_{set}"), None),
        Attribute::Color(set) => (format!("COLOR_{set}"), None),
        Attribute::Custom(at) => (customs.get(usize::from(at)).cloned().unwrap_or(format!("_CUSTOM_{at}")), None),
        Attribute::MorphPosition(target) => ("POSITION".into(), Some(target.into())),
        Attribute::MorphNormal(target) => ("NORMAL".into(), Some(target.into())),
        Attribute::MorphTangent(target) => ("TANGENT".into(), Some(target.into())),
        _ => return None,
    })
}
