//! Cameras that are told what to show instead of where to be.

use glam::DVec2;

use crate::base::diagnostic::Diagnostic;
use crate::base::geometry::around;
use crate::base::rate::FrameRate;
use crate::input::{Fields, Named, Node};
use crate::motion::Easing;
use crate::scene::context::Context;
use crate::scene::model::CameraKey;
use crate::scene::rehearsal::Played;

/// Samples a second of a followed subject, and how many to either side are averaged, twice over.
const FOLLOW_RATE: f64 = 8.0;
const FOLLOW_REACH: usize = 3;

pub struct Subjects<'a> {
    pub cameras: &'a [(Named, Node)],
    /// Asked only when there is a subject, since it takes time.
    pub played: &'a dyn Fn() -> &'a dyn Played,
}

pub struct Followed {
    /// The middle of the subject as the shot opens.
    pub opening: DVec2,
    /// Its smoothed place at each sample.
    path: Vec<DVec2>,
}

impl Subjects<'_> {
    /// `node`, over the named camera that its `camera` key names.
    pub fn with_named(&self, node: &Node, context: &Context) -> Node {
        let named = node
            .get("camera")
            .and_then(|name| context.report.ok(crate::scene::native::lookup("camera", name, self.cameras)));
        named.map_or(node.clone(), |named| node.with_defaults(named))
    }

    /// The centre and zoom that show what `frame` names at `time`.
    pub fn frame(&self, fields: &Fields, time: f64, zoom: Option<f64>, context: &Context) -> Option<(DVec2, f64)> {
        let Some(listed) = fields.get("frame") else {
            for node in ["fill", "offset"].into_iter().filter_map(|key| fields.get(key)) {
                context.report.add(node.place.error("this only adjusts a `frame`", "add `frame: ID`, or remove it"));
            }
            return None;
        };
        let names = listed
            .list()
            .unwrap_or(std::slice::from_ref(listed))
            .iter()
            .filter_map(|node| context.report.ok(node.named()));
        let names: Vec<Named> = names.collect();
        let area = around(names.iter().filter_map(|name| context.report.ok(self.extent(name, time))))?;
        // A head needs its shoulders, where a whole figure needs only a margin.
        let usual = if names.iter().all(|name| name.name.contains('/')) { 0.55 } else { 0.8 };
        let stage = DVec2::from(context.size.map(f64::from));
        let fitting = (stage / (area.max - area.min).max(DVec2::ONE)).min_element()
            * fields.optional("fill", Node::positive).unwrap_or(usual);
        let zoom = zoom.unwrap_or(fitting);
        let offset = DVec2::from(fields.optional("offset", Node::numbers).unwrap_or_default());
        Some(((area.min + area.max) / 2.0 - offset * stage / zoom, zoom))
    }

    fn extent(&self, name: &Named, time: f64) -> Result<crate::base::geometry::Rect, Diagnostic> {
        let unseen = || {
            name.place.error(
                format!("`{}` shows nothing to frame at {time:.2} s", name.name),
                "frame something else, or give `x`, `y` and `zoom`",
            )
        };
        (self.played)().extent(name, time)?.ok_or_else(unseen)
    }

    pub fn follow(&self, fields: &Fields, duration: f64, context: &Context) -> Option<Followed> {
        let name = fields.optional("follow", Node::named)?;
        let times: Vec<f64> =
            (0..(duration * FOLLOW_RATE) as u32 + 2).map(|sample| f64::from(sample) / FOLLOW_RATE).collect();
        let smoothed = |path: Vec<DVec2>| -> Vec<DVec2> {
            // Beyond either end it carries on as it was going, so a steady walk is followed exactly.
            let last = path.len() as isize - 1;
            let at = |index: isize| {
                2.0 * path[index.clamp(0, last) as usize]
                    - path[(2 * index.clamp(0, last) - index).clamp(0, last) as usize]
            };
            let reach = FOLLOW_REACH as isize;
            (0..=last)
                .map(|index| (index - reach..=index + reach).map(at).sum::<DVec2>() / (2 * reach + 1) as f64)
                .collect()
        };
        let path = context.report.ok((self.played)().track(&name, &times))?;
        let opening =
            (self.played)().extent(&name, 0.0).ok().flatten().map_or(path[0], |area| (area.min + area.max) / 2.0);
        Some(Followed { opening, path: smoothed(smoothed(path)) })
    }
}

impl Followed {
    /// How far it has gone since the shot opened.
    pub fn drift(&self, time: f64) -> DVec2 {
        let sample = time * FOLLOW_RATE;
        let last = self.path.len() - 1;
        let before = (sample as usize).min(last - 1);
        self.path[before].lerp(self.path[before + 1], sample - before as f64) - self.path[0]
    }

    /// A key for every frame: where `keys` have the camera, carried along with the subject.
    pub fn carry(&self, keys: &[CameraKey], duration: f64, rate: FrameRate) -> Vec<CameraKey> {
        let times = (0..=rate.frames_in(duration).ceil() as u32).map(|frame| rate.seconds(frame.into()));
        let key_at = |start: f64| {
            let after = keys.partition_point(|key| key.start <= start);
            let from = keys.get(after.saturating_sub(1))?;
            let to = &keys[after.min(keys.len() - 1)];
            let share = if to.start > from.start {
                from.easing.apply((start - from.start) / (to.start - from.start))
            } else {
                0.0
            };
            let between = |from: f64, to: f64| from + (to - from) * share;
            let drift = self.drift(start);
            let x = between(from.x, to.x) + drift.x;
            let y = between(from.y, to.y) + drift.y;
            Some(CameraKey {
                start,
                x,
                y,
                zoom: between(from.zoom, to.zoom),
                rotation: between(from.rotation, to.rotation),
                easing: Easing::Linear,
            })
        };
        times.filter_map(key_at).collect()
    }
}
