//! What an export changes in the code of its player.

use memchr::memmem;

/// An export has a 1 at the end of this. So it knows that it is one, whatever has been added to its file or cut off.
static FLAG: [u8; 24] = *b"moonbox holds a game: 0.";
const DIGIT: usize = 22;

/// The folders in which this program and its libraries were built, with `|` between them.
static BUILD_FOLDERS: &str = env!("MOONBOX_BUILD_FOLDERS");
/// A shorter path names nobody, and its bytes might mean something else.
const SHORTEST_FOLDER: usize = 8;

/// As it is in the program's file, not as the compiler knew it.
fn flag() -> &'static [u8] {
    std::hint::black_box(&FLAG)
}

/// Whether the running program is an exported game.
pub fn is_export() -> bool {
    flag()[DIGIT] == b'1'
}

fn places_of(text: &[u8], program: &[u8]) -> Vec<usize> {
    memmem::find_iter(program, text).collect()
}

/// Sets the flag, and blanks the builder's paths, which the compiler has put into messages for panics.
pub fn prepare(program: &mut [u8]) {
    for place in places_of(flag(), program) {
        program[place + DIGIT] = b'1';
    }
    let mut folders: Vec<&str> = BUILD_FOLDERS.split('|').filter(|folder| folder.len() >= SHORTEST_FOLDER).collect();
    // A folder may lie in another.
    folders.sort_by_key(|folder| std::cmp::Reverse(folder.len()));
    for folder in folders {
        for place in places_of(folder.as_bytes(), program) {
            program[place..][..folder.len()].fill(b'_');
        }
    }
}
