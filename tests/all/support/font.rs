//! Builds TrueType fonts in memory. Every glyph is an upright bar, in an em of 1,000 units.

use std::collections::BTreeMap;

pub struct Font {
    tables: BTreeMap<[u8; 4], Vec<u8>>,
}

fn shorts(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|&value| (value as u16).to_be_bytes()).collect()
}

fn longs(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_be_bytes()).collect()
}

impl Font {
    /// Each of `characters` is glyph 1, which is `width` across and 700 high, and advances by an em.
    /// Glyph 2 is the same, half as high.
    pub fn of_bars(characters: impl IntoIterator<Item = char>, width: i32) -> Self {
        let bar = |height: i32| {
            let header = shorts(&[1, 0, 0, width, height, 3, 0]);
            [header, vec![1; 4], shorts(&[0, 0, width, 0]), shorts(&[0, height, 0, -height])].concat()
        };
        let groups: Vec<u32> = characters.into_iter().flat_map(|own| [own.into(), own.into(), 1]).collect();
        let map_header = longs(&[12, 12 << 16, 16 + 4 * groups.len() as u32, 0, groups.len() as u32 / 3]);
        let mut head = shorts(&[1, 0, 1, 0, 0, 0, 0x5f0f, 0x3cf5, 0, 1000]);
        head.extend([vec![0; 16], shorts(&[0, 0, 1000, 700, 0, 8, 2, 0, 0])].concat());
        let tables = [
            (*b"head", head),
            (*b"hhea", shorts(&[1, 0, 800, -200, 0, 1000, 0, 0, 1000, 1, 0, 0, 0, 0, 0, 0, 0, 3])),
            (*b"maxp", shorts(&[1, 0, 3, 4, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0])),
            (*b"hmtx", shorts(&[1000, 0, 1000, 0, 1000, 0])),
            (*b"cmap", [shorts(&[0, 1, 3, 10]), map_header, longs(&groups)].concat()),
            (*b"loca", shorts(&[0, 0, 17, 34])),
            (*b"glyf", [bar(700), bar(350)].concat()),
        ];
        Self { tables: tables.into() }
    }

    /// Gives it a weight axis from 100, which is its default, to 900, where glyph 1 is `gain` wider.
    pub fn with_weights(mut self, gain: i32) -> Self {
        let axis = [b"wght".to_vec(), longs(&[100 << 16, 100 << 16, 900 << 16]), shorts(&[0, 256])].concat();
        self.tables.insert(*b"fvar", [shorts(&[1, 0, 16, 2, 1, 20, 0, 8]), axis].concat());
        // These move all points: the four corners, and the four that stand for the glyph's metrics.
        let deltas = [vec![0, 0x47], shorts(&[0, 0, gain, gain, 0, 0, 0, 0]), vec![0x87, 0]].concat();
        let variation = [shorts(&[1, 10, deltas.len() as i32, 0xa000, 0x4000]), deltas].concat();
        let end = variation.len() as i32 / 2;
        let header = [shorts(&[1, 0, 1, 0]), longs(&[28]), shorts(&[3, 0]), longs(&[28]), shorts(&[0, 0, end, end])];
        self.tables.insert(*b"gvar", [header.concat(), variation].concat());
        self
    }

    /// Glyph 1 becomes a red bar whose lower half is blue, in `COLR` layers.
    pub fn with_layers(mut self) -> Self {
        let header = [shorts(&[0, 1]), longs(&[14, 20]), shorts(&[2])].concat();
        self.tables.insert(*b"COLR", [header, shorts(&[1, 0, 2]), shorts(&[1, 0, 2, 1])].concat());
        let palette = [shorts(&[0, 2, 1, 2]), longs(&[14]), shorts(&[0]), vec![0, 0, 255, 255, 255, 0, 0, 255]];
        self.tables.insert(*b"CPAL", palette.concat());
        self
    }

    /// Glyph 1 becomes the element `glyph1` of this document.
    pub fn with_svg(mut self, document: &str) -> Self {
        let index = [shorts(&[1, 1, 1]), longs(&[14, document.len() as u32])].concat();
        self.tables.insert(*b"SVG ", [shorts(&[0]), longs(&[10, 0]), index, document.into()].concat());
        self
    }

    /// Glyph 1 becomes this picture, at `size` pixels to the em. `kind` is a tag such as `png `.
    pub fn with_bitmap(mut self, size: i32, kind: &str, picture: &[u8]) -> Self {
        let glyph = [&[0; 4], kind.as_bytes(), picture].concat();
        let end = 20 + glyph.len() as u32;
        let strike = [shorts(&[size, 72]), longs(&[20, 20, end, end]), glyph].concat();
        self.tables.insert(*b"sbix", [shorts(&[1, 1]), longs(&[1, 12]), strike].concat());
        self
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut directory = shorts(&[1, 0, self.tables.len() as i32, 0, 0, 0]);
        let mut body = Vec::new();
        for (tag, table) in &self.tables {
            let offset = 12 + 16 * self.tables.len() + body.len();
            directory.extend([tag.to_vec(), longs(&[0, offset as u32, table.len() as u32])].concat());
            body.extend(table);
            body.resize(body.len().next_multiple_of(4), 0);
        }
        [directory, body].concat()
    }
}
