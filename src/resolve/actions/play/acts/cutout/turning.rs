//! Turns a cut-out through the views that it is drawn in.

use super::Cutout;
use crate::acting::{Control, Gaze};
use crate::rig2d::body::Outlook;

impl Cutout<'_> {
    /// Turns to `view`, mirrored if `facing` is -1, in `seconds` or else at its own pace.
    pub(super) fn turn(&mut self, view: Option<usize>, facing: f64, seconds: Option<f64>) {
        let from = self.build().outlook;
        let to = self.body.build(self.rig, view).outlook;
        if facing == self.facing && view.unwrap_or(0) == self.view.unwrap_or(0) {
            self.draft.time += seconds.unwrap_or(0.0);
            return;
        }
        // Headings are eighths of a turn from the camera. The back is reached by whichever side is nearer.
        let side = [(from, self.facing), (to, facing)].into_iter().find(|(outlook, _)| outlook.is_turned());
        let side = side.map_or(facing, |(_, facing)| facing);
        let heading =
            |outlook: Outlook, facing: f64| outlook.yaw() * if outlook == Outlook::Back { side } else { facing };
        let first = heading(from, self.facing);
        let last = heading(to, facing);
        let mut stops = Vec::new();
        for (outlook, way) in [
            (Outlook::Side, -1.0),
            (Outlook::ThreeQuarter, -1.0),
            (Outlook::Front, self.facing),
            (Outlook::ThreeQuarter, 1.0),
            (Outlook::Side, 1.0),
        ] {
            let between = heading(outlook, way);
            if let Some(key) = self.body.key_of(outlook)
                && (between - first) * (last - between) > 0.0
            {
                stops.push((Some(key), way));
            }
        }
        if last < first {
            stops.reverse();
        }
        stops.push((view, facing));

        let start = self.draft.time;
        let changes = stops.len() as f64;
        let seconds = seconds.unwrap_or(0.24 + 0.075 * changes);
        for (index, (view, facing)) in stops.into_iter().enumerate() {
            // The drawings change in the middle of the turn, which leaves time to dip before and to rise after.
            self.show(start + seconds * (0.2 + 0.62 * (index as f64 + 0.5) / changes), view, facing);
        }
        let dip = |depth: f64| [(0.0, 0.0), (0.48 * seconds, depth), (seconds, -0.1 * depth), (1.3 * seconds, 0.0)];
        self.draft.score.accent(Control::Crouch, start, &dip(0.05 + 0.012 * changes));
        self.draft.score.accent(Control::Nod, start, &dip(0.13));
        self.draft.score.blink(start + 0.5 * seconds - 0.09);
        if from != Outlook::Back && to != Outlook::Back {
            // The head gets there first.
            self.draft.score.gaze.push(start, (0.7 * seconds).min(0.3), Gaze::Heading(last));
            self.draft.score.gaze.push(start + 0.85 * seconds, 0.3, Gaze::Free);
        }
        self.draft.time += seconds;
    }

    /// The view and the facing in which it goes to one side of the stage, or deals with something there.
    pub(super) fn stance_toward(&self, way: f64) -> (Option<usize>, f64) {
        if self.build().outlook.is_turned() {
            return (self.view, way);
        }
        match self.body.key_of(Outlook::ThreeQuarter).or(self.body.key_of(Outlook::Side)) {
            Some(key) => (Some(key), way),
            // One who is drawn only from the front does everything so, and is never mirrored.
            None => (self.body.key_of(Outlook::Front).or(self.view), self.facing),
        }
    }

    /// The side of it that `x` lies on. What is straight above or below it is on the side that it faces.
    pub(super) fn way_to(&self, x: f64) -> f64 {
        if (x - self.at.x).abs() < 1e-3 { self.facing } else { (x - self.at.x).signum() }
    }
}
