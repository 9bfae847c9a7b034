//! The puppet's torso and limbs. Each part is drawn with its joint at the origin.

use glam::DVec2;

use super::{Build, INK, LINE, Puppet, View, add_viewed, outlined, shaded};
use crate::color::Color;
use crate::cutout::rig::Rig;

/// From the ankle to the sole.
const FOOT_HEIGHT: f64 = 14.0;
/// From the base of the head down to the shoulder line.
const NECK: f64 = 5.0;

/// A build's measurements in pixels. Widths are from the middle outwards.
pub struct Shape {
    /// From the hips to the base of the head.
    pub torso: f64,
    shoulder_width: f64,
    hip_width: f64,
    /// The thigh, and the shin.
    leg_bone: f64,
    /// The upper arm, and the forearm.
    arm_bone: f64,
    leg_width: f64,
    arm_width: f64,
}

impl Shape {
    pub fn of(build: Build) -> Self {
        let [torso, shoulder_width, hip_width, leg_bone, arm_bone, leg_width, arm_width] = match build {
            Build::Regular => [92.0, 31.0, 29.0, 47.0, 39.0, 12.0, 9.0],
            Build::Squat => [88.0, 37.0, 42.0, 29.0, 34.0, 15.0, 10.5],
            Build::Tall => [104.0, 30.0, 26.0, 58.0, 46.0, 11.0, 8.5],
            Build::Stick => [90.0, 21.0, 19.0, 50.0, 40.0, 7.0, 6.0],
        };
        Self { torso, shoulder_width, hip_width, leg_bone, arm_bone, leg_width, arm_width }
    }

    pub fn hip_height(&self) -> f64 {
        2.0 * self.leg_bone + FOOT_HEIGHT
    }

