//! Typed indices, so that one kind of id cannot be used for another.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Index, IndexMut};

/// A 32-bit index. A plain `u32` is one too, for places that mean nothing outside one function or type.
pub trait Id: Copy + Ord {
    fn from_raw(raw: u32) -> Self;

    fn raw(self) -> u32;

    #[inline(always)]
    fn new(index: usize) -> Self {
        Self::from_raw(index as u32)
    }

    #[inline(always)]
    fn index(self) -> usize {
        self.raw() as usize
    }

    /// The id that is `steps` later.
    #[inline(always)]
    fn plus(self, steps: u32) -> Self {
        Self::from_raw(self.raw() + steps)
    }
}

impl Id for u32 {
    #[inline(always)]
    fn from_raw(raw: u32) -> Self {
        raw
    }

    #[inline(always)]
    fn raw(self) -> u32 {
        self
    }
}

macro_rules! id_type {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
        #[repr(transparent)]
        pub struct $name(pub u32);

        impl $crate::collections::Id for $name {
            #[inline(always)]
            fn from_raw(raw: u32) -> Self {
                Self(raw)
            }

            #[inline(always)]
            fn raw(self) -> u32 {
                self.0
            }
        }
    )*};
}
pub(crate) use id_type;

/// An `Option` of an id in the id's own four bytes, for arrays that hold many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OptionalId<I>(u32, PhantomData<I>);

impl<I> Default for OptionalId<I> {
    fn default() -> Self {
        Self(u32::MAX, PhantomData)
    }
}

impl<I: Id> OptionalId<I> {
    pub const NONE: Self = Self(u32::MAX, PhantomData);

    #[inline(always)]
    pub fn get(self) -> Option<I> {
        (self.0 != u32::MAX).then(|| I::from_raw(self.0))
    }

    #[inline(always)]
    pub fn is_none(self) -> bool {
        self.0 == u32::MAX
    }

    /// The entry of a list that it names. No list reaches the index that stands for none, so one test serves both.
    #[inline(always)]
    pub fn look_up<T>(self, list: &[T]) -> Option<&T> {
        list.get(self.0 as usize)
    }
}

impl<I: Id> From<I> for OptionalId<I> {
    #[inline(always)]
    fn from(id: I) -> Self {
        Self(id.raw(), PhantomData)
    }
}

/// A vector that is indexed by one kind of id.
#[derive(Clone, Debug, PartialEq)]
pub struct IdVec<I, T>(Vec<T>, PhantomData<I>);

impl<I, T> Default for IdVec<I, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<I: Id, T> IdVec<I, T> {
    /// The id that the next value will get.
    #[inline(always)]
    pub fn next_id(&self) -> I {
        I::new(self.0.len())
    }

    #[inline(always)]
    pub fn add(&mut self, value: T) -> I {
        let id = self.next_id();
        self.0.push(value);
        id
    }

    #[inline(always)]
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = I> + Clone + use<I, T> {
        (0..self.0.len() as u32).map(I::from_raw)
    }

    #[inline(always)]
    pub fn with_ids(&self) -> impl Iterator<Item = (I, &T)> + Clone {
        self.0.iter().enumerate().map(|(index, value)| (I::new(index), value))
    }
}

impl<I, T> FromIterator<T> for IdVec<I, T> {
    fn from_iter<V: IntoIterator<Item = T>>(values: V) -> Self {
        Self(values.into_iter().collect(), PhantomData)
    }
}

impl<I, T> Deref for IdVec<I, T> {
    type Target = Vec<T>;

    #[inline(always)]
    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<I, T> DerefMut for IdVec<I, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}

impl<I: Id, T> Index<I> for IdVec<I, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: I) -> &T {
        &self.0[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for IdVec<I, T> {
    #[inline(always)]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.index()]
    }
}
