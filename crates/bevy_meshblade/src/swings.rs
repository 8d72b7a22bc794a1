//! Cuts from the motion of swords and pointers.

use bevy::camera::RenderTarget;
use bevy::camera::visibility::RenderLayers;
use bevy::picking::pointer::{PointerAction, PointerId, PointerInput};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use meshblade::{PolledTracker, Strike};

use crate::convert::view_of;
use crate::cutting::Queue;
use crate::index::Index;

/// An edge that cuts what it is swung through, once for each object and swing.
#[derive(Component, Clone, Copy, Debug)]
#[require(Transform, Swing)]
#[non_exhaustive]
pub struct Blade {
    /// One end of the edge, in the entity's space.
    pub base: Vec3,
    /// The other.
    pub tip: Vec3,
    /// In world units a second; 1 at first. Slower motion cuts nothing.
    pub min_speed: f32,
    /// With a kerf, it cuts just where it passed, and leaves a gap this wide. With none, each cut is flat.
    pub kerf: Option<f32>,
}

impl Blade {
    /// An edge from `base` to `tip`, in the entity's space.
    pub fn new(base: Vec3, tip: Vec3) -> Self {
        Self { base, tip, min_speed: 1.0, kerf: None }
    }

    /// With a [`kerf`](Self::kerf), which may be 0.
    #[must_use]
    pub fn curved(self, kerf: f32) -> Self {
        Self { kerf: Some(kerf), ..self }
    }
}

fn tracker(min_speed: f32, kerf: Option<f32>) -> Option<PolledTracker> {
    let tracker = PolledTracker::new(min_speed.into());
    let tracker = if let Some(kerf) = kerf { tracker.and_then(|flat| flat.curved(kerf.into())) } else { tracker };
    tracker.inspect_err(|cause| warn!("A Blade or a SwipeSlicer cuts nothing: {cause}")).ok()
}

/// A blade's tracker, with the bits of the least speed and the kerf that it was made for.
#[derive(Component, Default)]
pub(crate) struct Swing {
    made_for: Option<(u32, Option<u32>)>,
    tracker: Option<PolledTracker>,
}

pub(crate) fn follow_blades(
    mut blades: Query<(&Blade, &GlobalTransform, &mut Swing)>,
    index: Res<Index>,
    time: Res<Time>,
    mut queue: ResMut<Queue>,
) {
    for (blade, transform, mut swing) in &mut blades {
        let made_for = Some((blade.min_speed.to_bits(), blade.kerf.map(f32::to_bits)));
        if swing.made_for != made_for {
            *swing = Swing { made_for, tracker: tracker(blade.min_speed, blade.kerf) };
        }
        let Some(tracker) = &mut swing.tracker else { continue };
        let [base, tip] = [blade.base, blade.tip].map(|end| transform.transform_point(end).to_array());
        queue.add_strikes(tracker.sword(&index.scene, base, tip, time.delta_secs_f64()).unwrap_or_default().into());
    }
}

/// On a camera: a drag with the mouse, or with any finger, cuts what it crosses on the camera's `RenderLayers`.
#[derive(Component, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SwipeSlicer {
    /// The button to hold. A touch is the primary one.
    pub button: PointerButton,
    /// In logical pixels a second. Slower motion cuts nothing.
    pub min_speed: f32,
    /// How far from the camera it cuts.
    pub reach: f32,
    /// With a kerf, it cuts along the path that was drawn, and leaves a gap this wide. With none, each cut is flat.
    pub kerf: Option<f32>,
}

impl Default for SwipeSlicer {
    fn default() -> Self {
        Self { button: PointerButton::Primary, min_speed: 40.0, reach: f32::INFINITY, kerf: None }
    }
}

impl SwipeSlicer {
    /// With a [`kerf`](Self::kerf), which may be 0.
    #[must_use]
    pub fn curved(self, kerf: f32) -> Self {
        Self { kerf: Some(kerf), ..self }
    }
}

pub(crate) struct Stroke {
    tracker: PolledTracker,
    /// Where it was pressed, until the tracker has been told.
    press: Option<Vec2>,
    position: Vec2,
    is_over: bool,
}

fn view(slicer: &SwipeSlicer, camera: &Camera, transform: &GlobalTransform) -> Option<(meshblade::Camera, Vec2)> {
    let (viewport, lens) = (camera.logical_viewport_rect()?, view_of(camera, transform)?);
    Some((if slicer.reach.is_finite() { lens.with_range(0.0, slicer.reach.into()).ok()? } else { lens }, viewport.min))
}

pub(crate) fn follow_swipes(
    mut inputs: MessageReader<PointerInput>,
    cameras: Query<(Entity, &SwipeSlicer, &Camera, &RenderTarget, &GlobalTransform)>,
    window: Query<Entity, With<PrimaryWindow>>,
    layers: Query<&RenderLayers>,
    (index, time, mut queue): (Res<Index>, Res<Time<Real>>, ResMut<Queue>),
    mut strokes: Local<HashMap<(Entity, PointerId), Stroke>>,
) {
    for input in inputs.read() {
        for (entity, slicer, camera, target, _) in cameras.iter().filter(|camera| camera.2.is_active) {
            let (key, position) = ((entity, input.pointer_id), input.location.position);
            match (input.action, strokes.get_mut(&key)) {
                (PointerAction::Press(button), None)
                    if button == slicer.button && input.location.is_in_viewport(camera, target, &window) =>
                {
                    let stroke = |tracker| (key, Stroke { tracker, press: Some(position), position, is_over: false });
                    strokes.extend(tracker(slicer.min_speed, slicer.kerf).map(stroke));
                }
                (PointerAction::Move { .. }, Some(stroke)) if !stroke.is_over => stroke.position = position,
                (PointerAction::Release(button), Some(stroke)) if button == slicer.button => stroke.is_over = true,
                (PointerAction::Cancel, _) => _ = strokes.remove(&key),
                _ => {}
            }
        }
    }
    strokes.retain(|(entity, _), stroke| {
        let Some((view, corner)) = cameras.get(*entity).ok().and_then(|camera| view(camera.1, camera.2, camera.4))
        else {
            return false;
        };
        let is_seen = |strike: &&Strike| {
            let (seen, solid) = (layers.get(*entity).unwrap_or_default(), index.solid_of(strike.object));
            let mut parts = solid.iter().flat_map(|solid| &solid.parts);
            parts.any(|part| seen.intersects(layers.get(part.entity).unwrap_or_default()))
        };
        let mut cut = |strikes: &[Strike]| queue.add_strikes(strikes.iter().filter(is_seen).cloned().collect());
        let press = stroke.press.take().map(|press| (press, 0.0));
        for (position, seconds) in press.into_iter().chain([(stroke.position, time.delta_secs_f64())]) {
            let strikes = stroke.tracker.finger(&index.scene, &view, (position - corner).to_array(), seconds);
            cut(strikes.unwrap_or_default());
        }
        if stroke.is_over {
            cut(stroke.tracker.lift(&index.scene));
        }
        !stroke.is_over
    });
}
