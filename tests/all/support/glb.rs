//! Builds glTF files in memory.

use serde_json::{Value, json};

pub struct Glb {
    pub json: Value,
    data: Vec<u8>,
}

impl Glb {
    pub fn new() -> Self {
        Self { json: json!({"asset": {"version": "2.0"}}), data: Vec::new() }
    }

    /// Appends to one of the file's lists, and returns the new item's index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json.as_object_mut().unwrap().entry(list).or_insert(json!([])).as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let offset = self.data.len();
        self.data.extend(bytes);
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        self.push("bufferViews", json!({"buffer": 0, "byteOffset": offset, "byteLength": bytes.len()}))
    }

    /// `kind` is glTF's code for the type of a component.
    pub fn accessor(&mut self, bytes: &[u8], kind: u32, width: usize, count: usize) -> usize {
        let (view, shape) =
            (self.view(bytes), if width == 16 { "MAT4" } else { ["SCALAR", "VEC2", "VEC3", "VEC4"][width - 1] });
        self.push("accessors", json!({"bufferView": view, "componentType": kind, "type": shape, "count": count}))
    }

    pub fn floats<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        let bytes: Vec<u8> = elements.as_flattened().iter().flat_map(|value| value.to_le_bytes()).collect();
        let index = self.accessor(&bytes, 5126, N, elements.len());
        for (key, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            self.json["accessors"][index][key] =
                (0..N).map(|at| elements.iter().map(|element| element[at]).reduce(pick)).collect();
        }
        index
    }

    pub fn shorts<const N: usize>(&mut self, elements: &[[u16; N]]) -> usize {
        let bytes: Vec<u8> = elements.as_flattened().iter().flat_map(|value| value.to_le_bytes()).collect();
        self.accessor(&bytes, 5123, N, elements.len())
    }

    /// Adds linear keys to the animation `name`, making it if it is new.
    pub fn keys<const N: usize>(&mut self, name: &str, node: usize, path: &str, keys: &[(f32, [f32; N])]) {
        let (times, values): (Vec<_>, Vec<_>) = keys.iter().map(|&(time, value)| ([time], value)).unzip();
        let (input, output) = (self.floats(&times), self.floats(&values));
        let known = self
            .json
            .get("animations")
            .and_then(|all| all.as_array()?.iter().position(|animation| animation["name"] == name));
        let index =
            known.unwrap_or_else(|| self.push("animations", json!({"name": name, "samplers": [], "channels": []})));
        let animation = &mut self.json["animations"][index];
        let sampler = animation["samplers"].as_array().unwrap().len();
        animation["samplers"].as_array_mut().unwrap().push(json!({"input": input, "output": output}));
        animation["channels"]
            .as_array_mut()
            .unwrap()
            .push(json!({"sampler": sampler, "target": {"node": node, "path": path}}));
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"byteLength": self.data.len()}]);
        join(&json, &self.data)
    }
}

/// A GLB of this JSON and binary chunk.
pub fn join(json: &Value, data: &[u8]) -> Vec<u8> {
    let mut text = json.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let length = |bytes: usize| (bytes as u32).to_le_bytes();
    let total = length(28 + text.len() + data.len());
    [b"glTF", &length(2)[..], &total, &length(text.len()), b"JSON", &text, &length(data.len()), b"BIN\0", data].concat()
}

/// The JSON and the binary chunk of a GLB.
pub fn split(bytes: &[u8]) -> (Value, Vec<u8>) {
    let end = 20 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    (serde_json::from_slice(&bytes[20..end]).unwrap(), bytes[end + 8..].to_vec())
}
