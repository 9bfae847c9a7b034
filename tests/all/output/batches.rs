//! Several films in one command, and what scripts can read of a render.

use serde_json::Value;

use super::{report, walker};
use crate::support::{Project, assert_holds};

fn episodes() -> Project {
    let project = Project::new();
    for (name, keys) in [("a", "duration: 2f"), ("b", "duration: 2f, entitees: []"), ("c", "duration: 3f")] {
        project.write(&format!("{name}.yaml"), format!("{{pegbar: 1, size: [16, 16], shots: [{{{keys}}}]}}"));
    }
    project
}

#[test]
fn a_batch_is_checked_first_and_carries_on_past_a_failure() {
    let (project, render) = (episodes(), "render a.yaml b.yaml c.yaml -o out/ --format gif");
    let said = project.stderr(render, 3);
    assert!(said.find("entitees").unwrap() < said.find("out/a.gif").unwrap(), "{said}");
    assert_holds(&said, &["2 of 3 films done", "  b.yaml: the scene has 1 error"]);
    assert_eq!(["a", "b", "c"].map(|name| project.path(&format!("out/{name}.gif")).exists()), [true, false, true]);

    project.write("frames/c", "a file, where a folder is wanted");
    let summary = report(&project, "render a.yaml b.yaml c.yaml -o frames/ --format png", 4);
    assert_eq!([0, 1, 2].map(|film| &summary["films"][film]["status"]), ["done", "bad_scene", "machine_failed"]);
    assert_eq!([&summary["frames"], &summary["frames_reused"]], [2, 0]);
}

#[test]
fn films_that_would_overwrite_each_other_are_refused() {
    let project = episodes();
    project.write("other/a.yaml", project.read("a.yaml"));
    assert_holds(&project.stderr("render a.yaml other/a.yaml -o out/", 2), &["both be written to out/a.mp4"]);
    assert_holds(&project.stderr("render a.yaml c.yaml -o one.gif", 2), &["name a folder"]);
}

#[test]
fn progress_speaks_json_or_openjd_and_a_log_gets_plain_lines() {
    let project = walker();
    let said = project.stderr("render s.yaml -o s.gif --progress json", 0);
    let events: Vec<Value> = said.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let [start, .., progress, end] = &events[..] else { panic!("{said}") };
    assert_eq!(
        [&start["event"], &progress["event"], &end["event"], &end["status"]],
        ["start", "progress", "end", "done"]
    );
    assert_eq!([&start["frames"], &progress["frames_done"], &end["frames"]], [96; 3]);

    let stdout = |arguments, code| String::from_utf8(project.run(arguments, code).stdout).unwrap();
    assert_holds(
        &stdout("render s.yaml -o s.gif --progress openjd", 0),
        &["openjd_status: ", "\nopenjd_progress: 100.0\n"],
    );
    assert!(stdout("render lost.yaml --progress openjd", 3).starts_with("openjd_fail: "));
    let log = project.stderr("render s.yaml -o s.gif", 0);
    assert!(log.lines().count() == 1 && !log.contains(['\r', '\x1b']), "{log}");
}

#[test]
fn a_farm_job_is_checked_before_it_is_printed() {
    let project = episodes();
    for scheduler in ["slurm", "openjd"] {
        let farm = |rest: &str, code| project.run(&format!("farm {scheduler} {rest}"), code).stdout;
        assert!(farm("b.yaml -o b.gif --shards 2", 3).is_empty() && farm("a.yaml -o a.y4m --shards 2", 2).is_empty());
        let job = String::from_utf8(farm("a.yaml -o a.gif --shards 5 --frames 1-", 0)).unwrap();
        assert_holds(&job, &["0-4", "/5", "--frames=", "/a.gif"]);
    }
}
