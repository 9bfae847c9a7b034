//! An SVG's CSS, and the warnings for what it asks for in vain.

use pegbar::Film;

use super::svg;
use crate::support::{Inspect, Project, assert_holds, assert_no_failures, one_shot, pixel};

const SQUARE: &str = r#"width="20" height="20""#;

fn prop(body: &str) -> Film {
    let project = Project::new();
    project.write("art.svg", svg(&body.replace("SQUARE", SQUARE)));
    project.film(&one_shot("entities: [{id: p, kind: prop, file: art.svg}]"))
}

#[test]
fn every_way_of_asking_for_a_colour_gives_it() {
    let mut failures = Vec::new();
    for body in [
        r##"<rect SQUARE fill="var(--fill-0, #2a9d8f)"/>"##,
        r##"<rect SQUARE fill="var(--a, var(--b, rgb(42, 157, 143)))"/>"##,
        r##"<rect SQUARE style="--c: #2a9d8f; fill: var(--c, red)"/>"##,
        r##"<style>:root { --c: #2a9d8f } .a { fill: var(--c) !important }</style><rect SQUARE class="a" style="fill: red"/>"##,
        r##"<style><![CDATA[ svg { --c: red } g > * { fill: var(--c) } ]]></style><g style="--c: #2a9d8f"><rect SQUARE/></g>"##,
        r##"<g style="--rgb: 42 157 143; --c: rgb(var(--rgb) / 100%)"><rect SQUARE fill="var(--c)"/></g>"##,
        r##"<rect SQUARE style="--a: var(--b); --b: var(--a); fill: var(--a, #2a9d8f)"/>"##,
        r##"<symbol id="s"><rect SQUARE fill="var(--c, red)"/></symbol><use href="#s"/><use href="#s" style="--c: #2a9d8f"/>"##,
        r##"<linearGradient id="g" style="--c: #2a9d8f"><stop stop-color="var(--c)"/></linearGradient><rect SQUARE fill="url(#g)"/>"##,
        r##"<rect SQUARE fill="#2a9d8f icc-color(Coated, 0.8, 0.1, 0.5, 0)"/>"##,
        r##"<rect SQUARE style="fill:#2a9d8f icc-color(Coated, 0.8, 0.1, 0.5, 0);stroke:none"/>"##,
        r##"<rect SQUARE style="fill: light-dark(rgb(42, 157, 143), rgb(0, 0, 0)); color-scheme: light dark"/>"##,
        r##"<g style="color-scheme: dark"><rect SQUARE fill="light-dark(red, #2a9d8f)"/></g>"##,
        r##"<style>@media screen { rect { fill: #2a9d8f } } @media (prefers-color-scheme: dark) { rect { fill: red } }</style><rect SQUARE/>"##,
        r##"<rect SQUARE style="font: 12px/1.5 serif; font-family: ; FILL: #2a9d8f"/>"##,
    ] {
        let film = prop(body);
        let found = pixel(&film.frame(0).unwrap(), 0, 0);
        if found != [42, 157, 143, 255] || !film.warnings().is_empty() {
            failures.push(format!("{body} gives {found:?} {}", film.warning_text()));
        }
    }
    assert_no_failures(&failures);
}

