//! The acts in which a hand goes to something: `reach`, `pick_up`, `put_down` and `drink`.

use glam::{DAffine2, DVec2};

use super::player::{Fate, Player};
use crate::acting::Control::*;
use crate::acting::gestures::WIND_UP;
use crate::acting::{Gaze, Goal, Hand, Spot};
use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::geometry::Rect;
use crate::input::Named;
use crate::motion::presets::Side;
use crate::motion::property::Property;
use crate::resolve::actions::places::{Survey, Use, Whereabouts};
use crate::rig2d::fittings::GRIP;
use crate::scene::model::{Entity, FlatKind, Grip, Play, Toward};
use crate::stage::tree::{NodeId, is_within};

/// A thing that a hand has hold of.
#[derive(Clone, Copy)]
pub struct Held {
    pub thing: NodeId,
    pub hand: usize,
    /// The point of its own by which it is held.
    pub grip: DVec2,
    /// The box around it, from that point, in stage pixels before the floor scales it.
    around: Rect,
    /// The share of its width by which it stands clear of the hand.
    clear: f64,
}

impl Held {
    /// How far it lies beyond a palm of `player`, in that one's own pixels and to the right in its rig.
    fn aside(&self, player: &Player, hand: usize) -> f64 {
        let width = (self.around.max.x - self.around.min.x) * player.nearness(player.at.y) / player.scale();
        let way = if hand == 1 || player.body.has_a_turned_view(player.rig) { 1.0 } else { -1.0 };
        way * self.clear * width
    }

    /// Where a palm of `player` is when the thing's grip is at `at`.
    pub fn palm(&self, player: &Player, hand: usize, at: DVec2) -> DVec2 {
        at - DVec2::X * player.facing * self.aside(player, hand) * player.scale()
    }

    pub fn take(&mut self, player: &mut Player, hand: usize, slide: f64) {
        self.hand = hand;
        player.handle(self.thing, Fate::Taken { hand, grip: self.grip, aside: self.aside(player, hand), slide });
    }

    /// One who is drawn only from the front cannot turn round, so it passes the thing to the hand on the side of `x`.
    pub fn bring_toward(&mut self, player: &mut Player, x: f64) {
        let wanted = usize::from(player.way_to(x) * player.facing > 0.0);
        let is_free = player.free_hands(1.0).contains(&wanted);
        if wanted == self.hand || !is_free || player.body.has_a_turned_view(player.rig) {
            return;
        }
        let between = (player.shoulder(0) + player.shoulder(1)) / 2.0;
        let at = player.to_stage(between + DVec2::Y * 0.45 * player.body.reach);
        let from = self.hand;
        for hand in [from, wanted] {
            let spot = Spot::fixed(self.palm(player, hand, at));
            let goal = Hand::to(Goal::Place { spot, stoops: false, is_across: true });
            player.score.hands[hand].push(player.time, 0.45, goal.showing("fist"));
        }
        player.time += 0.55;
        self.take(player, wanted, 0.0);
        player.score.hands[from].push(player.time + 0.08, 0.45, Hand::FREE);
        player.score.hands[wanted].push(player.time + 0.04, 0.45, Hand::CARRYING);
        player.time += 0.3;
    }
}

