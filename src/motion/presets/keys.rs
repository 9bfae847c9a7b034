//! Writes one property's path as a run of tweens.

use crate::motion::{Action, Easing};

/// Seconds of the constant tween that ends a landed channel.
pub const LANDING: f64 = 0.001;

/// One property, from a starting value through keys.
pub struct Keys {
    target: String,
    property: &'static str,
    value: f64,
    actions: Vec<Action>,
}

impl Keys {
    pub fn from(target: &str, property: &'static str, value: f64) -> Self {
        Self { target: target.into(), property, value, actions: Vec::new() }
    }

    pub fn to(mut self, value: f64, duration: f64, easing: Easing) -> Self {
        self.actions.push(Action::tween(&self.target, self.property, self.value, value, duration, easing));
        Self { value, ..self }
    }

    /// Out to `peak` and back, slowest at the peak, taking `half` seconds each way.
    pub fn out_and_back(self, peak: f64, half: f64) -> Self {
        let home = self.value;
        self.to(peak, half, Easing::EaseOut).to(home, half, Easing::EaseIn)
    }

    /// Stays where it is, still claiming the property.
    pub fn hold(self, duration: f64) -> Self {
        let value = self.value;
        self.to(value, duration, Easing::Linear)
    }

    pub fn then(mut self, action: Action) -> Self {
        self.actions.push(action);
        self
    }

    /// Leaves the property alone for a while.
    pub fn wait(self, duration: f64) -> Self {
        if duration > 0.0 { self.then(Action::Delay(duration)) } else { self }
    }

    pub fn into_action(self) -> Action {
        Action::Sequence(self.actions)
    }

    /// Ends with a set, which holds the last value against any longer move.
    pub fn settled(self) -> Action {
        let settle = Action::set(&self.target, self.property, self.value);
        self.then(settle).into_action()
    }

    /// Ends with a constant tween, taken out of the last one's time. Unlike a set it does not hold,
    /// so a longer move or a view's pose carries on afterwards.
    pub fn landed(mut self) -> Action {
        if let Some(Action::Leaf(last)) = self.actions.last_mut() {
            last.duration -= LANDING;
        }
        self.hold(LANDING).into_action()
    }
}

/// The path of `part` under `target`, or `target` itself for an empty part.
pub fn part_path(target: &str, part: &str) -> String {
    if part.is_empty() { target.into() } else { format!("{target}/{part}") }
}

/// 1 for even `index`, -1 for odd.
pub fn alternating(index: u32) -> f64 {
    if index.is_multiple_of(2) { 1.0 } else { -1.0 }
}