#[test]
fn a_css_transform_with_units_is_the_attribute_without() {
    let drawn = |attribute: String| prop(&format!(r#"<path d="M0 0H8V3Z" {attribute}/>"#)).frame(0).unwrap();
    for (css, attribute) in [
        ("translate(4px, 6px)", "translate(4 6)"),
        ("translateX(0.125in) rotate(0.25turn)", "translate(12) rotate(90)"),
        ("translate3d(2px, 3px, 0) scaleY(200%) skewX(20deg)", "translate(2 3) scale(1 2) skewX(20)"),
    ] {
        let styled = drawn(format!(r#"style="transform: {css}""#));
        assert!(styled.rgba() == drawn(format!(r#"transform="{attribute}""#)).rgba(), "{css}");
    }
}

#[test]
fn what_is_asked_for_and_not_drawn_is_a_warning_on_its_line() {
    let mut failures = Vec::new();
    for (body, words) in [
        (r##"<hatch id="p"/><rect SQUARE fill="url(#p)"/>"##, "<hatch> is not drawn"),
        (r##"<solidColor id="p"/><rect SQUARE style="fill:url(#p)"/>"##, "<solidColor> is not drawn"),
        (r#"<rect SQUARE fill="url(paints.svg#p)"/>"#, "it is in another file"),
        (r#"<rect SQUARE fill="var(--brand)"/>"#, "define the variable"),
        (r#"<rect SQUARE style="fill: color-mix(in srgb, red, blue)"/>"#, "`fill: color-mix(in srgb, red, blue)`"),
        (r#"<rect width="calc(100% - 2px)" height="9"/>"#, "`width: calc(100% - 2px)` cannot be read"),
        (r#"<rect SQUARE style="transform: translate(50%, 0)"/>"#, "`transform: translate(50%, 0)`"),
        (r#"<rect SQUARE style="transform: rotate(9deg); transform-box: fill-box"/>"#, "`transform-box: fill-box`"),
        (r#"<rect SQUARE style="rotate: 9deg"/>"#, "`rotate: 9deg` is not drawn"),
        (r#"<rect SQUARE style="clip-path: circle(40%)"/>"#, "`clip-path: circle(40%)`"),
        (r#"<circle r="2" style="r: 9px"/>"#, "`r: 9px` is not drawn"),
        (r#"<style>rect { animation: spin 1s }</style><rect SQUARE/>"#, "`animation: spin 1s` is not drawn"),
        (r#"<style>rect:nth-child(2) { fill: red }</style><rect SQUARE/>"#, "`rect:nth-child(2)` is not applied"),
        (r#"<style>:root { --a: 1 } @media (min-width: 9px) { * { fill: red } }</style>"#, "`@media (min-width: 9px)`"),
        (r#"<style>@import "theme.css";</style><rect SQUARE/>"#, "`@import \"theme.css\"` is not applied"),
        (r#"<path d="M0 0H9V9L NaN 4"/>"#, "only as far as its first fault"),
        (r#"<path d="M0 5H9" stroke="red" stroke-dasharray="1" pathLength="4"/>"#, "`pathLength: 4`"),
        (
            r#"<g transform="scale(4)" stroke="red"><path d="M0 2H5" vector-effect="non-scaling-stroke"/></g>"#,
            "`vector-effect: non-scaling-stroke` is not drawn",
        ),
        (
            r##"<filter id="f"><feBlend in2="BackgroundImage"/></filter><rect SQUARE filter="url(#f)"/>"##,
            "BackgroundImage",
        ),
    ] {
        let said = prop(&format!("<g\nstyle='--x:\n1'/>\n{body}")).warning_text()
            + &prop(&format!("\n\n\n{body}")).warning_text();
        if said.matches(words).count() < 2 || said.matches("art.svg:4:").count() < 2 {
            failures.push(format!("{body} gives {said:?}"));
        }
    }
    assert_no_failures(&failures);
}

#[test]
fn what_would_change_nothing_is_no_warning() {
    for body in [
        r#"<defs><hatch id="unused"/><path d="M0 0L" style="rotate: 9deg"/></defs>"#,
        r#"<style>.unused { animation: spin 1s } a:hover::after { fill: red } @keyframes spin { to { rotate: 1turn } }</style>"#,
        r#"<path d="M0 2H5" stroke="red" vector-effect="non-scaling-stroke" pathLength="1"/>"#,
        r#"<path d="M0 2H5V5" transform="scale(3)" vector-effect="non-scaling-stroke"/>"#,
        r#"<rect SQUARE stroke="null" transform="" style="transform-box: fill-box; text-transform: uppercase; width: 20px"/>"#,
        r#"<g display="none"><rect SQUARE style="rotate: 9deg"/></g>"#,
    ] {
        assert_eq!(prop(&format!("{body}<rect SQUARE/>")).warning_text(), "", "{body}");
    }
}

#[test]
fn variables_that_double_at_every_step_end_in_a_warning() {
    let chain: String = (1..60).map(|step| format!("--v{step}: var(--v{0}) var(--v{0});", step - 1)).collect();
    let film = prop(&format!(r#"<rect SQUARE style="--v0: red; {chain} fill: var(--v59)"/>"#));
    assert_holds(&film.warning_text(), &["`fill: var(--v59)` cannot be read"]);
}

#[test]
fn a_filter_in_close_up_shows_what_a_wider_view_does() {
    let project = Project::new();
    let definitions = r##"<filter id="f"><feDropShadow dx="0.3" dy="0.2" stdDeviation="0.2"/></filter>
        <radialGradient id="g"><stop stop-color="gold"/><stop offset="1" stop-color="red"/></radialGradient>
        <pattern id="p" width="0.4" height="0.4" patternUnits="userSpaceOnUse"><rect width="0.2" height="0.2"/></pattern>
        <clipPath id="c"><circle cx="9" cy="10" r="2"/></clipPath>
        <mask id="m"><rect width="20" height="10.5" fill="#ccc"/></mask>"##;
    let shapes = r##"<path d="M0 9.5H20" stroke="blue" stroke-width="0.1"/><circle cx="9" cy="10" r="1.2" fill="url(#g)"/>
        <g clip-path="url(#c)" mask="url(#m)" opacity="0.8"><rect x="10.4" width="9" height="20" fill="url(#p)"/></g>"##;
    let frame = |reach: f64| {
        // Only a filter with a vast region is cropped to what it can reach.
        let region = format!(
            r#"filterUnits="userSpaceOnUse" x="{0}" y="{0}" width="{1}" height="{1}""#,
            10.0 - reach,
            2.0 * reach
        );
        let definitions = definitions.replace(r#"id="f""#, &format!(r#"id="f" {region}"#));
        project.write("art.svg", svg(&format!(r#"{definitions}<g filter="url(#f)">{shapes}</g>"#)));
        let shot = "{duration: 1, camera: {zoom: 256}, entities: [{id: p, kind: prop, file: art.svg}]}";
        project.film(&format!("{{pegbar: 1, size: [1024, 768], shots: [{shot}]}}")).frame(0).unwrap()
    };
    let [small, vast] = [4.0, 10.0].map(frame);
    let worst = small.rgba().iter().zip(vast.rgba()).map(|(a, b)| a.abs_diff(*b)).filter(|&gap| gap > 2).count();
    assert!(worst < 200, "{worst} values differ");
    assert_eq!(pixel(&vast, -400, -128)[..3], pixel(&small, -400, -128)[..3]);
    assert!(pixel(&vast, -200, 0)[0] == 255 && pixel(&vast, -200, 0)[2] < 10);
}