impl Player<'_> {
    /// How far from its middle, in its own pixels, it likes to have something at the height `y` for one hand.
    fn standoff(&self, hand: usize, y: f64) -> f64 {
        let build = self.build();
        let reach = self.body.reach;
        let shoulder = self.shoulder(hand);
        let below = y - shoulder.y;
        let least = if below > 0.0 { 0.4 } else { 0.2 } * reach;
        let across = ((0.9 * reach) * (0.9 * reach) - below * below).max(least * least).sqrt();
        // The lower the thing, the further the shoulder goes forwards as the body bends.
        let bent =
            (build.hips.y - build.shoulders[hand].y).min(reach) * (0.08 + 0.22 * (below / reach).clamp(0.0, 1.5));
        let shoulder = if build.outlook.is_turned() { shoulder.x } else { shoulder.x.abs() };
        (shoulder + across + bent).max(build.girth + 0.1 * reach)
    }

    fn can_reach(&self, hand: usize, place: &Whereabouts) -> bool {
        let target = self.to_rig(place.at);
        let furthest = self.standoff(hand, target.y) + 0.1 * self.body.reach;
        let is_in_line = (self.line_of(place) - self.at.y).abs() < 0.35 * self.body.leg * self.scale();
        let outwards = if self.build().outlook.is_turned() || hand == 1 { target.x } else { -target.x };
        let nearest = if self.build().outlook.is_turned() { 0.5 } else { -0.3 } * self.build().girth;
        // One who sits can lean a long way rather than get up.
        let leeway = if self.is_seated() { 0.15 * self.body.reach } else { 0.0 };
        // Seen from the front, a knee cannot bend far enough for something low.
        let needs_to_turn = !self.build().outlook.is_turned()
            && self.body.has_a_turned_view(self.rig)
            && target.y - self.shoulder(hand).y > self.body.reach;
        is_in_line && !needs_to_turn && (nearest..furthest + leeway).contains(&outwards)
    }

    /// Gets within reach of `place`, and returns the hand for it. `choose` picks that for a side of the stage.
    fn approach(
        &mut self,
        place: &Whereabouts,
        choose: impl Fn(&Self, f64) -> Result<usize, Diagnostic>,
    ) -> Result<usize, Diagnostic> {
        let way = self.way_to(place.at.x);
        self.score.look(self.time, Gaze::at(place.spot));
        let hand = choose(self, way)?;
        if self.can_reach(hand, place) {
            self.time += 0.12;
            return Ok(hand);
        }
        self.stand();
        self.face(way);
        let hand = choose(self, way)?;
        if !self.can_reach(hand, place) {
            let y = self.line_of(place);
            let scale = self.scale_at(y);
            // A hand that must cross the body has less to spare.
            let crosses = !self.build().outlook.is_turned() && (hand == 1) != (way * self.facing > 0.0);
            let standoff = self.standoff(hand, (place.at.y - y) / scale);
            let standoff = if crosses { -standoff } else { standoff };
            self.step_to(DVec2::new(place.at.x - way * standoff * scale, y))?;
            self.face(way);
            // The hand sets out during the last step.
            self.time -= 0.18;
        }
        self.score.look(self.time - 0.1_f64.min(self.time), Gaze::at(place.spot));
        Ok(hand)
    }

    /// The goal of putting a palm on `spot`, which is now at `at`.
    pub fn touch(&self, hand: usize, spot: Spot, at: DVec2) -> Hand {
        let outwards = (self.to_rig(at).x - self.shoulder(hand).x) * if hand == 0 { -1.0 } else { 1.0 };
        Hand::to(Goal::Place { spot, stoops: true, is_across: outwards < 0.0 })
    }

    /// The seconds that a hand takes to get to `at`, which is longer if the body must bend.
    fn time_to(&self, hand: usize, at: DVec2) -> f64 {
        let below = (self.to_rig(at).y - self.shoulder(hand).y) / self.body.reach;
        0.45 + 0.22 * (below - 0.6).clamp(0.0, 1.2)
    }

    /// Draws back a little, and then puts a hand out to `place`.
    fn reach_out(&mut self, hand: usize, place: &Whereabouts, shape: &'static str) {
        if self.holding[hand].is_none() && self.touching[hand].is_none() {
            self.score.hands[hand].push(self.time, 0.18, WIND_UP);
        }
        self.score.accent(Lean, self.time, &[(0.0, 0.0), (0.14, -0.035), (0.45, 0.03), (0.85, 0.0)]);
        let seconds = self.time_to(hand, place.at);
        let goal = self.touch(hand, place.spot, place.at).showing(shape);
        self.score.hands[hand].push(self.time + 0.12, seconds, goal);
        self.time += 0.12 + seconds;
    }

    /// Brings a hand back from `at`, to carry what it holds or to hang.
    pub fn withdraw(&mut self, hand: usize, at: DVec2) {
        let seconds = self.time_to(hand, at) + 0.1;
        let goal = if self.holding[hand].is_some() { Hand::CARRYING } else { Hand::FREE };
        self.score.hands[hand].push(self.time, seconds, goal);
        self.score.look(self.time + 0.25 * seconds, Gaze::Free);
        self.time += seconds;
    }

    fn warn_if_too_high(&self, hand: usize, at: DVec2, place: &Place, survey: &Survey) {
        if self.shoulder(hand).y - self.to_rig(at).y > 1.05 * self.body.reach {
            let message = format!("this is too high for `{}` to reach", self.name.name);
            survey.pass.report.add(place.warning(message, "lower it, or make the figure larger"));
        }
    }
}

