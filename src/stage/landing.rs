//! Where a thing is left when it is let go, and where a figure gets up after a fall.

use std::collections::BTreeMap;

use super::Stage;
use crate::motion::property::Property;
use crate::scene::model::Grip;

/// The values that leave a node where it has got to.
pub type Landing = Vec<(Property, f64)>;

/// The landing of each `stop_ragdoll`, `detach` and handover, by that action's place in the shot's list.
pub type Landings = BTreeMap<u32, Landing>;

impl Stage {
    /// The earliest landing that is not `known`, with the place of its action. Later ones may depend on it.
    pub fn next_landing(&self, known: &Landings) -> Option<(u32, Landing)> {
        let releases = self.holds.iter().enumerate().filter_map(|(index, hold)| Some((hold.release?, index)));
        let next_release = releases.filter(|(release, _)| !known.contains_key(&release.order)).min();
        let before = next_release.map_or(f64::MAX, |(release, _)| self.time_of(release.frame));
        if let Some(layer3d) = &self.layer3d
            && let Some(recovery) = layer3d.next_landing(self, known, before)
        {
            return Some(recovery);
        }
        let (release, index) = next_release?;
        let (landing, _) = self.held_values(index, self.time_of(release.frame));
        Some((release.order, landing))
    }

    /// The values that the hold of this index gives its thing at `time`, and how that lies in its holder.
    pub fn held_values(&self, hold: usize, time: f64) -> (Landing, Grip) {
        let solid = self.layer3d.as_ref().and_then(|layer3d| layer3d.held_values(self, &self.holds[hold], time));
        solid.unwrap_or_else(|| self.flat_held_values(hold, time))
    }
}
