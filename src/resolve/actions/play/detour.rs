//! Finds a model a way round what stands on its floor. Points here are the world's `x` and `z`.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use crate::resolve::actions::places::Survey;
use crate::resolve::cast::SolidNode;
use crate::rig3d::{Obstacle, ground_under};

/// The share of a figure's height above which a thing is in its way, and not a step.
const STEP: f64 = 0.18;
/// The share of its height that it keeps clear of things by.
const ROOM: f64 = 0.2;
/// The most cells along a side of the grid that is searched.
const MOST_CELLS: f64 = 300.0;

/// What it costs to cross a cell. Nothing is forbidden, so that there is a way from anywhere to anywhere.
const OPEN: u32 = 10;
const NEAR: u32 = 60;
const WALL: u32 = 5_000;

pub struct Surroundings<'a> {
    obstacles: &'a [Obstacle],
    /// The edges of all that rises between its knees and its head.
    edges: Vec<[DVec2; 2]>,
    /// The height of its floor, and how far that is above its position.
    floor: f64,
    sole: f64,
    height: f64,
}

fn distance_to([from, to]: [DVec2; 2], point: DVec2) -> f64 {
    let along = (point - from).dot(to - from) / (to - from).length_squared().max(1e-18);
    point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
}

impl<'a> Surroundings<'a> {
    /// For `figure` at `position`, drawn `size` times its own.
    pub fn of(figure: SolidNode, position: DVec3, size: f64, obstacles: &'a [Obstacle], survey: &mut Survey) -> Self {
        let height = f64::from(figure.solid.model.height()) * size;
        let sole = f64::from(figure.solid.model.base().y) * size;
        let floor = position.y + sole;
        let mut edges = Vec::new();
        for obstacle in obstacles {
            obstacle.each_triangle(|corners| {
                let [a, b, c] = corners.map(|corner| corner.as_dvec3());
                let normal = (b - a).cross(c - a);
                let is_steep = normal.y.abs() < 0.5 * normal.length();
                if is_steep && a.y.max(b.y).max(c.y) > floor + STEP * height && a.y.min(b.y).min(c.y) < floor + height {
                    edges.extend([[a, b], [b, c], [c, a]].map(|edge| edge.map(|end| end.xz())));
                }
            });
        }
        for other in survey.pass.cast.solids().filter(|other| other.node != figure.node && !other.solid.on_stage()) {
            let journeys = &survey.performance.acting[other.entity].journeys;
            let is_standing = journeys.last().is_none_or(|journey| journey.until <= survey.time);
            if other.solid.model.humanoid.is_ok() && is_standing {
                let at = survey.placement(other).translation.as_dvec3().xz();
                for arm in [DVec2::X, DVec2::Y] {
                    edges.push([-0.11, 0.11].map(|end| at + arm * end * other.solid.height()));
                }
            }
        }
        Self { obstacles, edges, floor, sole, height }
    }

    /// How far above its floor the highest thing at `at` is, of those that are lower than its head.
    fn rise_at(&self, at: DVec2) -> f64 {
        let from = DVec3::new(at.x, self.floor + self.height, at.y).as_vec3();
        ground_under(self.obstacles, from, self.height as f32)
            .map_or(0.0, |ground| f64::from(ground.height) - self.floor)
    }

    /// How far `at` is from the nearest thing. It is 0 inside one.
    pub fn clearance(&self, at: DVec2) -> f64 {
        if self.rise_at(at) > STEP * self.height {
            return 0.0;
        }
        self.edges.iter().map(|&edge| distance_to(edge, at)).fold(f64::INFINITY, f64::min)
    }

    /// `points`, with the corners between them that keep it clear of things.
    pub fn detour(&self, points: &[DVec3]) -> Vec<DVec3> {
        let mut route = vec![points[0]];
        for pair in points.windows(2) {
            // A way that changes level goes up or down something, which must not be walked round.
            let is_level =
                |at: &DVec3| (at.y + self.sole - self.floor).abs().max(self.rise_at(at.xz())) < STEP * self.height;
            if pair.iter().all(is_level) {
                let corners = self.corners(pair[0].xz(), pair[1].xz());
                route.extend(corners.into_iter().map(|at| DVec3::new(at.x, pair[0].y, at.y)));
            }
            route.push(pair[1]);
        }
        route
    }

