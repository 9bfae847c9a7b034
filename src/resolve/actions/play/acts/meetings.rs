//! The acts that take two: `give`, `handshake` and `hug`.

use glam::DVec2;

use super::player::Player;
use super::things::{Held, free_hand};
use crate::acting::Control::*;
use crate::acting::gestures::WIND_UP;
use crate::acting::{Aim, Gaze, Goal, Hand, Spot};
use crate::base::diagnostic::Diagnostic;
use crate::motion::mixing::mix;
use crate::rig2d::body::Outlook;
use crate::scene::model::Play;
use crate::stage::holding::Embrace;

/// Seconds by which the second of two answers the first.
const ANSWER: f64 = 0.16;

impl Player<'_> {
    fn meet_the_eyes_of(&mut self, other: &Player, time: f64) {
        self.score.look(time, Gaze::at(Spot::on(other.node.0, other.build().face)));
    }

    /// How far in front of its middle, on the stage, one of its hands is easily held at the height `y`.
    fn arms_length(&self, hand: usize, y: f64) -> f64 {
        let shoulder = self.shoulder(hand);
        let easy = 0.8 * self.body.reach;
        let below = y / self.scale() - shoulder.y;
        let across = (easy * easy - below * below).max(0.3 * easy * easy).sqrt();
        let shoulder = if self.build().outlook.is_turned() { shoulder.x } else { shoulder.x.abs() };
        (shoulder + across).max(0.8 * self.build().girth) * self.scale()
    }

    fn head_width(&self) -> f64 {
        self.body.head.as_ref().map_or(0.0, |head| head.ink.max.x - head.ink.min.x)
    }
}

/// Turns the two to each other, and returns the side of the first that the second is on.
fn notice(first: &mut Player, second: &mut Player) -> f64 {
    let way = first.way_to(second.at.x);
    first.meet_the_eyes_of(second, first.time);
    second.time = first.time + 2.0 * ANSWER;
    first.face(way);
    second.face(-way);
    second.meet_the_eyes_of(first, second.time);
    way
}

/// Brings the two to `gap` pixels apart. With `both_come`, the second takes a step of the way.
fn close_in(first: &mut Player, second: &mut Player, way: f64, gap: f64, both_come: bool) -> Result<(), Diagnostic> {
    let step = 0.6 * second.body.leg * second.scale();
    let excess = way * (second.at.x - first.at.x) - gap;
    if first.is_seated() && excess.abs() < 0.15 * gap {
        first.time = first.time.max(second.time);
        second.time = first.time;
        return Ok(());
    }
    let share = if both_come && !second.is_seated() { (0.4 * excess).clamp(-step, step) } else { 0.0 };
    let meets_at = second.at - DVec2::X * way * share;
    first.step_to(meets_at - DVec2::X * way * gap)?;
    first.face(way);
    second.time = second.time.max(first.time - 0.85);
    second.step_to(meets_at)?;
    // The hands set out during the last step.
    first.time = (first.time - 0.15).max(second.time - 0.15);
    second.time = first.time;
    first.meet_the_eyes_of(second, first.time);
    Ok(())
}

/// Brings the two within reach of each other's `hands`, with `between` pixels to spare for a thing, and
/// returns where those meet.
fn join_hands(
    first: &mut Player,
    second: &mut Player,
    hands: [usize; 2],
    way: f64,
    between: f64,
    both_come: bool,
) -> Result<DVec2, Diagnostic> {
    let wish = |player: &Player, hand| {
        let standing = if player.node == first.node { player.build().shoulders[hand] } else { player.shoulder(hand) };
        (standing.y + 0.36 * player.body.reach) * player.scale_at(second.at.y)
    };
    // The shorter reaches up, and the taller down.
    let height = (wish(first, hands[0]) + wish(second, hands[1])) / 2.0;
    let own = first.arms_length(hands[0], height) * first.scale_at(second.at.y) / first.scale();
    let other = second.arms_length(hands[1], height);
    let room =
        |player: &Player| (0.58 * player.head_width()).max(1.1 * player.build().girth) * player.scale_at(second.at.y);
    close_in(first, second, way, (own + other + between).max(room(first) + room(second)), both_come)?;
    Ok(DVec2::new(second.at.x + (first.at.x - second.at.x) * other / (own + other), second.at.y + height))
}

