//! The expressions and the line of sight of a `.vrma`, which are keyed on nodes that stand for them.

use std::collections::HashMap;

use super::{Fault, File, at_most, named_expressions};
use crate::base::limits;
use crate::model3d::Asset;
use crate::model3d::avatar::KeyedFace;
use crate::model3d::clip::Target;
use crate::model3d::model::Morph;

/// An expression's weight is its node's x. Those keys become a morph's, so that nothing takes them for a bone's.
pub fn read(file: &File, asset: &mut Asset) -> Result<Option<KeyedFace>, Fault> {
    let Some(extension) = file.extension("VRMC_vrm_animation") else { return Ok(None) };
    at_most(named_expressions(extension).count(), limits::EXPRESSIONS, "expressions")?;
    let mut keyed = KeyedFace::default();
    if !extension["lookAt"]["node"].is_null() {
        keyed.look_at = Some(file.node(&extension["lookAt"]["node"])?);
    }
    let mut morph_of = HashMap::new();
    for (name, expression) in named_expressions(extension) {
        if morph_of.insert(file.node(&expression["node"])?, asset.morphs.len()).is_some() {
            return Err(Fault::Unsound(format!("another expression on the node of `{name}`")));
        }
        asset.morphs.push(Morph { name: name.clone(), rest: 0.0 });
    }
    for curve in asset.clips.iter_mut().flat_map(|clip| &mut clip.curves) {
        if let Target::Translation(node) = curve.target
            && let Some(&morph) = morph_of.get(&node)
        {
            curve.target = Target::Morph(morph);
            keyed.expressions.push(morph);
        }
    }
    keyed.expressions.sort_unstable();
    keyed.expressions.dedup();
    Ok(Some(keyed))
}
