use std::cmp::Ordering;

/// Up to this many are sorted by insertion.
const SHORT: usize = 24;

/// For lists that are nearly always short, in a total order. Each use of the standard sort adds several kilobytes to
/// the wasm, and a long list still takes only n log n here, by a heap.
pub fn sort_short<T>(list: &mut [T], order: impl Fn(&T, &T) -> Ordering) {
    let is_less = |list: &[T], a: usize, b: usize| order(&list[a], &list[b]).is_lt();
    if list.len() <= SHORT {
        for mut at in 1..list.len() {
            while at > 0 && is_less(list, at, at - 1) {
                list.swap(at, at - 1);
                at -= 1;
            }
        }
        return;
    }
    // The heap is made, and then emptied.
    let (mut start, mut end) = (list.len() / 2, list.len());
    while end > 1 {
        if start > 0 {
            start -= 1;
        } else {
            end -= 1;
            list.swap(0, end);
        }
        let mut at = start;
        while 2 * at + 1 < end {
            let child = 2 * at + 1 + usize::from(2 * at + 2 < end && is_less(list, 2 * at + 1, 2 * at + 2));
            if !is_less(list, at, child) {
                break;
            }
            list.swap(at, child);
            at = child;
        }
    }
}

/// A stable sort for work that is done once for a mesh. It sorts places, so all its uses share one copy of that code.
pub fn sort_rarely<T>(list: &mut [T], order: impl Fn(&T, &T) -> Ordering) {
    let mut sources = sorted_places(list.len(), &|a, b| order(&list[a], &list[b]));
    for first in 0..list.len() {
        let mut at = first;
        while sources[at] != first {
            let source = std::mem::replace(&mut sources[at], at);
            list.swap(at, source);
            at = source;
        }
        sources[at] = at;
    }
}

#[inline(never)]
fn sorted_places(count: usize, order: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places: Vec<_> = (0..count).collect();
    places.sort_by(|a, b| order(*a, *b));
    places
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_rare_sort_keeps_the_order_of_equals() {
        let mut random = meshblade_testkit::Random::new(0);
        for len in 0..200 {
            let mut list: Vec<_> = (0..len).map(|place| (random.below(50), place)).collect();
            let mut wanted = list.clone();
            wanted.sort_unstable();
            super::sort_rarely(&mut list, |a, b| a.0.cmp(&b.0));
            assert_eq!(list, wanted);
        }
    }

    #[test]
    fn it_agrees_with_the_standard_sort() {
        let mut random = meshblade_testkit::Random::new(0);
        for len in 0..200 {
            let mut list: Vec<_> = (0..len).map(|_| random.below(50)).collect();
            let mut wanted = list.clone();
            wanted.sort_unstable();
            super::sort_short(&mut list, Ord::cmp);
            assert_eq!(list, wanted);
        }
    }
}
