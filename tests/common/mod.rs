//! A scratch folder to run `moonbox` in.
#![allow(dead_code, reason = "each test program uses a part")]

pub mod designer;
pub mod programs;
pub mod screen;

use serde_json::Value as Json;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

/// How long [`Dir::run_with_time_limit`] waits. Only a hang takes this long, however busy the machine is.
const HANG: Duration = Duration::from_secs(120);

/// The status with which valgrind reports a memory error. `moonbox` itself never exits with it.
const MEMORY_ERROR_STATUS: i32 = 97;

/// How much longer a run may take under valgrind.
const VALGRIND_SLOWDOWN: u32 = 10;

/// Whether `moonbox` is run under valgrind.
pub fn checks_memory() -> bool {
    std::env::var_os("MOONBOX_TEST_VALGRIND").is_some()
}

fn moonbox() -> Command {
    let program = env!("CARGO_BIN_EXE_moonbox");
    if !checks_memory() {
        return Command::new(program);
    }
    under_valgrind(program)
}

pub fn under_valgrind(program: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = Command::new("valgrind");
    command.args(["--quiet", "--leak-check=no", "--exit-on-first-error=yes"]);
    // Reading where functions were inlined would take a third of each short run.
    command.arg("--read-inline-info=no");
    command.arg(format!("--error-exitcode={MEMORY_ERROR_STATUS}")).arg(program);
    command
}

pub fn repo(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

pub struct Dir(tempfile::TempDir);

pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Dir {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let dir = Self::new();
        files.iter().for_each(|(name, text)| dir.write(name, text));
        dir
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Arguments are split at spaces, and `@` at the start of one stands for the repository.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = moonbox();
        command.args(arguments.split_whitespace().map(|word| word.strip_prefix('@').map_or(word.to_owned(), repo)));
        command.current_dir(self.0.path()).env("MOONBOX_DATA_DIR", self.path(".data"));
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    /// For scripts that may run away: each load, tick and draw may do the work of so many milliseconds, and a hang fails the test.
    #[track_caller]
    pub fn run_with_time_limit(&self, arguments: &str, milliseconds: u32) -> Ran {
        let slowdown = if checks_memory() { VALGRIND_SLOWDOWN } else { 1 };
        let mut command = self.command(arguments);
        command.env("MOONBOX_TIME_LIMIT_MS", milliseconds.to_string());
        Ran::within(&mut command, HANG * slowdown).unwrap_or_else(|| panic!("`moonbox {arguments}` hung"))
    }

    #[track_caller]
    pub fn sim(&self, arguments: &str) -> Json {
        self.run(&format!("sim {arguments}")).succeeded().json()
    }
}

impl Ran {
    #[track_caller]
    pub fn of(command: &mut Command) -> Self {
        Self::from_output(command.output().unwrap())
    }

    /// `None` if the process had to be killed, because it had not ended in time.
    #[track_caller]
    pub fn within(command: &mut Command, patience: Duration) -> Option<Self> {
        let started = Instant::now();
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = Running(command.spawn().unwrap());
        // A pipe that nobody reads fills up, and stops the process.
        let stdout = read_in_background(process.0.stdout.take().unwrap());
        let stderr = read_in_background(process.0.stderr.take().unwrap());
        while started.elapsed() < patience {
            if let Some(status) = process.0.try_wait().unwrap() {
                let output = Output { status, stdout: stdout.join().unwrap(), stderr: stderr.join().unwrap() };
                return Some(Self::from_output(output));
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        None
    }

    /// A memory error fails the test here, whatever the test expects of the run.
    #[track_caller]
    fn from_output(output: Output) -> Self {
        let status = output.status.code();
        let err = String::from_utf8_lossy(&output.stderr).replace('\\', "/");
        if checks_memory() {
            assert!(status != Some(MEMORY_ERROR_STATUS), "valgrind found a memory error:\n{err}");
            assert!(status.is_some(), "a signal ended the process:\n{err}");
        }
        Self { status, out: String::from_utf8(output.stdout).unwrap(), err }
    }

    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert_eq!(self.status, Some(0), "{}\n{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn failed(self, status: i32, saying: &[&str]) -> Self {
        assert_eq!(self.status, Some(status), "{}\n{}", self.out, self.err);
        for words in saying {
            assert!(self.err.contains(words) || self.out.contains(words), "no `{words}` in:\n{}{}", self.out, self.err);
        }
        self
    }

    /// Every test of `moonbox test` passed, and there was one at least.
    #[track_caller]
    pub fn passed(self) {
        let out = self.succeeded().out;
        assert!(out.starts_with("ok") && out.ends_with(" 0 failed\n"), "{out}");
    }

    #[track_caller]
    pub fn json(&self) -> Json {
        serde_json::from_str(&self.out).unwrap()
    }
}

fn read_in_background(mut pipe: impl Read + Send + 'static) -> std::thread::JoinHandle<Vec<u8>> {
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        pipe.read_to_end(&mut bytes).unwrap();
        bytes
    })
}

/// A process that ends with the test that started it, also if that test fails.
pub struct Running(pub std::process::Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// The patience is for slow machines, not a measure of speed.
#[track_caller]
pub fn eventually(what: &str, mut is_so: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < Duration::from_secs(30), "it never came to pass that {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}

pub struct Image {
    pub width: usize,
    pub pixels: Vec<[u8; 3]>,
}

impl Image {
    pub fn open(path: &Path) -> Self {
        let mut reader = png::Decoder::new(std::io::Cursor::new(std::fs::read(path).unwrap())).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut bytes).unwrap();
        Self {
            width: info.width as usize,
            pixels: bytes.chunks(info.color_type.samples()).map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect(),
        }
    }

    pub fn at(&self, x: usize, y: usize) -> [u8; 3] {
        self.pixels[y * self.width + x]
    }

    /// The left, top, width and height of the box around all pixels of a colour. They are zeros if there is none.
    pub fn box_of(&self, color: [u8; 3]) -> [usize; 4] {
        let places = || (0..self.pixels.len()).filter(|&index| self.pixels[index] == color);
        let stretch = |of: &dyn Fn(usize) -> usize| {
            let first = places().map(of).min().unwrap_or(0);
            [first, places().map(of).max().map_or(0, |last| last + 1 - first)]
        };
        let [[left, width], [top, height]] =
            [stretch(&|index| index % self.width), stretch(&|index| index / self.width)];
        [left, top, width, height]
    }
}

pub fn png_of(width: u32, height: u32, color_at: impl Fn(u32, u32) -> [u8; 3]) -> Vec<u8> {
    let pixels: Vec<u8> = (0..width * height).flat_map(|index| color_at(index % width, index / width)).collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    file
}
