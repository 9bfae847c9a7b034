//! Where output goes: odd names, files that must be spared, and disks and pipes that take no more.

use super::sound::beep;
#[cfg(unix)]
use super::{limited, stray_files};
use crate::support::{Project, assert_holds};

const FORMATS: &[&str] = match cfg!(feature = "libav") {
    true => &["gif", "apng", "y4m", "wav", "mp4", "mov", "webm", "mkv"],
    false => &["gif", "apng", "y4m", "wav"],
};

/// Three frames with a picture, a sound and a line.
fn film() -> Project {
    let project = Project::new();
    project.write("beep.wav", beep(1000.0));
    std::fs::create_dir(project.path("f")).unwrap();
    let noise = |x: u32, y: u32| blake3::hash(&[x as u8, y as u8]).as_bytes().as_chunks::<3>().0[0].into();
    image::RgbImage::from_fn(48, 48, noise).save(project.path("f/01.png")).unwrap();
    project.write("cast.json", r#"{"a": {"kind": "prop", "file": "f/01.png"}}"#);
    let shot = "{duration: 3f, entities: [{id: a}], sounds: [{file: beep.wav}]}";
    project.write("s.yaml", format!("{{pegbar: 1, size: [48, 48], cast: {{include: cast.json}}, shots: [{shot}]}}"));
    project
}

#[test]
fn spaces_accents_percent_signs_and_capitals_change_no_byte() {
    let (project, folder) = (film(), "file:été 100%d %20#");
    let write = |command: &str, output: &str| {
        let ended = project.command(command).args(["-o", output]).output().unwrap();
        assert!(ended.status.success(), "{output}: {}", String::from_utf8_lossy(&ended.stderr));
    };
    let renders = FORMATS.iter().map(|format| ("render s.yaml", *format));
    let others = [("still s.yaml", "png"), ("render s.yaml --frames 0", "png"), ("subtitles s.yaml", "vtt")];
    for (command, extension) in renders.chain(others) {
        let [plain, odd] = [format!("plain.{extension}"), format!("{folder}/ça 50%dark.{}", extension.to_uppercase())];
        write(command, &plain);
        write(command, &odd);
        assert!(project.read(&plain) == project.read(&odd), "{odd}");
        std::fs::remove_file(project.path(&odd)).unwrap();
    }
    write("render s.yaml", &format!("{folder}/my%20dog ##.PNG"));
    assert!(project.read(&format!("{folder}/my%20dog 00.PNG")) == project.read("plain.png"));
    project.run("render s.yaml --format PNG -o out/", 0);
    assert!(project.read("out/s/00000.png") == project.read("plain.png"));
    assert_holds(&project.stderr(&format!("render s.yaml -o {}.gif", "a".repeat(300)), 2), &["another name"]);
}

#[test]
#[cfg(unix)]
fn no_output_replaces_an_input() {
    let project = film();
    std::os::unix::fs::symlink("beep.wav", project.path("link.wav")).unwrap();
    project.run("golden accept s.yaml", 0);
    let inputs =
        || ["s.yaml", "cast.json", "beep.wav", "f/01.png", "golden/s/manifest.json"].map(|own| project.read(own));
    let before = inputs();
    for arguments in [
        "render s.yaml -o beep.wav",
        "render s.yaml -o link.wav",
        "render s.yaml -o f/../f/##.png",
        "render s.yaml -o s.gif --report s.yaml",
        "render s.yaml -o s.gif --report cast.json",
        "farm slurm s.yaml -o f/%02d.png --shards 2",
        "still s.yaml -o ./f/01.png",
        "sheet s.yaml -o f/01.png",
        "golden check s.yaml --junit s.yaml",
        "golden check s.yaml --html golden/s/manifest.json",
    ] {
        assert_holds(&project.stderr(arguments, 2), &["is an input", "another name"]);
        assert!(inputs() == before, "{arguments}");
    }
    assert_holds(&project.stderr("render s.yaml -o s.gif --report ./s.gif", 2), &["would both be"]);
    project.write("notes.txt", "not an input");
    project.run("render s.yaml -o f/###.png --report notes.txt", 0);
}

#[test]
#[cfg(unix)]
fn a_full_disk_is_named_and_leaves_the_old_file() {
    let project = film();
    let renders = FORMATS.iter().map(|format| ("render s.yaml --no-cache", *format));
    for (command, extension) in
        renders.chain([("still s.yaml", "png"), ("sheet s.yaml", "png"), ("puppet --force", "svg")])
    {
        let old = format!("old.{extension}");
        project.write(&old, "yesterday");
        assert_holds(&limited(&project, 1, &format!("{command} -o {old}")), &["cannot write", "free space"]);
        assert_eq!((project.read(&old), stray_files(&project)), (b"yesterday".to_vec(), 0), "{old}");
    }
    assert_holds(&limited(&project, 1, "golden accept s.yaml"), &["cannot write"]);
    assert!(!project.path("golden/s/manifest.json").exists());
}

#[test]
fn a_reader_that_leaves_early_fails_a_film_and_nothing_else() {
    let (project, closed) = (film(), || std::io::pipe().unwrap().1);
    project.write("s.yaml", "{pegbar: 1, size: [200, 200], shots: [{duration: 3f}]}");
    for (arguments, code) in [
        ("render s.yaml -o -", 4),
        ("pose s.yaml", 0),
        ("inspect s.yaml", 0),
        ("still s.yaml", 0),
        ("schema", 0),
        ("--help", 0),
    ] {
        let ended = project.command(arguments).stdout(closed()).output().unwrap();
        assert_eq!(ended.status.code(), Some(code), "{arguments}");
        assert_eq!(String::from_utf8_lossy(&ended.stderr).contains("check whatever reads it"), code == 4);
    }
    let mut unheard = project.command("render s.yaml -o s.gif --progress openjd");
    assert!(unheard.stdout(closed()).stderr(closed()).status().unwrap().success() && project.path("s.gif").exists());
}
