//! Loads a model for a film, which keeps its outline and reads the rest again when a shot needs it.

use std::path::Path;
use std::sync::mpsc;

use super::images::Decoding;
use super::load_with;
use crate::base::diagnostic::{Diagnostic, Place, Report, Severity};
use crate::input::{Files, Origin, Reloadable};
use crate::model3d::{Asset, Bulk};

/// A model of fewer bytes is held whole, since reading it again would cost more than it saves.
const LEAST_POOLED: u64 = 256 << 10;

pub fn load_pooled(path: &Path, named_at: &Place, files: &Files, report: &Report) -> Option<Asset> {
    let files = &files.fingerprinting();
    let (mut asset, textures) = load_with(path, named_at, files, report, Decoding::IfSmall)?;
    let origin = Origin::new(path, named_at, files);
    let painted_bytes = asset.mesh_bytes() + textures.bytes;
    if painted_bytes < LEAST_POOLED {
        return Some(asset);
    }
    let mut outline = asset.take_outline();
    let shaped_bytes = if textures.are_stand_ins { asset.mesh_bytes() } else { painted_bytes };
    let shaped = Reloadable::loaded(asset, &origin, shaped_bytes, |origin| again(origin, Decoding::IfSmall));
    let painted = if textures.are_stand_ins {
        report.ok(Reloadable::deferred(&origin, painted_bytes, |origin| again(origin, Decoding::Always)))?
    } else {
        shaped.clone()
    };
    outline.bulk = Some(Bulk { shaped, painted });
    Some(outline)
}

/// Loading uses rayon. It gets a thread of its own, because one of rayon's could take up a task meanwhile that
/// waits for this same model.
fn again(origin: &Origin, decoding: Decoding) -> Result<Asset, Diagnostic> {
    const STACK: usize = 16 << 20;
    let no_thread = || Diagnostic {
        transient: true,
        ..origin.named_at.error("cannot start a thread to read this model", "allow pegbar more memory or processes")
    };
    let apart = rayon::ThreadPoolBuilder::new().num_threads(1).stack_size(STACK).build().map_err(|_| no_thread())?;
    let (sender, receiver) = mpsc::channel();
    let own = origin.clone();
    apart.spawn(move || drop(sender.send(read_again(&own, decoding))));
    receiver.recv().map_err(|_| no_thread())?
}

fn read_again(origin: &Origin, decoding: Decoding) -> Result<Asset, Diagnostic> {
    let mut warnings = Vec::new();
    let mut asset = origin.read_again(|files| {
        let report = Report::default();
        let loaded = load_with(&origin.path, &origin.named_at, files, &report, decoding);
        for fault in report.into_sorted() {
            if fault.severity == Severity::Error {
                return Err(fault);
            }
            warnings.push(fault);
        }
        let help = "export the model again";
        loaded.map(|(asset, _)| asset).ok_or_else(|| origin.named_at.error("cannot read this model", help))
    })?;
    // A damaged texture is first found here.
    origin.warn(warnings);
    asset.clips = Vec::new();
    Ok(asset)
}
