//! What earlier renders and other programs leave in the cache and beside the film, and disks that are full.

use std::fs;
use std::time::{Duration, SystemTime};

use super::cache::entries;
use super::{FILM, report, stray_files};
use crate::support::{Project, assert_holds};

/// `shots` frames that all differ and that hardly compress.
fn noise(shots: usize, seed: usize) -> String {
    let shot = |number| format!("{{duration: 1f, style: {{grain: {{seed: {}, amount: 0.5}}}}}}", seed * 100 + number);
    format!("{{pegbar: 1, size: [96, 64], shots: [{}]}}", (0..shots).map(shot).collect::<Vec<_>>().join(", "))
}

#[test]
#[cfg(unix)]
fn whatever_stands_in_place_of_an_entry_is_redone_or_pruned() {
    let project = Project::new();
    project.write("s.yaml", noise(6, 0));
    let render = format!("render s.yaml -o s.{FILM}");
    project.run(&render, 0);
    let film = project.read(&format!("s.{FILM}"));
    let spoil = || {
        let entries = entries(&project);
        for entry in &entries[..5] {
            fs::remove_file(entry).unwrap();
        }
        fs::create_dir_all(entries[0].join("inside")).unwrap();
        assert!(std::process::Command::new("mkfifo").arg(&entries[1]).status().unwrap().success());
        std::os::unix::fs::symlink(project.path("art"), &entries[2]).unwrap();
        std::os::unix::fs::symlink(project.path("nowhere"), &entries[3]).unwrap();
        fs::File::create(&entries[4]).unwrap().set_len(1 << 32).unwrap();
    };
    spoil();
    assert_eq!([0, 1].map(|_| report(&project, &render, 0)["frames_reused"].clone()), [1, 6]);
    assert!(project.read(&format!("s.{FILM}")) == film);
    spoil();
    project.run("cache clear", 0);
    assert!(entries(&project).is_empty() && project.path("art/sign.svg").exists());
}

#[test]
#[cfg(unix)]
fn a_part_folder_with_no_claim_is_swept_once_it_is_old() {
    let project = Project::new();
    project.write("s.yaml", noise(1, 0));
    let folders =
        ["cache/jobs/.pegbar-old.part", ".pegbar-old.part", ".pegbar-new.part"].map(|name| project.path(name));
    for folder in &folders {
        fs::create_dir_all(folder).unwrap();
    }
    for folder in &folders[..2] {
        fs::File::open(folder).unwrap().set_modified(SystemTime::now() - Duration::from_secs(3600)).unwrap();
    }
    project.run(&format!("render s.yaml -o s.{FILM}"), 0);
    assert_eq!(folders.map(|folder| folder.exists()), [false, false, true]);
    assert_eq!(stray_files(&project), 1);
}

/// On SMB and on Windows the claim cannot be read while it is locked, so here it holds nothing of use.
#[test]
fn a_running_renders_keys_are_read_from_a_file_that_is_not_locked() {
    let project = Project::new();
    project.write("s.yaml", noise(3, 0));
    project.run("render s.yaml -o s.gif", 0);
    let needed = entries(&project).remove(0);
    let key = blake3::Hash::from_hex(needed.file_name().unwrap().as_encoded_bytes()).unwrap();
    project.write("cache/jobs/.pegbar-live.part/keys", key.as_bytes());
    let claim = fs::File::open(project.write("cache/jobs/.pegbar-live.part/claim", "\n")).unwrap();
    claim.lock().unwrap();
    project.run("cache clear", 0);
    assert_eq!(entries(&project), [needed]);
}

#[test]
fn pngs_left_by_a_longer_film_get_a_note_and_stay() {
    let project = Project::new();
    let render = |frames, flags: &str| {
        project.write("s.yaml", noise(frames, 0));
        project.stderr(&format!("render s.yaml -o out/f##.png --progress none{flags}"), 0)
    };
    project.write("out/f0099.png", "another sequence's");
    assert_eq!([render(8, ""), render(8, " --frames 0-3")], ["", ""]);
    assert_holds(&render(4, ""), &["note: out/f04.png to out/f07.png are past the end"]);
    assert_holds(&render(7, " --no-cache"), &["note: out/f07.png is past the end"]);
    assert!(project.path("out/f07.png").exists());
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs the right to mount a small disk"]
fn a_cache_that_fills_its_disk_makes_room_for_its_entries_and_for_films() {
    let project = Project::new();
    for seed in 0..12 {
        project.write(&format!("{seed}.yaml"), noise(4, seed));
    }
    project.write("vast.yaml", noise(99, 0));
    // Each film takes about a tenth of the disk, which the cache's limit is far above.
    let script = format!(
        "mkdir small; mount -t tmpfs -o size=600k tmpfs small; export PEGBAR_CACHE_DIR=small/cache
        for out in s.apng small/s.apng small/##.png small/s.gif 'small/s.{FILM} --quality final'; do
            for seed in $(seq 0 11); do \"$0\" render $seed.yaml -o $out --progress none; done
        done
        cp small/s.apng last.apng
        \"$0\" render vast.yaml -o s.apng || echo $?"
    );
    let mut shell = std::process::Command::new("unshare");
    shell.args(["--map-root-user", "--mount", "sh", "-ec", &script, env!("CARGO_BIN_EXE_pegbar")]);
    let ended = shell.current_dir(project.path("")).output().unwrap();
    let said = String::from_utf8(ended.stderr).unwrap();
    assert_eq!(ended.stdout, b"4\n", "{said}");
    assert_holds(&said, &["No space left"]);
    project.run("render 11.yaml -o cold.apng --no-cache", 0);
    assert!(
        project.read("last.apng") == project.read("cold.apng") && project.read("s.apng") == project.read("cold.apng")
    );
}
