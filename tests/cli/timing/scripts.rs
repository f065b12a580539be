//! The scripts, with small shell programs standing in for cargo and its builds.

use std::fs;

use tempfile::{TempDir, tempdir};

use super::*;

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
    let out = checkout
        .shell("scripts/regress.sh --threshold 2.5% --json --count '9 -t 1' --budget 5s")
        .out(1);
    assert!(
        out.starts_with("regress against base")
            && out.ends_with(" --count 9 -t 1 --budget 5s --json\n"),
        "{out}"
    );
    assert!(out.contains("--threshold 2.5 "), "{out}");
}

#[test]
fn the_regress_script_never_writes_over_a_program_that_has_run() {
    let checkout = Checkout::new();
    checkout.commit("echo first");
    checkout.commit("echo second");
    checkout.shell("scripts/regress.sh && ln target/regress/old target/regress/new .").out(0);
    checkout.commit("echo third");
    assert_eq!(
        checkout.shell("scripts/regress.sh && ./old && ./new").out(0),
        "third\nfirst\nsecond\n"
    );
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

#[test]
fn the_regress_script_keeps_the_users_file_and_fails_for_a_named_base_that_does_not_build() {
    let checkout = Checkout::new();
    checkout.commit("echo base");
    let read = |name| fs::read_to_string(checkout.0.path().join(name)).unwrap();
    checkout.shell("echo mine >notes; scripts/regress.sh mian --out notes").out(2);
    checkout.shell("scripts/regress.sh --out notes && scripts/regress.sh --out new.md").out(0);
    assert!(read("notes") == "mine\n" && read("new.md").starts_with("No timing comparison"));
    checkout.shell("cp notes target/regress/report.md; scripts/regress.sh").says(1, &["Rename"]);

    checkout
        .shell("git rm -q program && git -c user.name=test -c user.email= commit -qm gone")
        .out(0);
    checkout.commit("echo new");
    checkout.shell("scripts/regress.sh --out notes").out(0);
    checkout.shell("scripts/regress.sh HEAD^ --out notes").says(1, &["does not build"]);
    assert_eq!(read("notes"), "mine\n");
}

#[test]
fn the_scripts_take_a_built_program_on_a_node_without_rust() {
    let checkout = Checkout::new();
    checkout.commit("echo base");
    checkout.commit("echo new");
    checkout.shell("scripts/regress.sh").out(0);
    for tool in ["bin/cargo", "bin/rustc"] {
        executable(&checkout.0.path().join(tool), "exit 127");
    }
    executable(&checkout.0.path().join("bin/built"), r#"echo "built $1""#);
    assert_eq!(checkout.shell("NQ_PAR=built scripts/sweep.sh").out(0), "built sweep\n");
    assert_eq!(
        checkout.shell("NQ_PAR=bin/built scripts/regress.sh HEAD^").out(0),
        "built regress\n"
    );
    checkout.shell("NQ_PAR=built scripts/regress.sh HEAD").says(1, &["no Rust", "nq-par regress"]);
    checkout.shell("NQ_PAR=typo scripts/sweep.sh").says(1, &["NQ_PAR is 'typo'"]);
}
