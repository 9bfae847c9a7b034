//! Scratch projects, and ways to look at what they render.

pub mod crab;
pub mod font;
pub mod glb;
pub mod mutation;
pub mod poses;
pub mod schema;
pub mod seeded;
pub mod wav;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use pegbar::{Error, Film, Image, PoseValue};
use tempfile::TempDir;

/// A folder of files that a test writes.
pub struct Project(TempDir);

/// A path inside the repository.
pub fn own(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Opens a film, and holds a pegbar file that opens to the schema too. Input that is meant to be untidy or damaged
/// goes to [`Film::open`] instead.
#[track_caller]
pub fn open(path: impl AsRef<Path>) -> Result<Film, Error> {
    let film = Film::open(&path)?;
    schema::assert_file_fits(path.as_ref());
    Ok(film)
}

/// Whether the files that tests compare against should be rewritten instead.
pub fn accepting() -> bool {
    std::env::var_os("PEGBAR_ACCEPT").is_some()
}

/// A 160 × 120 scene of one shot, four seconds long, with `keys` added to that shot.
pub fn one_shot(keys: &str) -> String {
    format!("pegbar: 1\nsize: [160, 120]\nshots:\n- {{id: s, duration: 4,\n  {keys}}}\n")
}

impl Project {
    /// It starts with `red.svg`, a 20-pixel square, and the repository's own art.
    pub fn new() -> Self {
        let project = Self(TempDir::new().unwrap());
        project.write("red.svg", r#"<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20"><rect width="20" height="20" fill="red"/></svg>"#);
        for entry in own("scenes/art").read_dir().unwrap().flatten() {
            project.write(&format!("art/{}", entry.file_name().display()), std::fs::read(entry.path()).unwrap());
        }
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, contents).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn film(&self, scene: &str) -> Film {
        open(self.write("scene.yaml", scene)).unwrap_or_else(|error| panic!("{error}"))
    }

    /// As [`Project::film`], for a scene that is untidy on purpose, and that an editor may rightly mark.
    #[track_caller]
    pub fn untidy_film(&self, scene: &str) -> Film {
        Film::open(self.write("scene.yaml", scene)).unwrap_or_else(|error| panic!("{error}"))
    }

    /// The command, ready to run in this folder. `arguments` are split at spaces. Its cache is the folder `cache`.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pegbar"));
        command.args(arguments.split(' ')).current_dir(self.0.path());
        command.env("PEGBAR_CACHE_DIR", self.path("cache")).env_remove("PEGBAR_CACHE_LIMIT");
        command
    }

    /// If the command succeeds, any scene among its arguments must also fit the schema.
    #[track_caller]
    pub fn run(&self, arguments: &str, exit_code: i32) -> Output {
        let output = self.command(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(exit_code), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        if exit_code == 0 {
            for argument in arguments.split(' ') {
                schema::assert_file_fits(&self.path(argument));
            }
        }
        output
    }

    #[track_caller]
    pub fn stderr(&self, arguments: &str, exit_code: i32) -> String {
        String::from_utf8(self.run(arguments, exit_code).stderr).unwrap()
    }
}

/// The film of [`one_shot`], in a new project.
#[track_caller]
pub fn shot(keys: &str) -> Film {
    Project::new().film(&one_shot(keys))
}

pub trait Inspect {
    fn value(&self, frame: u32, path: &str, property: &str) -> Option<PoseValue>;
    fn number(&self, frame: u32, path: &str, property: &str) -> f64;
    fn key(&self, frame: u32, path: &str, property: &str) -> String;
    fn warning_text(&self) -> String;
}

impl Inspect for Film {
    fn value(&self, frame: u32, path: &str, property: &str) -> Option<PoseValue> {
        let (_, nodes) = self.poses(&frame.into(), None).unwrap().next().unwrap();
        nodes.iter().find(|node| node.path == path).unwrap_or_else(|| panic!("no node {path}")).get(property).cloned()
    }

    fn number(&self, frame: u32, path: &str, property: &str) -> f64 {
        match self.value(frame, path, property) {
            Some(PoseValue::Number(number)) => number,
            other => panic!("{path} {property} is {other:?}"),
        }
    }

    fn key(&self, frame: u32, path: &str, property: &str) -> String {
        match self.value(frame, path, property) {
            Some(PoseValue::Key(key)) => key,
            other => panic!("{path} {property} is {other:?}"),
        }
    }

    fn warning_text(&self) -> String {
        self.warnings().iter().map(|warning| format!("{warning}\n")).collect()
    }
}

/// The pixel whose top left corner is `x` and `y` from the middle of the frame.
pub fn pixel(image: &Image, x: i32, y: i32) -> [u8; 4] {
    let [width, height] = image.size().map(|side| side as i32);
    image.rgba().as_chunks().0[((y + height / 2) * width + x + width / 2) as usize]
}

#[track_caller]
pub fn assert_near<const N: usize, T: Into<f64> + Copy + std::fmt::Debug>(
    found: [T; N],
    expected: [T; N],
    tolerance: f64,
) {
    assert!(
        found.iter().zip(expected).all(|(&a, b)| (a.into() - b.into()).abs() <= tolerance),
        "{found:?} is not {expected:?}"
    );
}

#[track_caller]
pub fn assert_holds(text: &str, words: &[&str]) {
    assert!(words.iter().all(|word| text.contains(word)), "one of {words:?} is missing from:\n{text}");
}

/// Ends a test that tries a whole table, so that one run shows every row that is wrong.
#[track_caller]
pub fn assert_no_failures(failures: &[String]) {
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
}
