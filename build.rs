//! The bundled packs are embedded, and `include_dir!` cannot tell cargo that they changed.

fn main() {
    println!("cargo::rerun-if-changed=scripts");
    println!("cargo::rerun-if-changed=assets");
}
