//! Gives the library a version that changes with its sources, so that an edited pegbar reuses no
//! cached segment. The folder and the machine that it is built on do not count.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    // Editors and file managers leave hidden files about.
    paths.retain(|path| !path.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b"."));
    paths.sort();
    Ok(paths)
}

/// 128-bit FNV-1a, over a length and then that many bytes.
fn feed(hash: &mut u128, bytes: &[u8]) {
    for &byte in (bytes.len() as u64).to_le_bytes().iter().chain(bytes) {
        *hash = (*hash ^ u128::from(byte)).wrapping_mul(1 << 88 | 0x13b);
    }
}

fn feed_tree(hash: &mut u128, path: &Path) -> io::Result<()> {
    feed(hash, path.file_name().unwrap_or_default().as_encoded_bytes());
    if path.is_dir() {
        return entries(path)?.iter().try_for_each(|entry| feed_tree(hash, entry));
    }
    fs::read(path).map(|bytes| feed(hash, &bytes))
}

fn main() -> io::Result<()> {
    // `raster/mesh` inlines less without it.
    println!("cargo::rustc-check-cfg=cfg(optimised)");
    if env::var("OPT_LEVEL").is_ok_and(|level| level != "0") {
        println!("cargo::rustc-cfg=optimised");
    }

    let mut hash = 0x6c62_272e_07bb_0142_62b8_2175_6295_c58d;
    feed(&mut hash, env::var("TARGET").unwrap_or_default().as_bytes());
    // The command line decides no pixel.
    let library = entries(Path::new("src"))?.into_iter().filter(|path| !path.ends_with("cli"));
    for path in library.chain(["Cargo.toml", "Cargo.lock"].map(PathBuf::from)).filter(|path| path.exists()) {
        println!("cargo::rerun-if-changed={}", path.display());
        feed_tree(&mut hash, &path)?;
    }
    println!("cargo::rustc-env=PEGBAR_RENDERER_VERSION={hash:032x}");
    Ok(())
}
