//! Cuts from the motion of swords and pointers.

use bevy::camera::RenderTarget;
use bevy::picking::pointer::{PointerAction, PointerId, PointerInput};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use meshblade::{DepthRange, PolledTracker};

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
}

impl Blade {
    /// An edge from `base` to `tip`, in the entity's space.
    pub fn new(base: Vec3, tip: Vec3) -> Self {
        Self { base, tip, min_speed: 1.0 }
    }
}

/// A blade's tracker, with the least speed that it was made for.
#[derive(Component, Default)]
pub(crate) struct Swing(Option<(f32, PolledTracker)>);

pub(crate) fn follow_blades(
    mut blades: Query<(&Blade, &GlobalTransform, &mut Swing)>,
    index: Res<Index>,
    time: Res<Time>,
    mut queue: ResMut<Queue>,
) {
    for (blade, transform, mut swing) in &mut blades {
        if swing.0.as_ref().is_none_or(|made| made.0 != blade.min_speed) {
            swing.0 = PolledTracker::new(blade.min_speed.into()).ok().map(|tracker| (blade.min_speed, tracker));
        }
        let Some((_, tracker)) = &mut swing.0 else { continue };
        let [base, tip] = [blade.base, blade.tip].map(|end| transform.transform_point(end).to_array());
        queue.add_strikes(tracker.sword(&index.scene, base, tip, time.delta_secs_f64()).unwrap_or_default());
    }
}

/// On a camera: a drag with the mouse, or with any finger, cuts what it crosses.
#[derive(Component, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SwipeSlicer {
    /// The button to hold. A touch is the primary one.
    pub button: PointerButton,
    /// In logical pixels a second. Slower motion cuts nothing.
    pub min_speed: f32,
    /// How far from the camera it cuts.
    pub reach: f32,
}

impl Default for SwipeSlicer {
    fn default() -> Self {
        Self { button: PointerButton::Primary, min_speed: 40.0, reach: f32::INFINITY }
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
    let (viewport, view) = (camera.logical_viewport_rect()?, transform.to_matrix().as_dmat4().inverse());
    let [view, projection] = [view, camera.clip_from_view().as_dmat4()].map(|matrix| matrix.to_cols_array_2d());
    let lens =
        meshblade::Camera::from_matrices(view, projection, DepthRange::OneToZero, viewport.size().to_array()).ok()?;
    Some((if slicer.reach.is_finite() { lens.with_range(0.0, slicer.reach.into()).ok()? } else { lens }, viewport.min))
}

pub(crate) fn follow_swipes(
    mut inputs: MessageReader<PointerInput>,
    cameras: Query<(Entity, &SwipeSlicer, &Camera, &RenderTarget, &GlobalTransform)>,
    window: Query<Entity, With<PrimaryWindow>>,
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
                    strokes.extend(PolledTracker::new(slicer.min_speed.into()).map(stroke));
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
        let press = stroke.press.take().map(|press| (press, 0.0));
        for (position, seconds) in press.into_iter().chain([(stroke.position, time.delta_secs_f64())]) {
            let strikes = stroke.tracker.finger(&index.scene, &view, (position - corner).to_array(), seconds);
            queue.add_strikes(strikes.unwrap_or_default());
        }
        if stroke.is_over {
            queue.add_strikes(stroke.tracker.lift(&index.scene));
        }
        !stroke.is_over
    });
}
