//! The names that drawing programs give to layers that nobody has named.

use resvg::usvg::roxmltree::Node;

/// These are a program's with a number or without.
const BLANK: &str = "calque camada capa clip_group clip_path_group compound_path ebene exclude g group groupe grupo \
    gruppe intersect laag lager layer livello mask_group path rectangle subtract svg union vector warstwa xmlid \
    слой 图层 レイヤー 레이어";
/// These need the number, since an artist might choose the bare word.
const BLANK_IF_NUMBERED: &str =
    "a arrow artboard circle ellipse frame image line oval page polygon polyline rect shape star switch text use";

/// What Sketch, XD, Animate and others call a shape after the tool that made it, with a number or without.
const TOOLS: &str = "combined_shape compound_shape repeat_grid boolean_operation";
/// The same, where the bare word could be an artist's.
const TOOLS_IF_NUMBERED: &str = "bitmap clip component curve exclusion fill id intersection stroke subtraction surface \
    symbol triangle tween vector_network \
    caminho elipse ellisse gruppo katman lag ligne linea linha linie línea pfad rechteck rectángulo retângulo réteg \
    rettangolo taso tracciato tracé trazado vrstva группа контур прямоугольник эллипс \
    パス グループ 長方形 楕円形 シェイプ 路径 组 编组 矩形 椭圆 椭圆形 形状 圖層 패스 그룹 사각형 타원";

/// What Photoshop, Krita, Clip Studio and Procreate call a new layer, with a number or without.
const PAINTERS: &str = "paint_layer vector_layer fill_layer group_layer clone_layer folder new_group new_layer \
    inserted_image color_fill gradient_fill pattern_fill rounded_rectangle vector_smart_object フォルダー";

/// A tidy name without its numbering: the stem of `layer_1_copy_2` is `layer`.
pub fn stem_of(name: &str) -> &str {
    let is_numbering = |c: char| c.is_ascii_digit() || c == '_' || c == '–';
    name.trim_end_matches(is_numbering).trim_end_matches("_copy").trim_end_matches(is_numbering)
}

fn is_among(name: &str, always: &str, if_numbered: &str) -> bool {
    let stem = stem_of(name);
    let is_in = |words: &str| words.split_whitespace().any(|word| word == stem);
    is_in(always) || (stem != name && is_in(if_numbered))
}

/// Whether a tidy name is only a number, or a word such as `layer` or `path`.
pub fn is_blank(name: &str) -> bool {
    stem_of(name).is_empty() || is_among(name, BLANK, BLANK_IF_NUMBERED)
}

/// Whether a name describes how its program made the shape. `name` is the tidy form of `written`.
pub fn is_descriptive(written: &str, name: &str, element: Node) -> bool {
    let written = written.trim();
    let stem = stem_of(name);
    // Illustrator shows an unnamed object as `<Group>` or `<Path>`, in its user's language.
    if stem.starts_with('<') && stem.ends_with('>') {
        return true;
    }
    // Figma adds this to a stroke that it has turned into an outline.
    if let Some(shape) = stem.strip_suffix("_(stroke)") {
        return is_tool(shape);
    }
    // Sketch calls a masked group after all that is in it, as in `Path + Oval Mask`.
    if let Some(shapes) = stem.strip_suffix("_mask") {
        return shapes.contains("_+_") || is_tool(shapes);
    }
    if !element.has_tag_name("g") {
        let is_beside_mask = element.next_sibling_element().is_some_and(|next| next.has_tag_name("mask"));
        if (stem == "mask" && is_beside_mask) || ["Oval", "Shape"].contains(&written) {
            return true;
        }
    }
    // Animate splits each layer in two.
    if let Some(layer) = stem.strip_suffix("_fill").or(stem.strip_suffix("_strokes")) {
        return stem_of(layer) == "layer";
    }
    is_among(name, TOOLS, TOOLS_IF_NUMBERED) || ends_with_uuid(name)
}

/// Whether a tidy name is one that a painting program made up.
pub fn is_painters(name: &str) -> bool {
    is_among(name, PAINTERS, TOOLS_IF_NUMBERED)
}

/// Whether an id starts with `_` only because XML allows its real first character nowhere there.
/// `name` is the tidy form of `id`.
pub fn is_padded_id(id: &str, name: &str) -> bool {
    let Some(rest) = id.strip_prefix('_') else { return false };
    // CorelDRAW numbers its objects with a memory address.
    if rest.len() >= 6 && rest.bytes().all(|byte| byte.is_ascii_digit()) {
        return true;
    }
    // Illustrator writes `<Group>` as `_Group_` and then `_Group_-2`, and `Слой 1` as `_Слой_1`.
    let unnumbered = rest.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-');
    let was_bracketed = rest.starts_with(char::is_uppercase) && unnumbered.ends_with('_');
    let has_number_only = unnumbered.len() < rest.len() && !rest[unnumbered.len()..].starts_with('-');
    if was_bracketed && !has_number_only {
        return is_tool(name);
    }
    rest.starts_with(|c: char| !c.is_ascii()) && is_tool(name)
}

/// Whether this is any program's word for a shape, where no artist's name is in question.
fn is_tool(name: &str) -> bool {
    let stem = stem_of(name);
    let mut words = [BLANK, BLANK_IF_NUMBERED, TOOLS, TOOLS_IF_NUMBERED].into_iter().flat_map(str::split_whitespace);
    words.any(|word| word == stem)
}

/// Penpot and Illustrator can make ids unique in this way.
fn ends_with_uuid(name: &str) -> bool {
    let mut groups = name.rsplit('_');
    for length in [12, 4, 4, 4, 8] {
        let Some(group) = groups.next() else { return false };
        if group.len() != length || !group.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return false;
        }
    }
    true
}
