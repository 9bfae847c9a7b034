//! The line that a walk takes: straight between its points, with its corners and its steps rounded off.

use glam::{DVec3, Vec3};

use crate::rig3d::{Obstacle, ground_under};
use crate::stage::three_d::shortest_turn;

pub struct Route {
    /// The samples are `spacing` apart over the ground.
    samples: Vec<Sample>,
    /// At each sample, the level ground that would take as long to cross. Steps shorten on a slope.
    efforts: Vec<f64>,
    spacing: f64,
}

#[derive(Clone, Copy)]
struct Sample {
    position: DVec3,
    /// Degrees, which never jump by a full turn from one sample to the next.
    heading: f64,
}

impl Route {
    /// The route through `points` for a figure of this height, or `None` if it goes nowhere.
    pub fn through(points: &[DVec3], height: f64) -> Option<Self> {
        const MOST_SAMPLES: f64 = 100_000.0;
        let span = |pair: &[DVec3]| (pair[1] - pair[0]).with_y(0.0).length();
        let legs: Vec<&[DVec3]> = points.windows(2).filter(|pair| span(pair) > 1e-6 * height).collect();
        let length = legs.iter().map(|pair| span(pair)).reduce(|sum, span| sum + span)?;
        let count = (length / (0.02 * height)).ceil().clamp(1.0, MOST_SAMPLES);
        let mut samples: Vec<Sample> = Vec::new();
        let mut leg = 0;
        // `passed` is the length of the legs before `leg`.
        let mut passed = 0.0;
        for sample in 0..=count as usize {
            let along = length * sample as f64 / count;
            while along > passed + span(legs[leg]) && leg + 1 < legs.len() {
                passed += span(legs[leg]);
                leg += 1;
            }
            let from = legs[leg][0];
            let to = legs[leg][1];
            let mut heading = libm::atan2(to.x - from.x, to.z - from.z).to_degrees();
            if let Some(before) = samples.last() {
                heading = before.heading + shortest_turn(before.heading, heading);
            }
            let share = ((along - passed) / span(legs[leg])).min(1.0);
            samples.push(Sample { position: from.lerp(to, share), heading });
        }
        let efforts = (0..samples.len()).map(|sample| length * sample as f64 / count).collect();
        let mut route = Self { samples, efforts, spacing: length / count };
        route.smooth(0.11 * height, |sample| &mut sample.position.x);
        route.smooth(0.11 * height, |sample| &mut sample.position.z);
        route.smooth(0.24 * height, |sample| &mut sample.heading);
        Some(route)
    }

    /// Averages one value over `radius` to either side. The ends stay where they are.
    fn smooth(&mut self, radius: f64, value: impl Fn(&mut Sample) -> &mut f64) {
        let before = self.samples.iter_mut().map(|sample| *value(sample)).collect::<Vec<_>>();
        let reach = (radius / self.spacing) as usize;
        for (index, sample) in self.samples.iter_mut().enumerate() {
            let reach = reach.min(index).min(before.len() - 1 - index);
            let offsets = before[index - reach..=index + reach].iter().map(|other| other - before[index]);
            *value(sample) += offsets.sum::<f64>() / (2 * reach + 1) as f64;
        }
    }

    /// Lays the route on the ground wherever there is any. `sole` is the height of the figure's feet above
    /// its position, and `climb` the highest step that it can take.
    pub fn follow(&mut self, obstacles: &[Obstacle], sole: f64, climb: f64, height: f64) {
        let start = self.samples[0].position.y;
        let mut rise = 0.0;
        let mut has_landed = false;
        let mut level = start;
        for Sample { position, .. } in &mut self.samples {
            // The route keeps to the heights of its points until it meets ground. After that it goes down any drop.
            if !has_landed {
                level = position.y;
            }
            let from: Vec3 = position.with_y(level + sole + climb).as_vec3();
            let deepest = if has_landed { f32::MAX } else { 2.0 * climb as f32 };
            if let Some(ground) = ground_under(obstacles, from, deepest) {
                rise = f64::from(ground.height) - sole - position.y;
                has_landed = true;
            }
            position.y += rise;
            level = position.y;
        }
        // Averaging twice turns a stair into a ramp with no corners.
        for _ in 0..2 {
            self.smooth(0.12 * height, |sample| &mut sample.position.y);
        }
        for index in 1..self.samples.len() {
            let slope = ((self.samples[index].position.y - self.samples[index - 1].position.y) / self.spacing).abs();
            self.efforts[index] = self.efforts[index - 1] + self.spacing * (1.0 + 2.1 * (slope - 0.15).clamp(0.0, 1.0));
        }
        // A figure that starts above or below the ground, as a sitting one does, gets there in its first step.
        let gap = start - self.samples[0].position.y;
        let easing = (0.15 * height / self.spacing).min(self.samples.len() as f64 - 1.0);
        for (index, sample) in self.samples.iter_mut().enumerate() {
            sample.position.y += gap * (1.0 - index as f64 / easing).max(0.0);
        }
    }

    /// The length of level ground that would take as long to cross.
    pub fn length(&self) -> f64 {
        self.efforts[self.efforts.len() - 1]
    }

    /// The position and heading at this share of the way.
    pub fn at(&self, progress: f64) -> (DVec3, f64) {
        let effort = progress * self.length();
        let index = self.efforts.partition_point(|&spent| spent <= effort).clamp(1, self.samples.len() - 1) - 1;
        let share = (effort - self.efforts[index]) / (self.efforts[index + 1] - self.efforts[index]);
        let from = self.samples[index];
        let to = self.samples[index + 1];
        (from.position.lerp(to.position, share), from.heading + (to.heading - from.heading) * share)
    }
}
