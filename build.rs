//! The bundled packs and templates are embedded, and `include_dir!` cannot tell cargo that they changed.

fn main() {
    println!("cargo::rerun-if-changed=scripts");
    println!("cargo::rerun-if-changed=assets");
    println!("cargo::rerun-if-changed=templates");
}