pub fn reach(player: &mut Player, play: &Play, survey: &mut Survey) -> Result<(), Diagnostic> {
    let named = play.scene_arguments.hand;
    let at_act = play.place_of("hand");
    let Some(to) = play.scene_arguments.route.first() else {
        if !play.has_argument("to") {
            return Err(super::needs(play, "to", "`to: null` lets the arm fall"));
        }
        player.need_an_arm(at_act)?;
        let hands = if named.is_some() { vec![player.choose_hand(named, 1.0, at_act)?] } else { vec![0, 1] };
        for hand in hands {
            let goal = if player.holding[hand].is_some() { Hand::CARRYING } else { Hand::FREE };
            player.score.hands[hand].push(0.0, 0.55, goal);
        }
        player.time = 0.55;
        return Ok(());
    };
    let Some(place) = survey.find(to, Use::Touch)? else { return Ok(()) };
    // What is on its own body is always within reach.
    let is_own = place.spot.node.is_some_and(|node| is_within(&survey.pass.cast.nodes, NodeId(node), player.node));
    let hand = if is_own {
        player.choose_hand(named, player.way_to(place.at.x), at_act)?
    } else {
        player.approach(&place, |player, way| player.choose_hand(named, way, at_act))?
    };
    player.reach_out(hand, &place, if player.holding[hand].is_some() { "fist" } else { "open" });
    player.score.look(player.time + 0.4, Gaze::Free);
    Ok(())
}

