//! A VRM's expressions, which version 0 calls blend shape groups.

use glam::{Vec2, Vec4};
use serde_json::Value;

use super::{Fault, File, at_most, described, index, is_nothing, list, named_expressions, number, numbers};
use crate::base::color::srgb_to_linear;
use crate::base::limits;
use crate::import::model::gltf::count_in;
use crate::model3d::avatar::{Expression, MaterialBind, MaterialChange, Override};

/// The presets of version 0, with their names in version 1.
const PRESETS: [(&str, &str); 17] = [
    ("neutral", "neutral"),
    ("a", "aa"),
    ("i", "ih"),
    ("u", "ou"),
    ("e", "ee"),
    ("o", "oh"),
    ("blink", "blink"),
    ("blink_l", "blinkLeft"),
    ("blink_r", "blinkRight"),
    ("joy", "happy"),
    ("angry", "angry"),
    ("sorrow", "sad"),
    ("fun", "relaxed"),
    ("lookup", "lookUp"),
    ("lookdown", "lookDown"),
    ("lookleft", "lookLeft"),
    ("lookright", "lookRight"),
];

/// Exporters leave binds to morphs and materials that have since been deleted. Each is only a loss.
struct Reader<'a> {
    file: &'a File<'a>,
    losses: &'a mut Vec<String>,
    binds: usize,
}

pub fn read(file: &File, losses: &mut Vec<String>) -> Result<Vec<Expression>, Fault> {
    let mut reader = Reader { file, losses, binds: 0 };
    let mut expressions = Vec::new();
    if let Some(vrm) = file.version_0() {
        let groups = list(&vrm["blendShapeMaster"], "blendShapeGroups")?;
        at_most(groups.len(), limits::EXPRESSIONS, "expressions")?;
        let mut holders = vec![Vec::new(); file.root.meshes.len()];
        for (index, node) in file.root.nodes.iter().enumerate() {
            if let Some(holders) = node.mesh.and_then(|mesh| holders.get_mut(mesh.value())) {
                holders.push(index);
            }
        }
        for group in groups {
            expressions.push(reader.version_0(group, &holders)?);
        }
    } else if let Some(vrm) = file.extension("VRMC_vrm") {
        at_most(named_expressions(vrm).count(), limits::EXPRESSIONS, "expressions")?;
        for (name, table) in named_expressions(vrm) {
            expressions.push(reader.version_1(name, table)?);
        }
    }
    Ok(expressions)
}

fn empty(name: &str, table: &Value) -> Expression {
    Expression {
        name: name.into(),
        morphs: Vec::new(),
        materials: Vec::new(),
        is_binary: table["isBinary"] == true,
        overrides: Default::default(),
    }
}

