//! Springs, which make a loose part lag, overshoot and come to rest.

/// How a loose part follows whatever it hangs from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spring {
    /// The swings a second that it would make with no damping.
    pub stiffness: f64,
    /// The share of critical damping: 1 comes to rest with no overshoot.
    pub damping: f64,
    /// How far it sags towards straight down, from 0 to 1.
    pub gravity: f64,
}

impl Spring {
    pub const STIFF: Self = Self { stiffness: 4.0, damping: 0.45, gravity: 0.0 };
    pub const SOFT: Self = Self { stiffness: 2.4, damping: 0.35, gravity: 0.0 };
    pub const FLOPPY: Self = Self { stiffness: 1.6, damping: 0.22, gravity: 0.0 };
    pub const NAMED: [(&str, Self); 3] = [("stiff", Self::STIFF), ("soft", Self::SOFT), ("floppy", Self::FLOPPY)];
}