pub fn give(giver: &mut Player, taker: &mut Player, mut held: Held, play: &Play) -> Result<(), Diagnostic> {
    held.bring_toward(giver, taker.at.x);
    let giving = held.hand;
    let way = notice(giver, taker);
    let taking = free_hand(taker, None, -way, play.place_of("to"))?;
    let between = 2.0 * held.palm(giver, giving, DVec2::ZERO).x.abs();
    let at = join_hands(giver, taker, [giving, taking], way, between, false)?;
    let start = giver.time;
    // Each has it by their own side of it.
    let [offered, taken] = [(&*giver, giving), (&*taker, taking)].map(|(player, hand)| {
        let palm = held.palm(player, hand, at);
        player.touch(hand, Spot::fixed(palm), palm)
    });

    giver.score.hands[giving].push(start, 0.5, offered.showing("fist").snappy());
    giver.score.accent(Lean, start, &[(0.0, 0.0), (0.12, -0.03), (0.5, 0.07), (1.1, 0.06), (1.6, 0.0)]);
    giver.score.hold(Brows, [start + 0.1, start + 1.2], 0.2, 0.4);
    // The taker looks at it before reaching, and at the giver afterwards.
    taker.score.look(start + 0.15, Gaze::at(Spot::fixed(at)));
    taker.score.hands[taking].push(start + 0.32, 0.16, WIND_UP);
    taker.score.hands[taking].push(start + 0.42, 0.45, taken.showing("open"));
    taker.score.hands[taking].push(start + 0.87, 0.1, taken.showing("fist"));
    taker.score.accent(Lean, start + 0.35, &[(0.0, 0.0), (0.5, 0.06), (1.2, 0.0)]);
    taker.score.accent(Nod, start + 1.3, &[(0.0, 0.0), (0.2, 0.12), (0.55, 0.0)]);

    taker.time = start + 1.0;
    held.take(taker, taking, 0.0);
    giver.holding[giving] = None;
    giver.score.hands[giving].push(start + 1.0, 0.1, offered.showing("open"));
    giver.time = start + 1.14;
    taker.time = start + 1.08;
    giver.withdraw(giving, at);
    taker.withdraw(taking, at);
    taker.meet_the_eyes_of(giver, start + 1.15);
    taker.score.look(start + 2.0, Gaze::Free);
    Ok(())
}

pub fn handshake<'a>(first: &mut Player<'a>, second: &mut Player<'a>, play: &Play) -> Result<(), Diagnostic> {
    let way = notice(first, second);
    let own = free_hand(first, play.scene_arguments.hand, way, play.place_of("hand"))?;
    let other = free_hand(second, None, -way, play.place_of("with"))?;
    let at = join_hands(first, second, [own, other], way, 0.0, true)?;
    let start = first.time;
    let swing = 0.13 * (first.body.reach * first.scale()).min(second.body.reach * second.scale());
    for (player, hand, delay, way) in [(first, own, 0.0, way), (second, other, ANSWER, -way)] {
        // Each palm stops just short of the middle, so that both hands show.
        let clasp = |player: &Player, down: f64| {
            let at = at + DVec2::new(-0.2 * way, down) * swing;
            player.touch(hand, Spot::fixed(at), at)
        };
        player.score.hands[hand].push(start + delay, 0.16, WIND_UP);
        player.score.hands[hand].push(start + delay + 0.1, 0.42, clasp(player, 0.0).showing("open"));
        let mut time = start + 0.7;
        for (seconds, down) in [(0.18, -0.8), (0.15, 1.0), (0.16, -0.7), (0.15, 0.8), (0.17, -0.35), (0.2, 0.15)] {
            player.score.hands[hand].push(time, seconds, clasp(player, down).showing("fist"));
            time += seconds;
        }
        player.score.accent(Lean, start + delay, &[(0.0, 0.0), (0.12, -0.03), (0.55, 0.08), (1.6, 0.06), (2.2, 0.0)]);
        player.score.accent(Nod, start + 0.75 + delay, &[(0.0, 0.0), (0.12, -0.05), (0.32, 0.14), (0.75, 0.0)]);
        player.score.accent(Crouch, start + 0.88, &[(0.0, 0.0), (0.16, 0.025), (0.31, 0.0), (0.47, 0.02), (0.65, 0.0)]);
        player.score.feel("happy", [start + 0.3 + delay, start + 2.3], 0.8);
        player.time = time + 0.06 + 0.4 * delay;
        player.withdraw(hand, at);
    }
    Ok(())
}

