//! Swords and fingers.

use std::sync::{Arc, Mutex};

use meshblade::{PolledTracker, Scene, Strike, Tracker};

use crate::handles::{self, Entry, MeshbladeScene, MeshbladeTracker, with_scene, with_tracker};
use crate::pointers::{place, slice};
use crate::shapes::MeshbladeCamera;
use crate::status::{MeshbladeStatus, Step, guard};

enum AnyTracker {
    Plain(Tracker),
    Polled(PolledTracker),
}

pub(crate) struct Swing {
    tracker: AnyTracker,
    /// Those that are not yet planned. An object has at most one, so a caller that never plans uses bounded memory.
    pub strikes: Vec<Strike>,
}

unsafe fn advance(
    tracker: MeshbladeTracker,
    scene: MeshbladeScene,
    strike_count: *mut usize,
    step: impl for<'a> FnOnce(&'a mut AnyTracker, &Scene) -> Step<&'a [Strike]>,
) -> MeshbladeStatus {
    let work = |swing: &mut Swing, scene: &Scene| {
        let count = place(strike_count, "strike_count")?;
        let new = step(&mut swing.tracker, scene)?;
        swing.strikes.retain(|old| scene.get(old.object).is_ok() && new.iter().all(|new| new.object != old.object));
        swing.strikes.extend_from_slice(new);
        *count = swing.strikes.len();
        Ok(())
    };
    guard(|| with_tracker(tracker, |swing| with_scene(scene, |scene| work(swing, scene))))
}

unsafe fn create(tracker: meshblade::Result<AnyTracker>, out: *mut MeshbladeTracker) -> MeshbladeStatus {
    guard(|| {
        let (out, swing) = (place(out, "out")?, Swing { tracker: tracker?, strikes: Vec::new() });
        *out = handles::add(Entry::Tracker(Arc::new(Mutex::new(swing))));
        Ok(())
    })
}

/// Turns motion into one strike for each object and swing. Below `min_speed`, in world units a second for a sword and
/// pixels for a finger, it cuts nothing. Each call below gives the count that waits for meshblade_scene_plan_strikes().
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_tracker_create(min_speed: f64, out: *mut MeshbladeTracker) -> MeshbladeStatus {
    create(Tracker::new(min_speed).map(AnyTracker::Plain), out)
}

/// A tracker for input that is read in each frame, whether or not it has changed. A click cuts nothing, and a swing
/// goes on through up to 0.06 seconds with no motion, since mice and physics report less often than a screen draws.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_tracker_create_polled(
    min_speed: f64,
    out: *mut MeshbladeTracker,
) -> MeshbladeStatus {
    create(PolledTracker::new(min_speed).map(AnyTracker::Polled), out)
}

/// A polled tracker that gives the stroke that was really drawn, `kerf` wide, and not the flat blade that fits it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_tracker_create_curved(
    min_speed: f64,
    kerf: f64,
    out: *mut MeshbladeTracker,
) -> MeshbladeStatus {
    create(PolledTracker::new(min_speed).and_then(|tracker| tracker.curved(kerf)).map(AnyTracker::Polled), out)
}

/// 1 if a pointer that was pressed on one pixel, and is now on another, has gone too far to be a click. Otherwise 0.
#[unsafe(no_mangle)]
pub extern "C" fn meshblade_is_stroke(pressed_x: f64, pressed_y: f64, x: f64, y: f64) -> u32 {
    PolledTracker::is_stroke([pressed_x, pressed_y], [x, y]).into()
}

/// The sword's edge, this many seconds after the last call: six numbers, its base and then its tip.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_tracker_sword(
    tracker: MeshbladeTracker,
    scene: MeshbladeScene,
    edge: *const f64,
    seconds: f64,
    strike_count: *mut usize,
) -> MeshbladeStatus {
    advance(tracker, scene, strike_count, |tracker, scene| {
        let ends = slice(edge.cast::<[f64; 3]>(), 2, "edge")?;
        Ok(match tracker {
            AnyTracker::Plain(tracker) => tracker.sword(scene, ends[0], ends[1], seconds)?,
            AnyTracker::Polled(tracker) => tracker.sword(scene, ends[0], ends[1], seconds)?,
        })
    })
}

/// The pixel that the finger is down on, this many seconds after the last call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_tracker_finger(
    tracker: MeshbladeTracker,
    scene: MeshbladeScene,
    camera: *const MeshbladeCamera,
    x: f64,
    y: f64,
    seconds: f64,
    strike_count: *mut usize,
) -> MeshbladeStatus {
    advance(tracker, scene, strike_count, |tracker, scene| {
        let camera = crate::shapes::camera(camera)?;
        Ok(match tracker {
            AnyTracker::Plain(tracker) => tracker.finger(scene, &camera, [x, y], seconds)?,
            AnyTracker::Polled(tracker) => tracker.finger(scene, &camera, [x, y], seconds)?,
        })
    })
}

/// Ends the swing, as when the finger lifts or the sword is moved by a teleport.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn meshblade_tracker_lift(
    tracker: MeshbladeTracker,
    scene: MeshbladeScene,
    strike_count: *mut usize,
) -> MeshbladeStatus {
    advance(tracker, scene, strike_count, |tracker, scene| {
        Ok(match tracker {
            AnyTracker::Plain(tracker) => tracker.lift(scene),
            AnyTracker::Polled(tracker) => tracker.lift(scene),
        })
    })
}
