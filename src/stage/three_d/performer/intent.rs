//! Gives a model its life and its acts.

use super::Playing;
use crate::acting::Intent;

impl<'a> Playing<'a> {
    /// What life and acts ask of it at `time`, if anything does.
    pub(super) fn intent(self, time: f64) -> Option<Intent<'a>> {
        self.stage.intent(self.own.node, &self.own.acting.body, time, |_, _| false)
    }
}
