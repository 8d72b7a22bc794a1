//! From what was asked for to the core's jobs.

use bevy::prelude::*;
use meshblade::{Job, Object, ObjectId, Shape, Side, Strike};

use super::aftermath::Succession;
use super::messages::Means;
use super::{Slice, SliceSettings};
use crate::index::{CHARACTERS, Index, SLICED};

#[allow(clippy::large_enum_variant, reason = "a few wait at a time, and a box would cost each an allocation")]
pub enum Request {
    Slice(Slice),
    Strikes(Vec<Strike>),
}

impl Request {
    /// What was meant for a solid is now meant for its pieces.
    pub fn pass_on(&mut self, Succession { object, line, pieces }: &Succession) {
        match self {
            Self::Strikes(strikes) => {
                let Some(mut strike) = strikes.iter().find(|strike| strike.object == *object).cloned() else { return };
                for piece in pieces {
                    strike.object = piece.0;
                    strikes.push(strike.clone());
                }
            }
            Self::Slice(Slice { only: Some(roots), .. }) if roots.iter().any(|root| line.contains(root)) => {
                roots.extend(pieces.iter().map(|piece| piece.1))
            }
            Self::Slice(_) => {}
        }
    }

    pub fn slice(&self) -> Option<&Slice> {
        if let Self::Slice(slice) = self { Some(slice) } else { None }
    }

    /// Characters have a job of their own, in which the core bakes the limbs that come off.
    pub fn plan(&self, world: &World, index: &mut Index, settings: &SliceSettings) -> meshblade::Result<Vec<Job>> {
        let mut options = settings.options;
        (options.layers, options.center_pivots) = (SLICED, false);
        options.cap.iter_mut().for_each(|cap| cap.submesh = None);
        if self.slice().is_some_and(|slice| matches!(slice.means, Ok(Means::Tool(_)))) {
            options.keep = Some(Side::Front);
        }
        let mut for_characters = options;
        (for_characters.layers, for_characters.drops_limbs) = (CHARACTERS, true);
        let has_characters = index.scene.iter().any(|(_, object)| object.layers & CHARACTERS != 0);
        let all_options = [options].into_iter().chain(has_characters.then_some(for_characters));

        let disabled = index.disabled_objects(world);
        match self {
            Self::Strikes(strikes) => {
                let live: Vec<_> =
                    strikes.iter().filter(|strike| !disabled.contains(&strike.object)).cloned().collect();
                all_options.map(|options| index.scene.plan_strikes(&live, &options)).collect()
            }
            Self::Slice(Slice { means, only, .. }) => {
                let below = |root: &Entity| index.objects_below(world, *root);
                let chosen: Option<Vec<_>> = only.as_ref().map(|roots| roots.iter().flat_map(below).collect());
                let accept = |id: ObjectId, object: &Object| {
                    let is_chosen = chosen.as_ref().is_none_or(|chosen| chosen.contains(&id));
                    is_chosen && object.layers & (SLICED | CHARACTERS) != 0 && !disabled.contains(&id)
                };
                let shape: Shape = match means.clone()? {
                    Means::Shape(shape) | Means::Tool(shape) => shape,
                    Means::Pattern(pattern) => index.scene.draw(&pattern, accept)?.into(),
                };
                all_options.map(|options| index.scene.plan_where(&shape, &options, accept)).collect()
            }
        }
    }
}
