//! Accessors: interleaved, sparse and quantised.

use serde_json::Value;

use super::Document;
use super::json::{item, optional, required};
use crate::budget::Budget;
use crate::error::Step;

pub const UNSIGNED_SHORT: usize = 5123;
pub const UNSIGNED_INT: usize = 5125;
pub const FLOAT: usize = 5126;

const TYPES: [(&str, usize); 7] =
    [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT2", 4), ("MAT3", 9), ("MAT4", 16)];

pub fn type_name(width: usize) -> Option<&'static str> {
    TYPES.iter().find(|own| own.1 == width).map(|own| own.0)
}

pub fn width(accessor: &Value) -> Step<usize> {
    Ok(TYPES.iter().find(|own| accessor["type"] == own.0).ok_or("its type is not known")?.1)
}

/// What a normalised integer is divided by; 1 for other numbers.
pub fn full_scale(accessor: &Value) -> f64 {
    match accessor["componentType"].as_u64().filter(|_| accessor["normalized"] == true) {
        Some(5120) => 127.0,
        Some(5121) => 255.0,
        Some(5122) => 32_767.0,
        Some(5123) => 65_535.0,
        _ => 1.0,
    }
}

pub fn normalize(value: f64, full_scale: f64) -> f32 {
    (if full_scale == 1.0 { value } else { (value / full_scale).max(-1.0) }) as f32
}

/// Numbers, `width` for each element.
#[derive(Clone, Default)]
pub struct Numbers<T> {
    pub values: Vec<T>,
    pub width: usize,
}

impl<T> Numbers<T> {
    pub fn count(&self) -> usize {
        self.values.len() / self.width.max(1)
    }
}

impl Document {
    /// Visits `count` elements of `width` numbers in the view that `place` names.
    fn scan(
        &self,
        place: &Value,
        component: usize,
        count: usize,
        width: usize,
        mut visit: impl FnMut(f64),
    ) -> Step<()> {
        let size = match component {
            5120 | 5121 => 1,
            5122 | UNSIGNED_SHORT => 2,
            UNSIGNED_INT | FLOAT => 4,
            _ => return Err(format!("its component type {component} is not known")),
        };
        let (view, start) = (required(place, "bufferView")?, optional(place, "byteOffset")?.unwrap_or(0));
        let stride = optional(&self.json["bufferViews"][view], "byteStride")?
            .filter(|stride| *stride > 0)
            .unwrap_or(size * width);
        let (bytes, end) = (
            self.view(view)?,
            count.saturating_sub(1).saturating_mul(stride).saturating_add(start).saturating_add(size * width),
        );
        if count > 0 && end > bytes.len() {
            return Err(format!("its {count} elements need {end} bytes, and buffer view {view} has {}", bytes.len()));
        }
        for own in (0..count).flat_map(|at| bytes[start + at * stride..][..size * width].chunks_exact(size)) {
            visit(match (component, own) {
                (FLOAT, &[a, b, c, d]) => f32::from_le_bytes([a, b, c, d]).into(),
                (_, &[a, b, c, d]) => u32::from_le_bytes([a, b, c, d]).into(),
                (UNSIGNED_SHORT, &[a, b]) => u16::from_le_bytes([a, b]).into(),
                (_, &[a, b]) => i16::from_le_bytes([a, b]).into(),
                (5120, _) => (own[0] as i8).into(),
                _ => own[0].into(),
            });
        }
        Ok(())
    }

    fn decode<T: Copy + Default>(
        &self,
        accessor: &Value,
        budget: &Budget,
        convert: impl Fn(f64) -> T,
    ) -> Step<Numbers<T>> {
        let (count, width, component) =
            (required(accessor, "count")?, width(accessor)?, required(accessor, "componentType")?);
        budget.spend(count, width * size_of::<T>(), "elements")?;
        let mut values = Vec::new();
        if accessor["bufferView"].is_null() {
            values.resize(count * width, T::default());
        } else {
            self.scan(accessor, component, count, width, |value| values.push(convert(value)))?;
        }
        if let Some(sparse) = accessor.get("sparse") {
            let (changed, mut rows, mut news) = (required(sparse, "count")?, Vec::new(), Vec::new());
            budget.spend(changed, 8 + width * size_of::<T>(), "sparse elements")?;
            self.scan(&sparse["indices"], required(&sparse["indices"], "componentType")?, changed, 1, |row| {
                rows.push(row as usize)
            })?;
            self.scan(&sparse["values"], component, changed, width, |value| news.push(convert(value)))?;
            for (row, new) in rows.into_iter().zip(news.chunks_exact(width)) {
                values
                    .chunks_exact_mut(width)
                    .nth(row)
                    .ok_or_else(|| format!("its sparse index {row} is out of range"))?
                    .copy_from_slice(new);
            }
        }
        Ok(Numbers { values, width })
    }

    pub fn floats(&self, index: usize, budget: &Budget) -> Step<Numbers<f32>> {
        let accessor = item(&self.json, "accessors", index)?;
        let scale = full_scale(accessor);
        self.decode(accessor, budget, |value| normalize(value, scale))
            .map_err(|cause| format!("accessor {index}: {cause}"))
    }

    pub fn indices(&self, index: usize, budget: &Budget) -> Step<Vec<u32>> {
        let decoded = self.decode(item(&self.json, "accessors", index)?, budget, |value| value as u32);
        Ok(decoded.map_err(|cause| format!("accessor {index}: {cause}"))?.values)
    }
}
