//! `nq-par regress` and the scripts, with small shell programs standing in for cargo and its builds.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use tempfile::{TempDir, tempdir};

use super::*;

fn executable(path: &Path, body: &str) {
    // Written by another process: a file that one of our threads has open to write cannot be run.
    let write = r#"printf '#!/bin/sh\n%s\n' "$1" >"$0""#;
    assert!(Command::new("sh").args(["-c", write]).arg(path).arg(body).status().unwrap().success());
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

fn answer(solutions: u32, seconds: f64) -> String {
    format!(r#"echo '{{"solutions":"{solutions}","seconds":{seconds}}}'"#)
}

#[test]
fn regress_fails_for_a_clear_slowdown_or_another_count_but_not_for_a_missing_method() {
    let folder = tempdir().unwrap();
    let lacking = format!("case $* in *color-stars*) exit 2; esac; {}", answer(92, 1.0));
    for (name, body) in [("old", lacking), ("slow", answer(92, 1.03)), ("wrong", answer(93, 1.0))] {
        executable(&folder.path().join(name), &body);
    }
    let regress = |arguments: &str| -> Ended {
        let mut command = command(folder.path(), &format!("regress {arguments}"));
        command.env("GITHUB_STEP_SUMMARY", "summary.md").output().unwrap().into()
    };
    let table = regress("./old ./slow --threshold 2.5 --out table.md").says(1, &["5 of 6", "2.5%"]);
    assert!(table.contains("1.03 to 1.03") && table.contains("the base cannot run it"), "{table}");
    for name in ["table.md", "summary.md"] {
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap().trim(), table.trim());
    }
    let json = regress("./old ./slow --count 8 --threshold 3.5 --json").json(0);
    assert!(json["counts"][0]["verdict"] == "ok" && json["counts"][0]["ratio"] == 1.03, "{json}");
    assert!(
        regress("./old ./slow --count 8 --threshold 1 --report-only").out(0).contains("SLOWER")
    );
    regress("./old ./wrong --report-only").says(1, &["93", "92"]);
    regress("./missing ./slow").says(1, &["cannot start ./missing"]);
}

/// A repository with the scripts, and a cargo whose "build" is a copy of the file `program`.
struct Checkout(TempDir);

impl Checkout {
    fn new() -> Self {
        let this = Self(tempdir().unwrap());
        let scripts = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts");
        this.shell(&format!("cp -R '{scripts}' . && mkdir bin && git init -q")).out(0);
        executable(&this.0.path().join("bin/rustc"), "echo rustc");
        let cargo = r#"[ "$1" = build ] || exit 0
            target=$PWD/target
            case $* in *--target-dir*) for target; do :; done; esac
            mkdir -p "$target/release" && cp program "$target/release/nq-par" &&
            echo "{\"executable\":\"$target/release/nq-par\"}""#;
        executable(&this.0.path().join("bin/cargo"), cargo);
        this
    }

    fn shell(&self, line: &str) -> Ended {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("PATH=$PWD/bin:$PATH; {line}")]).current_dir(self.0.path());
        shell.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).output().unwrap().into()
    }

    fn commit(&self, program: &str) {
        executable(&self.0.path().join("program"), program);
        self.shell("git add program && git -c user.name=test -c user.email= commit -qm test")
            .out(0);
    }
}

#[test]
fn the_regress_script_refuses_a_missing_base_before_any_build_and_builds_both_sides() {
    let checkout = Checkout::new();
    checkout.commit("echo base");
    checkout.shell("scripts/regress.sh mian --report-only").says(2, &["'mian'"]);
    checkout.shell("scripts/regress.sh ''").says(2, &["no revision ''"]);
    checkout.shell("scripts/regress.sh --threshold much").says(2, &["'much'"]);
    assert!(checkout.shell("scripts/regress.sh --json").json(0)["skipped"].is_string());
    assert!(!checkout.0.path().join("target/release").exists());

    checkout.commit(r#"echo "$1 against $("$2") $*"; exit 1"#);
    let out = checkout.shell("scripts/regress.sh --threshold 2.5% --json").out(1);
    assert!(out.starts_with("regress against base") && out.ends_with(" --json\n"), "{out}");
    assert!(out.contains("--threshold 2.5 "), "{out}");
}

#[test]
fn the_sweep_script_builds_and_passes_on_its_arguments_and_status() {
    let checkout = Checkout::new();
    checkout.shell("scripts/sweep.sh").says(1, &["program"]);
    checkout.commit(&format!(r#"exec '{}' "$@""#, env!("CARGO_BIN_EXE_nq-par")));
    let sweep = "cd bin && ../scripts/sweep.sh --sizes 6 -t 1 --methods array --out 'my runs'";
    assert!(checkout.shell(sweep).out(0).contains("## array"));
    assert!(checkout.0.path().join("bin/my runs/time.svg").exists());
    checkout.shell("scripts/sweep.sh --sizes 99").says(2, &["99"]);
}
