//! What each system's C library would do in its own way. `tests/elsewhere` compares the systems themselves.

use crate::common::Dir;

const OLD_RUN: &str = "@tests/data/format-1/powers.lua --replay @tests/data/format-1/powers.replay";

#[track_caller]
fn holds(code: &str) {
    Dir::with(&[("g.lua", &format!("{code}\ngame {{}}"))]).sim("g.lua --ticks 0");
}

#[test]
fn a_power_is_that_of_libm_also_when_it_is_worked_out_at_load() {
    let cases = (1..300).map(|step| (1.0 + f64::from(step) / 7.0, 1.7));
    let checks = cases.map(|(base, exponent): (f64, f64)| {
        let wanted = libm::pow(base, exponent);
        format!("do local base = {base:?}; assert(base ^ {exponent} == {wanted:?} and {base:?} ^ {exponent} == {wanted:?}) end\n")
    });
    holds(&checks.collect::<String>());
}

/// It was recorded with glibc's `pow`, which rounds some powers otherwise.
#[test]
fn a_format_1_replay_that_used_powers_plays_to_its_end_and_names_where_it_differs() {
    let dir = Dir::new();
    let ran = dir.run(&format!("sim {OLD_RUN}")).succeeded();
    let old = ran.json();
    let differs_at = old["differs_at"].as_u64().unwrap();
    assert!(ran.err.contains(&differs_at.to_string()), "{}", ran.err);
    let new = dir.sim("@tests/data/format-1/powers.lua --ticks 200");
    assert_eq!([&old["ticks"], &old["state"]], [&new["ticks"], &new["state"]]);
}

/// The values are those that `printf` gives with glibc, which however drops the zeros of 999.9.
#[test]
fn floats_are_written_in_one_way() {
    holds(
        r#"for _, case in ipairs {
          { "%a", 1, "0x1p+0" }, { "%a", -0.0, "-0x0p+0" }, { "%A", 255.5, "0X1.FFP+7" }, { "%a", "0.5", "0x1p-1" },
          { "%a", 5e-324, "0x0.0000000000001p-1022" }, { "%.0a", 1.5, "0x2p+0" }, { "%.1a", 1.03125, "0x1.0p+0" },
          { "%.1a", 1.09375, "0x1.2p+0" }, { "%#a", 2, "0x1.p+1" }, { "%.15a", 1, "0x1.000000000000000p+0" },
          { "%+012a", 3, "+0x0001.8p+1" }, { "%-9a|", 1, "0x1p+0   |" }, { "% 9a", 1, "   0x1p+0" },
          { "%q", 0.1, "0x1.999999999999ap-4" }, { "%q", 7, "7" }, { "%q", 1 / 0, "1e9999" }, { "%a", 1 / 0, "inf" },
          { "%05A", -1 / 0, " -INF" }, { "%#.3g", 999.9, "1.00e+03" }, { "%#g", 0.0001, "0.000100000" },
          { "%#.2G", 1e-5, "1.0E-05" }, { "%#.3g", 100, "100." }, { "%#.0g", 0, "0." }, { "%#g", 0 / 0, "nan" },
        } do
          assert(case[1]:format(case[2]) == case[3], case[1]:format(case[2]))
        end
        assert(("%d%% %a %s %a"):format(1, 2, "x", 4) == "1% 0x1p+1 x 0x1p+2")
        assert(not pcall(string.format, "%100a", 1) and not pcall(string.format, "%5q", 1.5))
        assert(not pcall(string.format, "%a", "word") and not pcall(string.format, "%a"))"#,
    );
}

#[test]
fn native_sizes_are_eight_bytes() {
    holds(
        r#"assert(string.packsize("lLT") == 24 and string.packsize("!bXl") == 8)
        assert(string.pack("<s", "ab") == "\2\0\0\0\0\0\0\0ab" and string.pack("<s1", "ab") == "\2ab")
        assert(string.unpack("<l", string.pack("<l", -1 << 40)) == -1 << 40)
        assert(not pcall(string.pack, "l4", 1))"#,
    );
}
