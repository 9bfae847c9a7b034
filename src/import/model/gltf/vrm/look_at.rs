//! How a VRM's eyes follow its line of sight.

use serde_json::Value;

use super::{Fault, File, list, moderate, number, numbers, unity_vector};
use crate::model3d::avatar::{LookAt, RangeMap};

pub fn read(file: &File) -> Result<Option<LookAt>, Fault> {
    match (file.version_0(), file.extension("VRMC_vrm")) {
        (Some(vrm), _) if vrm["firstPerson"].is_object() => version_0(&vrm["firstPerson"]).map(Some),
        (_, Some(vrm)) if vrm["lookAt"].is_object() => version_1(&vrm["lookAt"]).map(Some),
        _ => Ok(None),
    }
}

/// The output of a map that gives none: degrees for bones, or a weight.
fn usual_output(turns_bones: bool) -> f32 {
    if turns_bones { 10.0 } else { 1.0 }
}

fn version_1(table: &Value) -> Result<LookAt, Fault> {
    let turns_bones = table["type"] != "expression";
    let map = |key: &str| {
        let input = number(&table[key], "inputMaxValue", 90.0)?;
        let output = number(&table[key], "outputScale", usual_output(turns_bones))?;
        Ok(RangeMap::straight(input.max(0.0), output))
    };
    let offset = numbers(table, "offsetFromHeadBone", [0.0; 3])?;
    Ok(LookAt {
        origin: if table["offsetFromHeadBone"].is_null() { None } else { Some(offset.into()) },
        turns_bones,
        inner: map("rangeMapHorizontalInner")?,
        outer: map("rangeMapHorizontalOuter")?,
        down: map("rangeMapVerticalDown")?,
        up: map("rangeMapVerticalUp")?,
    })
}

fn version_0(table: &Value) -> Result<LookAt, Fault> {
    let turns_bones = table["lookAtTypeName"] != "BlendShape";
    let map = |key: &str| {
        let mut values = Vec::new();
        for value in list(&table[key], "curve")? {
            values.push(moderate(value, "curve")?);
        }
        Ok(RangeMap {
            input: number(&table[key], "xRange", 90.0)?.max(0.0),
            output: number(&table[key], "yRange", usual_output(turns_bones))?,
            curve: values.as_chunks().0.to_vec(),
        })
    };
    let offset = &table["firstPersonBoneOffset"];
    Ok(LookAt {
        origin: if offset.is_null() { None } else { Some(unity_vector(offset)?) },
        turns_bones,
        inner: map("lookAtHorizontalInner")?,
        outer: map("lookAtHorizontalOuter")?,
        down: map("lookAtVerticalDown")?,
        up: map("lookAtVerticalUp")?,
    })
}
