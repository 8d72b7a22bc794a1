//! Sampling a clip: step, linear and cubic.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::Document;
use super::channel::{Property, Subject};
use super::json::list;
use super::nodes::{NodeState, place};
use super::schema::{self, Interpolation, item};
use crate::budget::Budget;
use crate::error::{Error, Result, Step};
use crate::{Model, Object};

/// The keys of one sampler.
struct Curve<'a> {
    times: &'a [f32],
    keys: &'a [f32],
    interpolation: Interpolation,
    /// Numbers in a value.
    width: usize,
}

impl<'a> Curve<'a> {
    fn new(times: &'a [f32], keys: &'a [f32], interpolation: Interpolation) -> Step<Self> {
        // A cubic key is a slope in, a value, and a slope out.
        let rows = if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        let width = keys.len().checked_div(times.len() * rows).filter(|width| *width > 0);
        Ok(Self { times, keys, interpolation, width: width.ok_or("a sampler has too few keys")? })
    }

    fn row(&self, row: usize) -> impl Iterator<Item = f64> {
        self.keys[row * self.width..][..self.width].iter().map(|x| f64::from(*x))
    }

    fn value(&self, key: usize) -> impl Iterator<Item = f64> {
        self.row(if self.interpolation == Interpolation::CubicSpline { 3 * key + 1 } else { key })
    }

    /// Before the first key and after the last, the value is that key's.
    fn sample(&self, time: f64, is_rotation: bool) -> Vec<f64> {
        let next = self.times.partition_point(|key_time| f64::from(*key_time) <= time);
        let key = next.saturating_sub(1);
        if self.interpolation == Interpolation::Step || next == 0 || next == self.times.len() {
            return self.value(key).collect();
        }
        let (start, end) = (f64::from(self.times[key]), f64::from(self.times[next]));
        let shares = [(end - time) / (end - start), (time - start) / (end - start)];
        match self.interpolation {
            Interpolation::CubicSpline => self.hermite(key, shares, end - start),
            _ if is_rotation => self.mix(key, self.spherical_shares(key, shares)),
            _ => self.mix(key, shares),
        }
    }

    fn mix(&self, key: usize, shares: [f64; 2]) -> Vec<f64> {
        self.value(key).zip(self.value(key + 1)).map(|(from, to)| shares[0] * from + shares[1] * to).collect()
    }

    fn hermite(&self, key: usize, [r, s]: [f64; 2], span: f64) -> Vec<f64> {
        let ends = self.mix(key, [r * r * (1.0 + 2.0 * s), s * s * (1.0 + 2.0 * r)]);
        let slopes = self.row(3 * key + 2).zip(self.row(3 * key + 3));
        ends.into_iter().zip(slopes).map(|(ends, (out, into))| ends + span * s * r * (r * out - s * into)).collect()
    }

    /// Shares that turn at an even rate, the short way round. A rotation is scaled to unit length where it is used.
    fn spherical_shares(&self, key: usize, mut shares: [f64; 2]) -> [f64; 2] {
        let dot = |a: usize, b: usize| self.value(a).zip(self.value(b)).map(|(a, b)| a * b).sum::<f64>();
        let lengths = [dot(key, key).sqrt(), dot(key + 1, key + 1).sqrt()];
        let cos = dot(key, key + 1) / (lengths[0] * lengths[1]);
        if cos.abs() < 1.0 - 1e-9 {
            shares = shares.map(|share| libm::sin(share * libm::acos(cos.abs())));
        }
        [shares[0] / lengths[0], shares[1].copysign(cos) / lengths[1]]
    }
}

impl NodeState {
    /// `mesh_weights` stand for the weights of a node that has none.
    fn set(&mut self, property: Property, value: &[f64], mesh_weights: &[f32]) -> Step<()> {
        match (property, value) {
            (Property::Translation, &[x, y, z]) => self.trs.translation = [x, y, z],
            (Property::Rotation, &[x, y, z, w]) => self.trs.rotation = [x, y, z, w],
            (Property::Scale, &[x, y, z]) => self.trs.scale = [x, y, z],
            (Property::Weights, weights) => self.weights = Some(weights.iter().map(|x| *x as f32).collect()),
            (Property::Weight(target), &[weight]) => {
                let weights = self.weights.get_or_insert_with(|| mesh_weights.into());
                weights.resize(weights.len().max(target + 1), 0.0);
                weights[target] = weight as f32;
            }
            (Property::Visible, &[flag]) => self.is_visible = flag != 0.0,
            (Property::Selectable, &[flag]) => self.is_selectable = flag != 0.0,
            _ => return Err(format!("its keys have {} numbers, which do not fit what it moves", value.len())),
        }
        Ok(())
    }
}