/// The thing that an act names, or else the one that is held, in the player's hand. It is fetched if need be.
pub fn in_hand(player: &mut Player, play: &Play, survey: &mut Survey) -> Result<Option<Held>, Diagnostic> {
    let cast = survey.pass.cast;
    let named = play.scene_arguments.hand;
    let what = match &play.scene_arguments.what {
        Some(what) => what.clone(),
        None => {
            let chosen = named.map(|_| player.choose_hand(named, 1.0, play.place_of("hand"))).transpose()?;
            let thing = chosen.map_or(player.holding[1].or(player.holding[0]), |hand| player.holding[hand]);
            let help = format!("`{}` is holding nothing", player.name.name);
            Named::new(&cast.node(thing.ok_or_else(|| super::needs(play, "what", &help))?).path, &play.animation.place)
        }
    };
    let Some(thing) = cast.find(&what.name, &what.place)? else { return Ok(None) };
    let flat = cast.entity(thing).and_then(Entity::flat).filter(|_| cast.whole_rig(thing).is_some());
    if thing == player.node || flat.is_none_or(|flat| flat.kind == FlatKind::Environment) {
        let message = format!("`{}` cannot hold `{}`", player.name.name, what.name);
        return Err(what.place.error(message, "name a whole prop, text or other character"));
    }
    let Some(mut place) = survey.find(&Toward::Named(what.clone()), Use::Touch)? else { return Ok(None) };
    let grip = place.spot.at;
    let own = survey.values(thing).transform();
    let ink = flat.and_then(|flat| flat.rig.bounds()).unwrap_or(Rect { min: grip, max: grip });
    let around = Rect { min: ink.min - grip, max: ink.max - grip }.transformed(&DAffine2::from_mat2(own.matrix2));
    // A thing that has no grip of its own is held by its near side.
    let has_grip = flat.is_some_and(|flat| flat.fittings.mark(GRIP).is_some() || flat.rig.part(GRIP).is_some());
    let mut held = Held { thing, hand: 0, grip, around, clear: if has_grip { 0.0 } else { 0.36 } };

    let hold = survey.performance.holds.iter().rfind(|hold| hold.held == thing && hold.release.is_none());
    if let Some(hand) = player.holding.iter().position(|&held| held == Some(thing)) {
        // A thing that was put there by `attach` is taken a fresh hold of.
        if hold.is_some_and(|hold| !matches!(hold.attach.grip, Some(Grip::Upright { .. }))) {
            held.take(player, hand, 0.0);
        }
        return Ok(Some(Held { hand, ..held }));
    }
    if let Some(hold) = hold {
        let holder = &cast.node(cast.owner_of(hold.holder.node)).path;
        let message = format!("`{}` is held by `{holder}` at this time", what.name);
        return Err(what.place.error(message, format!("have `{holder}` give it, or `detach` it first")));
    }
    if survey.performance.holds.iter().any(|hold| hold.held == player.node && hold.release.is_none()) {
        let message = format!("`{}` cannot fetch `{}` while it is held itself", player.name.name, what.name);
        return Err(what.place.error(message, "`detach` it first"));
    }

    // The hand goes to where the thing lies, and not after it once it has been lifted.
    place.spot.follows_acting = false;
    let is_on_it = |hand: &usize| player.touching[*hand] == Some(thing.0) && player.holding[*hand].is_none();
    let already = (0..2).find(is_on_it).filter(|_| named.is_none());
    let choose =
        |player: &Player, way| already.map_or_else(|| free_hand(player, named, way, play.place_of("hand")), Ok);
    let hand = player.approach(&place, choose)?;
    player.warn_if_too_high(hand, place.at, &what.place, survey);
    let palm = held.palm(player, hand, place.at);
    let in_thing = survey.transform(thing).inverse().transform_point2(palm);
    place.spot.at = if in_thing.is_finite() { in_thing } else { grip };
    if already.is_none() {
        player.reach_out(hand, &place, "open");
    }
    player.score.hands[hand].push(player.time, 0.1, player.touch(hand, place.spot, palm).showing("fist"));
    player.time += 0.1;
    held.take(player, hand, 0.1);
    player.time += 0.08;
    player.withdraw(hand, palm);
    Ok(Some(held))
}

pub fn free_hand(player: &Player, named: Option<Side>, way: f64, place: &Place) -> Result<usize, Diagnostic> {
    let hand = player.choose_hand(named, way, place)?;
    if player.holding[hand].is_some() {
        let message = format!("`{}` already has something in that hand", player.name.name);
        return Err(place.error(message, "use the other hand, or have it put that down first"));
    }
    Ok(hand)
}

