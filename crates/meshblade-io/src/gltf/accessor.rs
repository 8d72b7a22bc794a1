//! Accessors: interleaved, sparse and quantised.

use super::Document;
use super::buffers::Provenance;
use super::schema::{Accessor, Component, Element, Sparse, item};
use crate::budget::Budget;
use crate::error::Step;

impl Element {
    pub fn width(self) -> usize {
        match self {
            Self::Scalar => 1,
            Self::Vec2 => 2,
            Self::Vec3 => 3,
            Self::Vec4 | Self::Mat2 => 4,
            Self::Mat3 => 9,
            Self::Mat4 => 16,
        }
    }

    /// The element of exactly this width, or else the widest.
    pub fn holding(width: usize) -> Self {
        let narrow = [Self::Scalar, Self::Vec2, Self::Vec3, Self::Vec4, Self::Mat3];
        narrow.into_iter().find(|element| element.width() == width).unwrap_or(Self::Mat4)
    }
}

impl Component {
    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// From `size` bytes.
    fn decode(self, bytes: &[u8]) -> f64 {
        match self {
            Self::I8 => (bytes[0] as i8).into(),
            Self::U8 => bytes[0].into(),
            Self::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
            Self::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        }
    }

    pub fn encode(self, value: f64) -> impl Iterator<Item = u8> {
        let bits = if self == Self::F32 { (value as f32).to_bits() } else { value as i64 as u32 };
        bits.to_le_bytes().into_iter().take(self.size())
    }
}

impl Accessor {
    /// What a stored number stands for.
    pub fn normalize(&self, value: f64) -> f32 {
        let full_scale = match self.component_type {
            Component::I8 if self.normalized => 127.0,
            Component::U8 if self.normalized => 255.0,
            Component::I16 if self.normalized => 32_767.0,
            Component::U16 if self.normalized => 65_535.0,
            _ => return value as f32,
        };
        (value / full_scale).max(-1.0) as f32
    }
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

    pub fn element(&self, at: usize) -> &[T] {
        &self.values[at * self.width..][..self.width]
    }
}

/// Elements in a buffer view.
struct Layout {
    view: usize,
    start: usize,
    component: Component,
    count: usize,
    width: usize,
}

impl Document {
    fn scan<T>(&self, layout: Layout, convert: impl Fn(f64) -> T) -> Step<Vec<T>> {
        let Layout { view: number, start, component, count, width } = layout;
        let (view, element_size) = (self.view(number)?, component.size() * width);
        let (bytes, stride) = (view.bytes(), view.stride.unwrap_or(element_size));
        let end = count.saturating_sub(1).saturating_mul(stride).saturating_add(start).saturating_add(element_size);
        if count > 0 && end > bytes.len() {
            return Err(format!("its {count} elements need {end} bytes, and buffer view {number} has {}", bytes.len()));
        }
        let mut values = Vec::with_capacity(count * width);
        for element in (0..count).map(|at| &bytes[start + at * stride..][..element_size]) {
            values.extend(element.chunks_exact(component.size()).map(|number| convert(component.decode(number))));
        }
        Ok(values)
    }

    fn apply_sparse<T: Copy>(
        &self,
        Sparse { count, indices, values }: &Sparse,
        component: Component,
        numbers: &mut Numbers<T>,
        convert: impl Fn(f64) -> T,
    ) -> Step<()> {
        let (count, width) = (*count, numbers.width);
        let (view, start) = (indices.buffer_view, indices.byte_offset);
        let rows =
            self.scan(Layout { view, start, component: indices.component_type, count, width: 1 }, |row| row as usize)?;
        let (view, start) = (values.buffer_view, values.byte_offset);
        let replacements = self.scan(Layout { view, start, component, count, width }, convert)?;
        for (row, replacement) in rows.into_iter().zip(replacements.chunks_exact(width)) {
            let element = numbers.values.chunks_exact_mut(width).nth(row);
            element.ok_or_else(|| format!("its sparse index {row} is out of range"))?.copy_from_slice(replacement);
        }
        Ok(())
    }

    /// An accessor's stored numbers, each through `convert`.
    pub fn decode<T: Copy + Default>(
        &self,
        number: usize,
        budget: &Budget,
        convert: impl Fn(f64) -> T,
    ) -> Step<Numbers<T>> {
        let accessor = self.accessor(number)?;
        let (component, count, width) = (accessor.component_type, accessor.count, accessor.element.width());
        let decode = || {
            budget.spend(count, width * size_of::<T>(), "elements")?;
            let values = match accessor.buffer_view {
                Some(view) => {
                    self.scan(Layout { view, start: accessor.byte_offset, component, count, width }, &convert)?
                }
                None => vec![T::default(); count * width],
            };
            let mut numbers = Numbers { values, width };
            if let Some(sparse) = &accessor.sparse {
                budget.spend(sparse.count, size_of::<usize>() + width * size_of::<T>(), "sparse elements")?;
                self.apply_sparse(sparse, component, &mut numbers, &convert)?;
            }
            Ok(numbers)
        };
        decode().map_err(|cause: String| format!("accessor {number}: {cause}"))
    }

    pub fn accessor(&self, number: usize) -> Step<&Accessor> {
        item(&self.accessors, "accessors", number)
    }

    pub fn floats(&self, number: usize, budget: &Budget) -> Step<Numbers<f32>> {
        let accessor = self.accessor(number)?;
        self.decode(number, budget, |value| accessor.normalize(value))
    }

    pub fn indices(&self, number: usize, budget: &Budget) -> Step<Vec<u32>> {
        Ok(self.decode(number, budget, |value| value as u32)?.values)
    }

    /// Whether an accessor reads a file outside the model's folder that is not the model's data.
    pub fn is_foreign(&self, accessor: usize) -> bool {
        let Some(accessor) = self.accessors.get(accessor) else { return false };
        let sparse = accessor.sparse.iter().flat_map(|sparse| [sparse.indices.buffer_view, sparse.values.buffer_view]);
        let mut views = sparse.chain(accessor.buffer_view).filter_map(|view| self.views.get(view));
        views.any(|view| view.provenance == Provenance::Foreign)
    }
}
