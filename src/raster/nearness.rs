//! Whether two draw lists differ only by movements too small to matter in a draft.

use glam::DVec2;

use super::list::{DrawList, Item, Picture, PlacedImage};
use crate::base::digest::Identity;

impl DrawList {
    /// Whether it shows the same things as `other`, with every point of its flat art less than `pixels` from its place
    /// there, both across and down.
    pub fn is_near(&self, other: &Self, pixels: f64) -> bool {
        let Self { background, items, mix } = self;
        *background == other.background
            && *mix == other.mix
            && items.len() == other.items.len()
            && items.iter().zip(&other.items).all(|(own, theirs)| own.is_near(theirs, pixels))
    }
}

impl Item {
    fn is_near(&self, other: &Self, pixels: f64) -> bool {
        if self.order != other.order || self.groups != other.groups {
            return false;
        }
        match (&self.picture, &other.picture) {
            (Picture::Flat(own), Picture::Flat(theirs)) => {
                let PlacedImage { art, tint, is_blocky, transform: _, size: _, is_sampled: _ } = own;
                let mut corners = self.corners_of(own).into_iter().zip(other.corners_of(theirs));
                art.is_same(&theirs.art)
                    && *tint == theirs.tint
                    && *is_blocky == theirs.is_blocky
                    && corners.all(|(here, there)| (here - there).abs().max_element() < pixels)
            }
            // A silhouette moves with its picture, which is in the list too.
            (Picture::Silhouette(own), Picture::Silhouette(theirs)) => own.is_styled_like(theirs),
            _ => self == other,
        }
    }

    /// Where the corners of the art fall in the frame. No other point of it can move further than all of these do.
    fn corners_of(&self, image: &PlacedImage) -> [DVec2; 4] {
        let origin = DVec2::new(self.area.left.into(), self.area.top.into());
        let bounds = image.art.bounds();
        let corners = [bounds.min, bounds.min.with_x(bounds.max.x), bounds.min.with_y(bounds.max.y), bounds.max];
        corners.map(|corner| origin + image.transform.transform_point2(corner))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use glam::{DAffine2, DMat2};

    use super::*;
    use crate::art::{Art, Fill};
    use crate::base::color::Color;
    use crate::raster::{OpacityGroup, Silhouette};

    const SIZE: [u32; 2] = [200, 100];

    fn bar() -> Arc<Art> {
        Arc::new(Art::panel(DVec2::new(100.0, 10.0), Fill::Solid(Color([9, 9, 9, 255]))))
    }

    fn list_of(art: &Arc<Art>, x: f64, angle: f64, tint: u8) -> DrawList {
        let placement = DAffine2::from_angle_translation(angle, DVec2::new(x, 20.0));
        let (area, image) = PlacedImage::place(art, placement, [tint; 3], SIZE).unwrap();
        let item = Item { order: 1, area, picture: Picture::Flat(image), groups: Vec::new() };
        DrawList { items: vec![item], ..DrawList::plain([255; 4]) }
    }

    #[test]
    fn a_move_or_a_turn_is_near_until_a_corner_has_gone_far_enough() {
        let art = bar();
        let first = list_of(&art, 20.25, 0.0, 255);
        assert!(first.is_near(&list_of(&art, 20.625, 0.0, 255), 0.5));
        assert!(!first.is_near(&list_of(&art, 20.75, 0.0, 255), 0.5));
        assert!(!first.is_near(&list_of(&art, 40.25, 0.0, 255), 0.5));
        assert!(first.is_near(&list_of(&art, 20.25, 0.004, 255), 0.5));
        assert!(!first.is_near(&list_of(&art, 20.25, 0.006, 255), 0.5));
    }

    #[test]
    fn any_change_but_a_move_is_not_near() {
        let art = bar();
        let first = list_of(&art, 20.0, 0.0, 255);
        let mut fading = first.clone();
        fading.items[0].groups.push(OpacityGroup::fading(1, 254));
        let darker = DrawList { background: [254, 255, 255, 255], ..first.clone() };
        let swapped = list_of(&bar(), 20.0, 0.0, 255);
        for other in [fading, darker, swapped, list_of(&art, 20.0, 0.0, 254), DrawList::plain([255; 4])] {
            assert!(!first.is_near(&other, 0.5));
        }
    }

    #[test]
    fn a_shadow_goes_with_its_picture_unless_its_offset_changes() {
        let art = bar();
        let shadowed = |x: f64, offset: f64| {
            let mut list = list_of(&art, x, 0.0, 255);
            let Item { picture, area, .. } = &list.items[0];
            let (area, shape) =
                Silhouette::behind(picture, *area, DMat2::ZERO, DVec2::splat(offset), [0, 0, 0, 99], SIZE).unwrap();
            let picture = Picture::Silhouette(Box::new(shape));
            list.items.insert(0, Item { order: 0, area, picture, groups: Vec::new() });
            list
        };
        assert!(shadowed(20.0, 3.0).is_near(&shadowed(20.25, 3.0), 0.5));
        assert!(!shadowed(20.0, 3.0).is_near(&shadowed(20.0, 4.0), 0.5));
    }
}
