//! Keeps a film's assets and encoders within a budget of memory.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{Film, share_out};
use crate::base::diagnostic::Severity;
use crate::base::error::{Error, ErrorKind};
use crate::base::machine;
use crate::input::{Member, Pool};
use crate::scene::model::{Entity, EntityKind};

/// The decoded assets that are kept while a film is being opened. A film with no more than this never reads its
/// files again.
const SPARE_WHILE_OPENING: u64 = 96 << 20;

/// The decoded assets that a render keeps beyond those on screen, so that cutting back to a set costs nothing.
const SPARE_WHILE_RENDERING: u64 = 256 << 20;

/// The bytes that a film's assets and encoders may take together.
#[derive(Clone, Copy)]
pub struct Budget(u64);

impl Budget {
    pub fn new(bytes: Option<u64>) -> Self {
        Self(bytes.unwrap_or_else(|| machine::memory() / 2))
    }

    /// Assets that no frame needs get at most a quarter of the budget.
    fn spare(self, most: u64) -> u64 {
        most.min(self.0 / 4)
    }

    pub fn pool(self) -> Pool {
        Pool::new(self.spare(SPARE_WHILE_OPENING))
    }

    /// Loads each of `assets` that has never been loaded, which finds any damage in it. Few stay in memory.
    pub fn verify(self, mut assets: Vec<Arc<dyn Member>>) {
        assets.retain(|asset| !asset.is_verified());
        let Some(largest) = assets.iter().map(|asset| asset.bytes()).max() else { return };
        let each = Pool::LOADING_FACTOR * largest.max(1);
        let threads = granted((self.0 - self.spare(SPARE_WHILE_OPENING)) / each, |threads| threads * each);
        // Nothing fails here, since a fault is left in the asset's pool.
        let _ = share_out(
            &assets,
            threads,
            &false.into(),
            || (),
            |(), asset| {
                asset.verify();
                Ok(())
            },
        );
    }
}

/// The most threads, from 1 to `wanted`, whose `need` in bytes the system would grant.
fn granted(wanted: u64, need: impl Fn(u64) -> u64) -> usize {
    let mut threads = wanted.min(rayon::current_num_threads() as u64);
    while threads > 1 && !machine::would_grant(need(threads)) {
        threads -= 1;
    }
    threads.max(1) as usize
}

impl Film {
    /// Fails if a bitmap or a model could not be read when a frame or a pose needed it, as when its file has
    /// changed since the film was opened. Whatever draws frames does this itself. Call it after using
    /// [`poses`](Self::poses), which cannot fail.
    pub fn check_assets(&self) -> Result<(), Error> {
        let mut faults = self.pool.faults();
        faults.retain(|fault| fault.severity == Severity::Error);
        if faults.is_empty() { Ok(()) } else { Err(Error::from_diagnostics(faults)) }
    }

    /// How many threads may each draw a shot of their own within `budget`, when a thread takes `bytes_per_pixel`
    /// of a frame besides its shot's assets. One always may, if the machine can hold it.
    pub(crate) fn workers_within(&self, budget: Option<u64>, bytes_per_pixel: u64) -> Result<usize, Error> {
        let budget = Budget::new(budget.or(self.memory));
        let [width, height] = self.size;
        let each = u64::from(width) * u64::from(height) * bytes_per_pixel;
        // The estimate errs high, so a film is refused only if far less would not fit.
        if each / 2 > machine::memory() || !machine::would_grant(each / 2) {
            let message = format!(
                "out of memory: frames of {width} x {height} need about {} MB; allow pegbar more, or use a smaller --scale",
                each.div_ceil(1_000_000)
            );
            return Err(Error::new(ErrorKind::Environment, message));
        }
        let spare = budget.spare(SPARE_WHILE_RENDERING);
        self.pool.set_spare(spare);

        let all_assets: u64 = self.pool.members().iter().map(|asset| asset.bytes()).sum();
        let heaviest_shot = if all_assets > spare { self.heaviest_shot() } else { all_assets };
        let need = |workers: u64| {
            let assets = spare + workers * heaviest_shot * Pool::LOADING_FACTOR;
            workers * each + assets.min(all_assets)
        };
        let mut workers = rayon::current_num_threads() as u64;
        while workers > 1 && need(workers) > budget.0 {
            workers -= 1;
        }
        Ok(granted(workers, need))
    }

    /// The bytes of the assets of the shot that has most.
    fn heaviest_shot(&self) -> u64 {
        let mut finder = AssetFinder::default();
        let mut most = 0;
        for shot in &self.scene.shots {
            most = most.max(finder.assets_of(&shot.entities).iter().map(|asset| asset.bytes()).sum());
        }
        most
    }
}

/// Finds the assets that entities may show. It looks through a rig only once, however many shots have it.
#[derive(Default)]
pub struct AssetFinder {
    /// By the address of the rig.
    of_rigs: HashMap<usize, Vec<Arc<dyn Member>>>,
}

impl AssetFinder {
    /// Each is listed once.
    pub fn assets_of(&mut self, entities: &[Entity]) -> Vec<Arc<dyn Member>> {
        let mut assets = Vec::new();
        for entity in entities {
            if let EntityKind::Flat(flat) = &entity.kind {
                let found = self.of_rigs.entry(Arc::as_ptr(&flat.rig).addr()).or_insert_with(|| {
                    let drawings = flat.rig.parts.iter().flat_map(|part| &part.drawings);
                    drawings.filter_map(|drawing| drawing.art.bulk()).collect()
                });
                assets.extend_from_slice(found);
            }
            if let EntityKind::Solid(solid) = &entity.kind {
                assets.extend(solid.asset().members());
            }
        }
        let mut seen = HashSet::new();
        assets.retain(|asset| seen.insert(Arc::as_ptr(asset).addr()));
        assets
    }
}
