use super::{Id, IdVec};

/// Disjoint sets, each named by its lowest member.
#[derive(Default)]
pub struct UnionFind<I = u32> {
    parents: IdVec<I, I>,
}

impl<I: Id> UnionFind<I> {
    /// Makes this many members, each in a set of its own.
    pub fn reset(&mut self, members: usize) {
        self.parents.clear();
        self.parents.extend((0..members as u32).map(I::from_raw));
    }

    /// Above every member.
    pub fn limit(&self) -> I {
        self.parents.next_id()
    }

    #[inline(always)]
    pub fn find(&mut self, mut member: I) -> I {
        loop {
            let parent = self.parents[member];
            let above = self.parents[parent];
            if parent == above {
                return parent;
            }
            self.parents[member] = above;
            member = above;
        }
    }

    #[inline(always)]
    pub fn are_joined(&mut self, a: I, b: I) -> bool {
        self.find(a) == self.find(b)
    }

    #[inline(always)]
    pub fn join_all(&mut self, mut members: impl Iterator<Item = I>) {
        let Some(first) = members.next().map(|member| self.find(member)) else { return };
        members.fold(first, |root, member| {
            let other = self.find(member);
            self.parents[root.max(other)] = root.min(other);
            root.min(other)
        });
    }

    #[inline(always)]
    pub fn join(&mut self, a: I, b: I) {
        let (a, b) = (self.find(a), self.find(b));
        self.parents[a.max(b)] = a.min(b);
    }
}
