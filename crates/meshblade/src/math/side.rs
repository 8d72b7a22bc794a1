use std::ops::{Index, IndexMut};

/// One side of a plane or blade.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Where the normal points.
    Front,
    /// Behind the plane.
    Back,
}

impl Side {
    pub(crate) const BOTH: [Self; 2] = [Self::Front, Self::Back];

    #[inline(always)]
    pub(crate) fn opposite(self) -> Self {
        if self == Self::Front { Self::Back } else { Self::Front }
    }
}

/// A value for each side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct BySide<T>([T; 2]);

impl<T> BySide<T> {
    #[inline(always)]
    pub const fn new(front: T, back: T) -> Self {
        Self([front, back])
    }

    #[inline(always)]
    pub fn from_fn(mut value: impl FnMut(Side) -> T) -> Self {
        Self([value(Side::Front), value(Side::Back)])
    }

    #[inline(always)]
    pub fn front(&self) -> &T {
        &self.0[0]
    }

    #[inline(always)]
    pub fn back(&self) -> &T {
        &self.0[1]
    }
}

impl BySide<u64> {
    /// The bits of either mask.
    #[inline(always)]
    pub fn either(&self) -> u64 {
        self.0[0] | self.0[1]
    }
}

impl BySide<bool> {
    #[inline(always)]
    pub fn or(self, other: Self) -> Self {
        Self::from_fn(|side| self[side] | other[side])
    }

    /// The side that is set, if just one is.
    #[inline(always)]
    pub fn only(self) -> Option<Side> {
        (self.0[0] != self.0[1]).then_some(if self.0[0] { Side::Front } else { Side::Back })
    }
}

impl<T> Index<Side> for BySide<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, side: Side) -> &T {
        &self.0[side as usize]
    }
}

impl<T> IndexMut<Side> for BySide<T> {
    #[inline(always)]
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self.0[side as usize]
    }
}
