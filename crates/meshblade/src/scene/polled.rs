//! From input as an engine reports it, once in each frame, to the motion that a [`Tracker`] follows.
//!
//! Two things stand between them. A hand shakes as it clicks, so a pointer is only making a stroke once it is some
//! way from where it was pressed. And mice and physics report less often than a fast screen draws, so a frame with no
//! motion does not mean that the swing has stopped.

use super::{Camera, Scene, Strike, Tracker};
use crate::error::{Result, require};

/// A pointer that has moved fewer pixels since it was pressed is clicking.
const LEAST_STROKE: f64 = 8.0;
/// What has reported no motion for longer, in seconds, has stopped.
const LONGEST_SILENCE: f64 = 0.06;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Seen {
    Nothing,
    /// A finger that went down here, and may yet be a click.
    Press([f64; 2]),
    Stroke([f64; 2]),
    Sword([[f64; 3]; 2]),
}

/// A [`Tracker`] for input that is read in each frame, whether or not it has changed. A click cuts nothing, and a
/// swing goes on through up to 0.06 seconds with no motion.
#[derive(Clone, Debug)]
pub struct PolledTracker {
    tracker: Tracker,
    seen: Seen,
    /// The seconds since then.
    silence: f64,
}

impl PolledTracker {
    /// Slower motion cuts nothing. The speed is in world units a second for a sword, and pixels for a finger.
    pub fn new(min_speed: f64) -> Result<Self> {
        Ok(Self { tracker: Tracker::new(min_speed)?, seen: Seen::Nothing, silence: 0.0 })
    }

    /// The same tracker, but it gives strokes, as [`Tracker::curved`] does.
    pub fn curved(self, kerf: f64) -> Result<Self> {
        Ok(Self { tracker: self.tracker.curved(kerf)?, ..self })
    }

    /// Whether a pointer that was pressed on one pixel, and is now on another, has gone too far to be a click: 8 pixels.
    pub fn is_stroke<T: Into<f64>>(pressed: [T; 2], now: [T; 2]) -> bool {
        let ([x0, y0], [x1, y1]) = (pressed.map(Into::into), now.map(Into::into));
        (x1 - x0) * (x1 - x0) + (y1 - y0) * (y1 - y0) >= LEAST_STROKE * LEAST_STROKE
    }

    /// The sword's edge is from `base` to `tip` in this frame, which took this many `seconds`.
    pub fn sword<T: Into<f64>>(&mut self, scene: &Scene, base: [T; 3], tip: [T; 3], seconds: f64) -> Result<&[Strike]> {
        let [base, tip] = [base, tip].map(|end| end.map(Into::into));
        self.wait([base, tip].as_flattened(), seconds)?;
        match self.report(Seen::Sword([base, tip])) {
            Some(seconds) => self.tracker.sword(scene, base, tip, seconds),
            None => Ok(&[]),
        }
    }

    /// The finger is down on a pixel in this frame, which took this many `seconds`. The first call is the press.
    pub fn finger(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        pixel: [impl Into<f64>; 2],
        seconds: f64,
    ) -> Result<&[Strike]> {
        let pixel = pixel.map(Into::into);
        self.wait(&pixel, seconds)?;
        match self.seen {
            Seen::Nothing | Seen::Sword(_) => {
                (self.seen, self.silence) = (Seen::Press(pixel), 0.0);
                return Ok(self.tracker.lift(scene));
            }
            Seen::Press(pressed) if !Self::is_stroke(pressed, pixel) => return Ok(&[]),
            Seen::Press(pressed) => {
                // The stroke starts at the press, and is no slower for the time that the finger rested there.
                self.tracker.finger(scene, camera, pressed, 0.0)?;
                self.silence = self.silence.min(LONGEST_SILENCE);
            }
            Seen::Stroke(_) => {}
        }
        match self.report(Seen::Stroke(pixel)) {
            Some(seconds) => self.tracker.finger(scene, camera, pixel, seconds),
            None => Ok(&[]),
        }
    }

    /// Ends the swing, as when the finger lifts or the sword is moved by a teleport.
    pub fn lift(&mut self, scene: &Scene) -> &[Strike] {
        (self.seen, self.silence) = (Seen::Nothing, 0.0);
        self.tracker.lift(scene)
    }

    fn wait(&mut self, coordinates: &[f64], seconds: f64) -> Result<()> {
        let usable = coordinates.iter().all(|x| x.is_finite()) && seconds >= 0.0 && seconds.is_finite();
        require(usable, "tracker", "a position or time is not finite, or the time is negative")?;
        self.silence += seconds;
        Ok(())
    }

    /// The seconds since the tracker was last told anything, if it should be told this.
    fn report(&mut self, now: Seen) -> Option<f64> {
        let is_news = now != self.seen || self.silence > LONGEST_SILENCE;
        self.seen = now;
        is_news.then(|| std::mem::take(&mut self.silence))
    }
}
