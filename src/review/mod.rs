//! Looking at a film: golden frames, sheets and guides.
