//! Keyed curves on a body's controls.

use super::{Control, Controls, Timing};

/// A time and a value.
pub type Key = (f64, f64);

/// The value at `time` of a curve through `keys`, which are in time order. It flows through a key
/// that lies on its way, and eases into one at which it turns back, so it never passes a key's value.
pub fn value_at(keys: &[Key], time: f64) -> f64 {
    let next = keys.partition_point(|&(at, _)| at <= time);
    if next == 0 || next == keys.len() {
        return keys.get(next.saturating_sub(1)).map_or(0.0, |&(_, value)| value);
    }
    let (start, from) = keys[next - 1];
    let (end, to) = keys[next];
    let length = end - start;
    let along = (time - start) / length;
    let left = 1.0 - along;
    let eased = from + (to - from) * along * along * (3.0 - 2.0 * along);
    eased + length * along * left * (slope_at(keys, next - 1) * left - slope_at(keys, next) * along)
}

/// The harmonic mean of the slopes on either side of a key, as Fritsch and Butland give it.
fn slope_at(keys: &[Key], index: usize) -> f64 {
    if index == 0 || index + 1 == keys.len() {
        return 0.0;
    }
    let slope = |(start, from): Key, (end, to): Key| (to - from) / (end - start);
    let before = slope(keys[index - 1], keys[index]);
    let after = slope(keys[index], keys[index + 1]);
    let mean = 2.0 * before * after / (before + after);
    if before * after > 0.0 && mean.is_finite() { mean } else { 0.0 }
}

/// Short curves that begin and end at 0, and add up where they overlap.
#[derive(Clone, Default)]
pub struct Accents {
    /// In order of start.
    curves: Vec<(Control, Vec<Key>)>,
    /// The seconds that the longest lasts, which bounds the search for those in force.
    longest: f64,
}

impl Accents {
    /// The times of `keys` are counted from `start`.
    pub fn add(&mut self, control: Control, start: f64, keys: &[Key]) {
        let keys: Vec<Key> = keys.iter().map(|&(time, value)| (start + time, value)).collect();
        self.longest = self.longest.max(keys[keys.len() - 1].0 - keys[0].0);
        let place = self.curves.partition_point(|(_, other)| other[0].0 <= keys[0].0);
        self.curves.insert(place, (control, keys));
    }

    pub fn append(&mut self, other: Self, timing: Timing) {
        for (control, mut keys) in other.curves {
            for (time, _) in &mut keys {
                *time *= timing.stretch;
            }
            self.add(control, timing.start, &keys);
        }
    }

    pub fn len(&self) -> usize {
        self.curves.len()
    }

    pub fn at(&self, time: f64) -> Controls {
        let mut controls = Controls::default();
        let started = self.curves.partition_point(|(_, keys)| keys[0].0 <= time);
        for (control, keys) in self.curves[..started].iter().rev() {
            if keys[0].0 + self.longest < time {
                break;
            }
            controls[*control] += value_at(keys, time);
        }
        controls
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_curve_flows_through_its_keys_and_never_passes_them() {
        let keys = [(0.0, 0.0), (0.1, 0.9), (1.0, 1.0), (1.0, 1.0), (2.0, 0.0)];
        let values: Vec<f64> = (0..=200).map(|step| value_at(&keys, f64::from(step) / 100.0)).collect();
        assert_eq!([values[0], values[10], values[100], values[200]], [0.0, 0.9, 1.0, 0.0]);
        assert!(values[..=100].is_sorted() && values[11] > values[10]);
        assert!(values.iter().all(|value| (0.0..=1.0).contains(value)));
    }

    #[test]
    fn accents_that_overlap_add_up() {
        let mut accents = Accents::default();
        accents.add(Control::Nod, 4.0, &[(0.0, 0.0), (1.0, 0.5), (2.0, 0.0)]);
        accents.add(Control::Nod, 0.0, &[(0.0, 0.0), (5.0, 1.0), (10.0, 0.0)]);
        assert_eq!([5.0, 11.0].map(|time| accents.at(time)[Control::Nod]), [1.5, 0.0]);
    }
}
