//! Sampling a clip: step, linear and cubic.

use serde_json::Value;

use super::Document;
use super::json::{item, list, optional, required};
use super::nodes::{NodeState, place, rest_states};
use crate::budget::Budget;
use crate::error::{Error, Result, Step};
use crate::model::Model;

/// Before the first key and after the last, the value is that key's.
fn sample(times: &[f32], keys: &[f32], time: f64, mode: &str, is_rotation: bool) -> Option<Vec<f64>> {
    let rows = if mode == "CUBICSPLINE" { 3 } else { 1 };
    let width = Some(keys.len().checked_div(times.len() * rows)?).filter(|width| *width > 0)?;
    let row = |key: usize, own: usize| keys[(key * rows + own) * width..][..width].iter().map(|x| f64::from(*x));
    let next = times.partition_point(|own| f64::from(*own) <= time);
    let key = next.saturating_sub(1);
    let (from, to) = (row(key, rows / 2), row(next.min(times.len() - 1), rows / 2));
    if mode == "STEP" || next == 0 || next == times.len() {
        return Some(from.collect());
    }
    let span = f64::from(times[next]) - f64::from(times[key]);
    let (s, r) = ((time - f64::from(times[key])) / span, (f64::from(times[next]) - time) / span);
    if rows == 3 {
        let ends = from.zip(to).map(|(a, b)| r * r * (1.0 + 2.0 * s) * a + s * s * (1.0 + 2.0 * r) * b);
        let slopes = row(key, 2).zip(row(next, 0)).map(|(out, into)| span * s * r * (r * out - s * into));
        return Some(ends.zip(slopes).map(|(ends, slopes)| ends + slopes).collect());
    }
    let mut shares = [r, s];
    if is_rotation {
        let dot = |a: usize, b: usize| row(a, 0).zip(row(b, 0)).map(|(a, b)| a * b).sum::<f64>();
        let lengths = [dot(key, key).sqrt(), dot(next, next).sqrt()];
        let cos = dot(key, next) / (lengths[0] * lengths[1]);
        if cos.abs() < 1.0 - 1e-9 {
            shares = shares.map(|share| libm::sin(share * libm::acos(cos.abs())));
        }
        // A rotation is scaled to unit length where it is used.
        shares = [shares[0] / lengths[0], shares[1].copysign(cos) / lengths[1]];
    }
    Some(from.zip(to).map(|(a, b)| shares[0] * a + shares[1] * b).collect())
}

fn apply(document: &Document, clip: &Value, time: f64, states: &mut [NodeState], budget: &Budget) -> Step<()> {
    for channel in list(clip, "channels") {
        let Some(node) = optional(&channel["target"], "node")? else { continue };
        let state = states.get_mut(node).ok_or_else(|| format!("it moves node {node}, which does not exist"))?;
        let (sampler, path) =
            (item(clip, "samplers", required(channel, "sampler")?)?, channel["target"]["path"].as_str().unwrap_or(""));
        let [times, keys] = ["input", "output"].map(|key| document.floats(required(sampler, key)?, budget));
        let mode = sampler["interpolation"].as_str().unwrap_or("LINEAR");
        let value = sample(&times?.values, &keys?.values, time, mode, path == "rotation")
            .ok_or("a sampler has too few keys")?;
        match (path, &value[..]) {
            ("translation", &[x, y, z]) => state.trs.translation = [x, y, z],
            ("rotation", &[x, y, z, w]) => state.trs.rotation = [x, y, z, w],
            ("scale", &[x, y, z]) => state.trs.scale = [x, y, z],
            ("weights", weights) => state.weights = Some(weights.iter().map(|x| *x as f32).collect()),
            ("translation" | "rotation" | "scale", _) => {
                return Err(format!("its keys for a {path} have {} numbers", value.len()));
            }
            _ => {}
        }
    }
    Ok(())
}

impl Model {
    /// The name of each animation, which may be empty.
    pub fn animations(&self) -> Vec<&str> {
        list(&self.document.json, "animations").iter().map(|clip| clip["name"].as_str().unwrap_or("")).collect()
    }

    /// Moves and poses every object as one animation does at a time. An error leaves them as they were.
    pub fn animate(&mut self, animation: usize, seconds: f64) -> Result<()> {
        let (document, mut objects) = (&self.document, self.objects.clone());
        let (mut states, budget) = (rest_states(document), document.fresh_budget());
        let posed = item(&document.json, "animations", animation)
            .and_then(|clip| if seconds.is_nan() { Err("its time is not a number".into()) } else { Ok(clip) })
            .and_then(|clip| apply(document, clip, seconds, &mut states, &budget))
            .and_then(|()| place(document, &states, &mut objects, &budget));
        posed.map_err(|cause| Error::new(&self.path, format!("animation {animation}: {cause}")))?;
        self.objects = objects;
        Ok(())
    }
}