impl Reader<'_> {
    fn version_1(&mut self, name: &str, table: &Value) -> Result<Expression, Fault> {
        let mut expression = empty(name, table);
        for (rule, key) in expression.overrides.iter_mut().zip(["overrideMouth", "overrideBlink", "overrideLookAt"]) {
            *rule = match table[key].as_str() {
                Some("block") => Override::Block,
                Some("blend") => Override::Blend,
                Some("none") => Override::None,
                _ if table[key].is_null() => Override::None,
                _ => {
                    let found = described(&table[key]);
                    return Err(Fault::Unsound(format!("{found} in `{key}`, where none, block or blend should be")));
                }
            };
        }
        for bind in list(table, "morphTargetBinds")? {
            let node = index(&bind["node"], self.file.places.len(), "node")?;
            self.bind_morph(&mut expression, node, bind, number(bind, "weight", 1.0)?)?;
        }
        let materials = self.file.root.materials.len();
        for bind in list(table, "materialColorBinds")? {
            let material = index(&bind["material"], materials, "material")?;
            let color = Vec4::from(numbers(bind, "targetValue", [1.0; 4])?);
            let change = match bind["type"].as_str().unwrap_or_default() {
                "color" => MaterialChange::Color(color),
                "emissionColor" => MaterialChange::Emission(color.truncate()),
                other => {
                    self.lose(name, &format!("a material's `{other}`, which is not drawn"));
                    continue;
                }
            };
            expression.materials.push(MaterialBind { material, change });
        }
        for bind in list(table, "textureTransformBinds")? {
            let material = index(&bind["material"], materials, "material")?;
            let scale = numbers(bind, "scale", [1.0; 2])?.into();
            let offset = numbers(bind, "offset", [0.0; 2])?.into();
            expression.materials.push(MaterialBind { material, change: MaterialChange::Texture { scale, offset } });
        }
        self.count(expression.materials.len())?;
        Ok(expression)
    }

    /// `holders` has the file's nodes that show each of its meshes.
    fn version_0(&mut self, group: &Value, holders: &[Vec<usize>]) -> Result<Expression, Fault> {
        let written = group["name"].as_str().unwrap_or_default();
        let preset = group["presetName"].as_str().unwrap_or_default();
        let name = match PRESETS.iter().find(|(old, _)| old.eq_ignore_ascii_case(preset)) {
            Some((_, name)) => name,
            // Version 0 has no preset for surprise, and VRoid writes one of its own.
            None if written.eq_ignore_ascii_case("surprised") => "surprised",
            None => written,
        };
        let mut expression = empty(name, group);
        for bind in list(group, "binds")? {
            if is_nothing(&bind["mesh"]) || is_nothing(&bind["index"]) {
                continue;
            }
            for &node in &holders[index(&bind["mesh"], holders.len(), "mesh")?] {
                self.bind_morph(&mut expression, node, bind, number(bind, "weight", 100.0)? / 100.0)?;
            }
        }
        for bind in list(group, "materialValues")? {
            self.count(self.file.root.materials.len())?;
            let wanted = bind["materialName"].as_str().unwrap_or_default();
            let Some(material) = self.file.root.materials.iter().position(|own| own.name.as_deref() == Some(wanted))
            else {
                self.lose(name, &format!("the material `{wanted}`, which the file lacks"));
                continue;
            };
            let [x, y, z, w] = numbers(bind, "targetValue", [1.0; 4])?;
            let linear = |value: f32| srgb_to_linear(value.max(0.0));
            let change = match bind["propertyName"].as_str().unwrap_or_default() {
                "_Color" => MaterialChange::Color(Vec4::new(linear(x), linear(y), linear(z), w)),
                "_EmissionColor" => MaterialChange::Emission([x, y, z].into()),
                // Unity's textures have v upwards.
                "_MainTex_ST" => MaterialChange::Texture { scale: Vec2::new(x, y), offset: Vec2::new(z, 1.0 - y - w) },
                other => {
                    self.lose(name, &format!("a material's `{other}`, which is not drawn"));
                    continue;
                }
            };
            expression.materials.push(MaterialBind { material, change });
        }
        Ok(expression)
    }

    /// `node` is numbered as in the file.
    fn bind_morph(&mut self, expression: &mut Expression, node: usize, bind: &Value, weight: f32) -> Result<(), Fault> {
        self.count(1)?;
        match count_in(bind, "index").and_then(|number| self.file.morphs[node].clone().nth(number)) {
            Some(morph) => expression.morphs.push((morph, weight)),
            None => self.lose(&expression.name, "a morph that its mesh lacks"),
        }
        Ok(())
    }

    fn count(&mut self, binds: usize) -> Result<(), Fault> {
        self.binds += binds;
        at_most(self.binds, limits::EXPRESSION_BINDS, "binds in its expressions")
    }

    fn lose(&mut self, expression: &str, what: &str) {
        /// More would only bury the scene's other warnings.
        const MOST: usize = 20;
        let loss = format!("the expression `{expression}` changes {what}");
        if self.losses.len() < MOST && !self.losses.contains(&loss) {
            self.losses.push(loss);
        }
    }
}
