//! Which versions of glTF can be read. Any 2.x can be read as 2.0, unless its `minVersion` says otherwise.

use serde_json::Value;

use crate::import::model::source::Flaw;

/// `version` and `least` are the asset's `version` and `minVersion`. One that is no number says nothing.
pub fn check(version: &str, least: Option<&str>) -> Result<(), Flaw> {
    let too_new = |cause: String| Flaw::new(format!("{cause}, and pegbar reads version 2.0"), "export it as glTF 2.0");
    match major_and_minor(version) {
        Some((0 | 1, _)) => return Err(too_old()),
        Some((3.., _)) => return Err(too_new(format!("it is glTF version {version}"))),
        _ => {}
    }
    if let Some(least) = least
        && major_and_minor(least) > Some((2, 0))
    {
        return Err(too_new(format!("its `minVersion` asks for a reader of glTF version {least}")));
    }
    Ok(())
}

/// As `check`, for JSON that may not have the shape of glTF 2.
pub fn check_json(json: &Value) -> Result<(), Flaw> {
    // glTF 1 need not give its version, but it keeps its objects by name where glTF 2 has lists.
    if json["meshes"].is_object() || json["nodes"].is_object() {
        return Err(too_old());
    }
    let asset = &json["asset"];
    check(asset["version"].as_str().unwrap_or_default(), asset["minVersion"].as_str())
}

fn too_old() -> Flaw {
    let help = "convert it to glTF 2.0, as with `gltf-pipeline -i OLD -o NEW.glb`, or export it again";
    Flaw::new("it is glTF 1, and pegbar reads version 2.0", help)
}

fn major_and_minor(version: &str) -> Option<(u32, u32)> {
    let mut parts = version.split('.');
    let major = parts.next()?.parse().ok()?;
    let minor = parts.next().unwrap_or("0").parse().ok()?;
    Some((major, minor))
}
