//! Two-bone inverse kinematics.

use glam::{Quat, Vec3};

use crate::model3d::joints::arc;

/// The turns that take a limb's end to `goal`, or as near as it reaches: first the lower bone's
/// about the middle joint, then the whole limb's about its root.
///
/// The limb bends in the plane that it is already bent in. When it is straight, or bent the wrong
/// way, it bends anticlockwise about `hinge`.
pub fn two_bone([root, middle, end]: [Vec3; 3], goal: Vec3, hinge: Vec3) -> [Quat; 2] {
    let upper = middle - root;
    let lower = end - middle;
    let (Some(along), Some(onwards)) = (upper.try_normalize(), lower.try_normalize()) else {
        return [Quat::IDENTITY, arc(end - root, goal - root)];
    };
    let hinge = hinge.reject_from_normalized(along).try_normalize().unwrap_or_else(|| along.any_orthonormal_vector());
    // The limb's own plane takes over gradually, so that a knee does not flick as it straightens.
    let own = along.cross(onwards);
    let trust = ((own.dot(hinge) - 0.05) / 0.2).clamp(0.0, 1.0);
    let axis = hinge.lerp(own.normalize_or_zero(), trust).normalize_or(hinge);
    let cosine = (goal.distance_squared(root) - upper.length_squared() - lower.length_squared())
        / (2.0 * upper.length() * lower.length());
    /// Folded any further, the bones would pass through each other.
    const TIGHTEST: f32 = -0.97;
    let bent = Quat::from_axis_angle(axis, libm::acosf(cosine.clamp(TIGHTEST, 1.0))) * along;
    [arc(onwards, bent), arc(upper + bent * lower.length(), goal - root)]
}

#[cfg(test)]
mod tests {
    use super::*;

    const STRAIGHT: [Vec3; 3] = [Vec3::new(0.0, 1.0, 0.0), Vec3::new(0.0, 0.5, 0.0), Vec3::ZERO];

    /// The knee and the ankle afterwards.
    fn solved(leg @ [hip, knee, ankle]: [Vec3; 3], goal: Vec3) -> [Vec3; 2] {
        let [lower, whole] = two_bone(leg, goal, Vec3::X);
        [hip + whole * (knee - hip), hip + whole * (knee - hip + lower * (ankle - knee))]
    }

    #[track_caller]
    fn assert_at(found: Vec3, expected: [f32; 3]) {
        assert!(found.abs_diff_eq(expected.into(), 1e-4), "{found}");
    }

    #[test]
    fn a_straight_leg_bends_its_knee_forwards() {
        let [knee, ankle] = solved(STRAIGHT, Vec3::Y * 0.4);
        assert_at(knee, [0.0, 0.7, 0.4]);
        assert_at(ankle, [0.0, 0.4, 0.0]);
    }

    #[test]
    fn a_knee_that_was_bent_backwards_comes_forwards() {
        let [knee, _] = solved([Vec3::Y * 0.8, Vec3::new(0.0, 0.4, -0.3), Vec3::ZERO], Vec3::Y * 0.2);
        assert_at(knee, [0.0, 0.5, 0.4]);
    }

    #[test]
    fn a_knee_that_is_turned_out_stays_in_its_plane() {
        let [knee, _] = solved([Vec3::Y * 0.8, Vec3::new(0.18, 0.4, 0.24), Vec3::ZERO], Vec3::Y * 0.2);
        assert_at(knee, [0.24, 0.5, 0.32]);
    }

    #[test]
    fn a_target_out_of_reach_is_pointed_at_with_no_stretch() {
        assert_at(solved(STRAIGHT, Vec3::new(0.0, 1.0, 50.0))[1], [0.0, 1.0, 1.0]);
    }

    #[test]
    fn a_target_at_the_hip_folds_the_leg_as_far_as_it_goes() {
        let [knee, ankle] = solved(STRAIGHT, Vec3::Y);
        assert!((knee.distance(Vec3::Y) - 0.5).abs() < 1e-5 && ankle.distance(Vec3::Y) < 0.13, "{knee} {ankle}");
    }

    #[test]
    fn a_zero_length_bone_leaves_the_other_to_point() {
        for knee in [Vec3::Y, Vec3::ZERO] {
            assert_at(solved([Vec3::Y, knee, Vec3::ZERO], Vec3::new(3.0, 1.0, 0.0))[1], [1.0, 1.0, 0.0]);
        }
        assert_at(solved([Vec3::Y; 3], Vec3::ZERO)[1], [0.0, 1.0, 0.0]);
    }
}