impl Document {
    pub fn clip(&self, number: usize) -> Step<schema::Animation> {
        schema::read(item(list(&self.json, "animations"), "animations", number)?, &format!("animations[{number}]"))
    }

    /// For each mesh, the nodes that take their morph weights from it.
    pub fn nodes_weighted_by_mesh(&self) -> HashMap<usize, Vec<usize>> {
        let mut by_mesh: HashMap<_, Vec<_>> = HashMap::new();
        for (number, node) in self.nodes.iter().enumerate() {
            if let (Some(mesh), None) = (node.mesh, &node.weights) {
                by_mesh.entry(mesh).or_default().push(number);
            }
        }
        by_mesh
    }

    /// Every node as a clip has it at a time.
    fn sample(&self, clip: &schema::Animation, time: f64, objects: &[Object], budget: &Budget) -> Step<Vec<NodeState>> {
        let mut states: Vec<_> = self.nodes.iter().map(NodeState::at_rest).collect();
        let mesh_weights: HashMap<_, _> =
            objects.iter().filter_map(|object| Some((object.node, object.geometry.weights.as_deref()?))).collect();
        let (by_mesh, mut decoded) = (self.nodes_weighted_by_mesh(), HashMap::new());
        for (number, channel) in clip.channels.iter().enumerate() {
            let Some((subject, property)) = channel.target.resolve() else { continue };
            let sampler = item(&clip.samplers, "samplers", channel.sampler)?;
            // Channels often share their times.
            for accessor in [sampler.input, sampler.output] {
                if let Entry::Vacant(entry) = decoded.entry(accessor) {
                    entry.insert(self.floats(accessor, budget)?.values);
                }
            }
            let curve = Curve::new(&decoded[&sampler.input], &decoded[&sampler.output], sampler.interpolation)?;
            let value = curve.sample(time, property == Property::Rotation);
            let nodes = match &subject {
                Subject::Node(node) => std::slice::from_ref(node),
                Subject::Mesh(mesh) => by_mesh.get(mesh).map_or(&[][..], Vec::as_slice),
            };
            let weight_count = if let Property::Weight(target) = property { target + 1 } else { value.len() };
            budget.spend(nodes.len(), 4 * weight_count, "animated nodes")?;
            for &node in nodes {
                let state =
                    states.get_mut(node).ok_or_else(|| format!("it moves node {node}, which does not exist"))?;
                let weights = mesh_weights.get(&node).copied().unwrap_or_default();
                state.set(property, &value, weights).map_err(|cause| format!("channel {number}: {cause}"))?;
            }
        }
        Ok(states)
    }
}

impl Model {
    /// The name of each animation, which may be empty.
    pub fn animations(&self) -> Vec<&str> {
        list(&self.document.json, "animations").iter().map(|clip| clip["name"].as_str().unwrap_or("")).collect()
    }

    /// Moves and poses every object as one animation does at a time. An error leaves them as they were.
    pub fn animate(&mut self, animation: usize, seconds: f64) -> Result<()> {
        let posed = self.posed(animation, seconds);
        (self.document.states, self.objects) =
            posed.map_err(|cause| Error::new(&self.path, format!("animation {animation}: {cause}")))?;
        Ok(())
    }

    fn posed(&self, animation: usize, seconds: f64) -> Step<(Vec<NodeState>, Vec<Object>)> {
        let (clip, budget) = (self.document.clip(animation)?, self.document.fresh_budget());
        if seconds.is_nan() {
            return Err("its time is not a number".into());
        }
        let (states, mut objects) =
            (self.document.sample(&clip, seconds, &self.objects, &budget)?, self.objects.clone());
        place(&self.document, &states, &mut objects, &budget)?;
        Ok((states, objects))
    }
}
