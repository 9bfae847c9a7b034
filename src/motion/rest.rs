//! The pose that a move starts from and returns to.

use crate::base::settings::settings;

settings! {
    /// Where a node stands in its parent when nothing moves it. The default is the identity.
    Rest {
        /// Scene pixels to the right.
        x: f64 = 0.0,
        /// Scene pixels down.
        y: f64 = 0.0,
        /// Radians clockwise.
        rotation: f64 = 0.0,
        /// Horizontal scale; negative faces left.
        scale_x: f64 = 1.0,
        /// Vertical scale.
        scale_y: f64 = 1.0,
        /// Opacity from 0 to 1.
        alpha: f64 = 1.0,
        /// The height, in the node's own pixels, of the point that lands on `x` and `y`.
        pivot_y: f64 = 0.0,
    }
}