    pub fn torso(&self, puppet: &Puppet, view: View) -> String {
        let Puppet { skin, clothing, .. } = *puppet;
        // How narrow the view makes it, and where the middle of the chest then is.
        let (narrowing, chest) = match view {
            View::Front | View::Back => (1.0, 0.0),
            View::ThreeQuarter => (0.92, 0.25 * self.shoulder_width),
            View::Side => (0.76, 0.3 * self.shoulder_width),
        };
        let (shoulder, hip) = (self.shoulder_width * narrowing, self.hip_width * narrowing);
        let (top, waist, belly) = (NECK - self.torso, -0.4 * self.torso, hip.max(shoulder) + 2.0);
        let (slope, neck_top) = (top + 24.0, top - 16.0);
        let outline = format!(
            "M-9 {top}Q-{shoulder} {top} -{shoulder} {slope}Q-{belly} {waist} -{hip} 5\
             Q0 13 {hip} 5Q{belly} {waist} {shoulder} {slope}Q{shoulder} {top} 9 {top}Z"
        );
        let (trim, neck) = (shaded(clothing), shaded(skin));
        let collar = match view {
            View::Back => String::new(),
            _ => format!(r#"<path d="M-9 {top}C-9 {0} {1} {0} 9 {top}" fill="{neck}"/>"#, top + 11.0, 9.0 + chest),
        };
        let buttons: String = [0.62, 0.46]
            .iter()
            .filter(|_| matches!(view, View::Front | View::ThreeQuarter))
            .map(|height| {
                format!(r#"<circle cx="{chest}" cy="{}" r="2.4" fill="{trim}" stroke="none"/>"#, -height * self.torso)
            })
            .collect();
        format!(
            r#"<rect x="-9" y="{neck_top}" width="18" height="22" fill="{neck}"/>
            <path d="{outline}" fill="{clothing}" stroke="none"/>
            <path d="M-{0} -4Q0 4 {0} -4L{hip} 5Q0 13 -{hip} 5Z" fill="{trim}" stroke="none"/>
            <path d="{outline}"/><rect x="-7.8" y="{1}" width="15.6" height="4" fill="{2}" stroke="none"/>{collar}{buttons}"#,
            hip + 0.5,
            top - 2.0,
            if view == View::Back { Color([0; 4]) } else { neck },
        )
    }

    /// Adds a thigh, shin and foot, and returns them in that order.
    pub fn add_leg(&self, rig: &mut Rig, puppet: &Puppet, torso: usize, (suffix, outwards): (&str, f64)) -> [usize; 3] {
        let (bone, width) = (self.leg_bone, self.leg_width);
        let hip = DVec2::new(outwards * (self.hip_width - width - 2.5), 0.0);
        let (knee, ankle, down) = (0.9 * width, 0.72 * width, DVec2::new(0.0, bone));
        let thigh = segment([width, knee], bone, puppet.trousers, Joint::Outlined);
        let shin = segment([knee, ankle], bone, puppet.trousers, Joint::Seamless);
        let thigh = rig.add(&format!("leg_{suffix}"), Some(torso), hip, vec![outlined(&thigh)]);
        let shin = rig.add(&format!("shin_{suffix}"), Some(thigh), down, vec![outlined(&shin)]);
        [thigh, shin, add_viewed(rig, &format!("foot_{suffix}"), Some(shin), down, |view| shoe(ankle, outwards, view))]
    }

    /// Adds an upper arm, forearm and hand, and returns them in that order.
    pub fn add_arm(&self, rig: &mut Rig, puppet: &Puppet, torso: usize, (suffix, outwards): (&str, f64)) -> [usize; 3] {
        let (bone, width) = (self.arm_bone, self.arm_width);
        let reach = self.shoulder_width.max(self.hip_width - 3.0) + 0.3 * width;
        let shoulder = DVec2::new(outwards * reach, NECK + 8.0 + width - self.torso);
        let (elbow, wrist, down) = (0.9 * width, 0.78 * width, DVec2::new(0.0, bone));
        let upper = segment([width, elbow], bone, puppet.clothing, Joint::Outlined);
        let lower = segment([elbow, wrist], bone - 0.5 * wrist, puppet.clothing, Joint::Seamless);
        let upper = rig.add(&format!("arm_{suffix}"), Some(torso), shoulder, vec![outlined(&upper)]);
        let lower = rig.add(&format!("forearm_{suffix}"), Some(upper), down, vec![outlined(&lower)]);
        let hand = add_viewed(rig, &format!("hand_{suffix}"), Some(lower), down, |view| {
            mitten(puppet.skin, if view == View::Side { 1.0 } else { -outwards })
        });
        [upper, lower, hand]
    }
}

/// How the top of a limb's segment is drawn.
enum Joint {
    Outlined,
    /// With no line across it, so that the limb reads as one piece. The round end of the segment
    /// above shows on the outside of a bend, so the joint never gapes.
    Seamless,
}

/// A tapering limb with round ends, hanging from the origin.
fn segment([top, bottom]: [f64; 2], length: f64, fill: Color, joint: Joint) -> String {
    let sides = format!("M-{top} 0L-{bottom} {length}A{bottom} {bottom} 0 0 0 {bottom} {length}L{top} 0");
    match joint {
        Joint::Outlined => format!(r#"<path d="{sides}A{top} {top} 0 0 0 -{top} 0Z" fill="{fill}"/>"#),
        Joint::Seamless => {
            format!(
                r#"<circle r="{}" fill="{fill}" stroke="none"/><path d="{sides}" fill="{fill}"/>"#,
                top - LINE / 2.0
            )
        }
    }
}

/// A hand whose thumb is on the side that `thumb` points to.
fn mitten(skin: Color, thumb: f64) -> String {
    format!(
        r#"<path transform="scale({thumb} 1)" fill="{skin}"
        d="M-6 -1Q0 -4 6 -1Q12 3 12 9Q11 13 7 10Q7 19 -1 19Q-9 18 -9 9Q-9 3 -6 -1Z"/>"#
    )
}

fn shoe(ankle: f64, outwards: f64, view: View) -> String {
    let (heel, toe, pointing) = match view {
        View::Front | View::Back => (ankle + 1.5, ankle + 9.0, outwards),
        View::ThreeQuarter => (ankle + 1.5, ankle + 13.0, 1.0),
        View::Side => (ankle + 1.0, ankle + 18.0, 1.0),
    };
    let (sole, leather) = (FOOT_HEIGHT - LINE / 2.0, INK.mix(Color::WHITE, 0.12));
    format!(
        r##"<g transform="scale({pointing} 1)"><path fill="{leather}"
        d="M-{ankle} -1Q0 -3 {ankle} -1Q{toe} 1 {toe} 9V{sole}H-{heel}V5Z"/>
        <path d="M-{heel} 8.5H{toe}V{sole}H-{heel}Z" fill="#f3ede2" stroke-width="2"/></g>"##
    )
}