pub fn put_down(player: &mut Player, play: &Play, survey: &mut Survey) -> Result<(), Diagnostic> {
    let Some(mut held) = in_hand(player, play, survey)? else { return Ok(()) };
    let Held { thing, grip, around, .. } = held;
    let mut base = match &play.scene_arguments.on {
        Some(on) => {
            let Some(place) = survey.find(on, Use::PutOn)? else { return Ok(()) };
            if place.spot.node.is_some_and(|node| is_within(&survey.pass.cast.nodes, NodeId(node), thing)) {
                return Err(on.place().error("a thing cannot be put on itself", "name something else"));
            }
            place
        }
        None => {
            let outwards = if player.build().outlook.is_turned() || held.hand == 1 { 1.0 } else { -1.0 };
            let at = player.to_stage(DVec2::X * outwards * player.standoff(held.hand, 0.0));
            Whereabouts { spot: Spot::fixed(at), at, floor: Some(at.y), extent: None }
        }
    };
    base.extent = None;
    held.bring_toward(player, base.at.x);
    let hand = held.hand;
    let grip_to_base = DVec2::new((around.min.x + around.max.x) / 2.0, around.max.y);
    let at = base.at - grip_to_base * player.nearness(base.floor.unwrap_or(player.at.y));
    let place = Whereabouts { spot: Spot::fixed(at), at, ..base };
    player.approach(&place, |_, _| Ok(hand))?;
    player.warn_if_too_high(hand, at, play.place_of("on"), survey);
    let at = held.palm(player, hand, at);

    // It comes down on to the place from above, and slowly for the last of the way.
    let above = at - DVec2::Y * 0.14 * player.body.reach * player.scale();
    let seconds = player.time_to(hand, at);
    let touching = |player: &Player, at, shape| player.touch(hand, Spot::fixed(at), at).showing(shape);
    player.score.hands[hand].push(player.time, seconds, touching(player, above, "fist"));
    player.score.hands[hand].push(player.time + seconds - 0.16, 0.34, touching(player, at, "fist"));
    player.time += seconds + 0.28;
    let values = survey.values(thing);
    let from_grip = DVec2::new(values[Property::X], values[Property::Y]) - values.transform().transform_point2(grip);
    player.handle(thing, Fate::Left(base.at - grip_to_base + from_grip));
    player.score.hands[hand].push(player.time, 0.1, touching(player, at, "open"));
    player.time += 0.12;
    player.withdraw(hand, at);
    Ok(())
}

pub fn drink(player: &mut Player, play: &Play, survey: &mut Survey) -> Result<(), Diagnostic> {
    player.need(player.body.head.is_some(), "`head`", &play.animation.place)?;
    let Some(held @ Held { hand, around, .. }) = in_hand(player, play, survey)? else { return Ok(()) };
    // The lips go to the near edge of the top.
    let edge = if player.build().outlook.is_turned() { -0.46 } else { -0.3 } * (around.max.x - around.min.x);
    let rim = DVec2::new(edge, around.min.y) * player.nearness(player.at.y) / player.scale();
    let rim = (rim + DVec2::X * held.aside(player, hand).abs()) / player.body.leg;
    let start = player.time;
    let score = &mut player.score;
    score.look(start, Gaze::Ahead);
    score.hands[hand].push(start + 0.1, 0.55, Hand::to(Goal::Mouth(rim)).showing("fist"));
    score.hands[hand].push(start + 1.85, 0.6, Hand::CARRYING);
    score.accent(Tip, start, &[(0.45, 0.0), (0.85, 0.7), (1.55, 1.0), (1.95, 0.0)]);
    // The head comes to meet it, goes back with it, and is last to settle.
    score.accent(Nod, start, &[(0.0, 0.0), (0.5, 0.1), (0.95, -0.2), (1.55, -0.3), (2.05, 0.07), (2.45, 0.0)]);
    score.accent(Lean, start, &[(0.0, 0.0), (0.45, 0.04), (1.5, -0.09), (2.1, 0.02), (2.45, 0.0)]);
    for gulp in [0.95, 1.27] {
        score.accent(Neck, start + gulp, &[(0.0, 0.0), (0.1, 0.016), (0.26, 0.0)]);
    }
    score.hold(GlanceDown, [start, start + 0.75], 0.08, 0.7);
    score.hold(Mouth, [start + 0.4, start + 1.85], 0.1, 0.22);
    score.hold(Lids, [start + 0.68, start + 1.85], 0.12, -1.05);
    score.feel("happy", [start + 1.85, start + 2.6], 0.6);
    score.look(start + 2.1, Gaze::Free);
    player.time += 2.45;
    Ok(())
}