    fn corners(&self, from: DVec2, to: DVec2) -> Vec<DVec2> {
        let room = ROOM * self.height;
        let margin = (3.0 * self.height).max(from.distance(to));
        let origin = from.min(to) - margin;
        let extent = from.max(to) + margin - origin;
        let cell = (room / 4.0).max(extent.max_element() / MOST_CELLS);
        if self.edges.is_empty() || !(cell > 0.0 && cell.is_finite()) {
            return Vec::new();
        }
        let size = (extent / cell).as_ivec2() + 1;
        let mut grid = Grid { origin, cell, size, costs: vec![OPEN; (size.x * size.y) as usize] };
        for &edge in &self.edges {
            grid.mark(edge, room);
        }
        if grid.cost_of_line(from, to) <= (f64::from(OPEN) + 0.01) * from.distance(to) {
            return Vec::new();
        }

        // The way through the cells is pulled tight, as far as that makes it no dearer.
        let mut way = grid.cheapest(from, to);
        way[0] = from;
        way.push(to);
        let mut spent = vec![0.0];
        for pair in way.windows(2) {
            spent.push(spent[spent.len() - 1] + grid.cost_of_line(pair[0], pair[1]));
        }
        let mut corners = Vec::new();
        let mut last = 0;
        while last + 1 < way.len() {
            let is_as_cheap =
                |&next: &usize| grid.cost_of_line(way[last], way[next]) <= 1.02 * (spent[next] - spent[last]);
            last = (last + 2..way.len()).rev().find(is_as_cheap).unwrap_or(last + 1);
            corners.push(way[last]);
        }
        corners.pop();
        corners
    }
}

struct Grid {
    origin: DVec2,
    cell: f64,
    size: IVec2,
    costs: Vec<u32>,
}

impl Grid {
    fn cell_at(&self, point: DVec2) -> IVec2 {
        ((point - self.origin) / self.cell).floor().as_ivec2().clamp(IVec2::ZERO, self.size - 1)
    }

    fn index_of(&self, cell: IVec2) -> usize {
        (cell.y * self.size.x + cell.x) as usize
    }

    fn middle_of(&self, cell: IVec2) -> DVec2 {
        self.origin + (cell.as_dvec2() + 0.5) * self.cell
    }

    fn mark(&mut self, edge: [DVec2; 2], room: f64) {
        let least = self.cell_at(edge[0].min(edge[1]) - room);
        let most = self.cell_at(edge[0].max(edge[1]) + room);
        for y in least.y..=most.y {
            for x in least.x..=most.x {
                let cell = IVec2::new(x, y);
                let distance = distance_to(edge, self.middle_of(cell));
                let index = self.index_of(cell);
                if distance < self.cell {
                    self.costs[index] = WALL;
                } else if distance < room {
                    // The nearer it passes, the more it costs, so it keeps to the middle of a narrow gap.
                    self.costs[index] =
                        self.costs[index].max(NEAR + (8.0 * f64::from(NEAR) * (1.0 - distance / room)) as u32);
                }
            }
        }
    }

    fn cost_of_line(&self, from: DVec2, to: DVec2) -> f64 {
        let samples = (2.0 * from.distance(to) / self.cell).ceil().max(1.0);
        let mut sum = 0.0;
        for sample in 0..samples as u32 {
            sum +=
                f64::from(self.costs[self.index_of(self.cell_at(from.lerp(to, (f64::from(sample) + 0.5) / samples)))]);
        }
        sum * from.distance(to) / samples
    }

    /// The middles of the cells on the cheapest way, by A*.
    fn cheapest(&self, from: DVec2, to: DVec2) -> Vec<DVec2> {
        const STEPS: [(i32, i32, u32); 8] =
            [(1, 0, 5), (-1, 0, 5), (0, 1, 5), (0, -1, 5), (1, 1, 7), (1, -1, 7), (-1, 1, 7), (-1, -1, 7)];
        let start = self.cell_at(from);
        let goal = self.cell_at(to);
        let mut best = vec![(u32::MAX, start); self.costs.len()];
        best[self.index_of(start)].0 = 0;
        let mut open = BinaryHeap::from([Reverse((0, start.to_array()))]);
        while let Some(Reverse((_, cell))) = open.pop() {
            let cell = IVec2::from(cell);
            if cell == goal {
                break;
            }
            for (x, y, length) in STEPS {
                let next = (cell + IVec2::new(x, y)).clamp(IVec2::ZERO, self.size - 1);
                let index = self.index_of(next);
                let spent = best[self.index_of(cell)].0 + length * self.costs[index];
                if spent < best[index].0 {
                    best[index] = (spent, cell);
                    let at_least = 5 * OPEN * (goal - next).abs().max_element() as u32;
                    open.push(Reverse((spent + at_least, next.to_array())));
                }
            }
        }
        let mut way = vec![self.middle_of(goal)];
        let mut cell = goal;
        while cell != start {
            cell = best[self.index_of(cell)].1;
            way.push(self.middle_of(cell));
        }
        way.reverse();
        way
    }
}