/// Returns when, on the drafts' clock, each has its arms round the other.
pub fn hug<'a>(first: &mut Player<'a>, second: &mut Player<'a>, play: &Play) -> Result<Embrace, Diagnostic> {
    const OPEN: Aim = Aim::new([40.0, 40.0], [74.0, 40.0], -10.0);
    first.need_an_arm(&play.animation.place)?;
    second.need_an_arm(play.place_of("with"))?;
    first.stand();
    second.time = first.time;
    second.stand();
    first.time = second.time;
    let way = notice(first, second);
    // Two large heads must have room to be seen side by side.
    let room =
        |player: &Player| (0.9 * player.build().girth).max(0.33 * player.head_width()) * player.scale_at(second.at.y);
    close_in(first, second, way, room(first) + room(second), true)?;

    let start = (first.time - 0.4).max(0.0);
    let holds = [start + 0.75, start + 2.2];
    // The taller has its arms round the other's shoulders, and bends its knees for that. The shorter's go round the waist.
    let [own, other] = [&*first, &*second].map(|player| player.to_stage(player.shoulder(0)).y);
    let backs = [(&*second, own <= other), (&*first, own > other)].map(|(hugged, is_high)| {
        let build = hugged.build();
        hugged.to_stage(DVec2::Y * mix(build.shoulders[0].y, build.hips.y, if is_high { 0.2 } else { 0.72 }))
    });
    let mut figures = Vec::new();
    for ((player, delay, way), back) in [(first, 0.0, way), (second, 0.6 * ANSWER, -way)].into_iter().zip(backs) {
        let above = (own.max(other) - player.to_stage(player.shoulder(0)).y) / (player.body.leg * player.scale());
        let crouch = (0.2 * above).min(0.15);
        let is_turned = player.build().outlook.is_turned();
        // In profile the near shoulder is close enough for that arm to go round.
        let view = player.view;
        player.show(start + 0.45, player.body.key_of(Outlook::Side).filter(|_| is_turned).or(view), player.facing);
        // The near arm goes in front of both bodies, and the far one behind. Seen from the front, the arm on the
        // other's side goes round their back.
        let behind = if is_turned { 1 - player.near_arm() } else { usize::from(way * player.facing > 0.0) };
        for hand in player.free_hands(way) {
            let shoulder = player.to_stage(player.shoulder(hand));
            let reach = player.body.reach * player.scale();
            let beyond = if hand == behind { 0.5 * reach } else { 0.15 * reach };
            let height = (back.y - shoulder.y).clamp(-0.3 * reach, 0.85 * reach);
            let across = (back.x + way * beyond - shoulder.x).clamp(-reach, reach);
            let at = shoulder + DVec2::new(across, height).clamp_length_max(0.96 * reach);
            let round = Goal::Place { spot: Spot::fixed(at), stoops: false, is_across: hand != behind };
            let moves = &mut player.score.hands[hand];
            moves.push(start + delay - 0.1_f64.min(start), 0.45, Hand::aimed(OPEN).showing("open").snappy());
            moves.push(start + delay + 0.45, 0.4, Hand::to(round));
            moves.push(holds[1] + delay, 0.6, Hand::FREE);
        }
        // They squeeze, rock, and lean back to look at each other.
        let score = &mut player.score;
        let toward = way * player.facing;
        let squeeze = [(0.0, 0.0), (0.35, -0.06), (0.85, 0.07), (1.1, 0.03), (2.1, 0.04), (2.5, -0.06), (2.9, 0.0)];
        score.accent(Lean, start + delay, &squeeze);
        score.accent(Crouch, start, &[(0.6, 0.0), (0.9, 0.07), (1.25, 0.015), (2.0, 0.02), (2.3, 0.0)]);
        let rock = |size: f64| [(0.0, 0.0), (0.35, size), (0.8, -size), (1.15, 0.4 * size), (1.4, 0.0)];
        score.accent(Roll, start + 0.9, &rock(0.05 * player.facing));
        score.hold(Crouch, [holds[0] - 0.25, holds[1] + 0.3], 0.35, crouch);
        score.hold(Shoulders, holds, 0.25, 0.45);
        score.hold(Tilt, holds, 0.3, -0.1 * toward);
        score.hold(Lids, [holds[0], holds[1] - 0.05], 0.1, -1.0);
        score.feel("happy", [start + delay, start + 3.0], 1.0);
        score.gaze.push(start + 0.4, 0.3, Gaze::Heading(0.0));
        score.look(holds[1], Gaze::Free);

        let arms = player.body.arms.iter().enumerate();
        let arms = arms.filter_map(|(hand, arm)| Some((player.node.part(arm.as_ref()?.upper), hand == behind)));
        figures.push((player.node, arms.collect()));
        player.show(holds[1] + 0.3, view, player.facing);
        player.time = holds[1] + 0.15 + delay;
        let room = 0.42 * player.body.leg * player.scale();
        player.step_to(player.at - DVec2::X * way * room)?;
    }
    Ok(Embrace { start: start + 0.3, end: holds[1] + 0.55, figures })
}
