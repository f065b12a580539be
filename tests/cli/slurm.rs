//! `scripts/slurm.sh`, with small shell programs standing in for Slurm. `.ci/cluster` has a real one.

use tempfile::{TempDir, tempdir};

use super::*;

/// Runs a job at once, as an array's task 0, on a node that grants it three CPUs.
const RUNS_AT_ONCE: &str = r#"for job; do [ "$last" = --wrap ] && break; last=$job; done
    echo "inherited:$SLURM_MEM_PER_NODE" >>../jobs
    SLURM_ARRAY_TASK_ID=0 SLURM_CPUS_ON_NODE=3 sh -c "$job" >>../jobs 2>&1
    wc -l <../jobs | tr -d ' '"#;

fn cluster(sbatch: &str) -> TempDir {
    let folder = tempdir().unwrap();
    in_shell(folder.path(), "mkdir bin q").out(0);
    for (name, body) in [("sbatch", sbatch), ("squeue", ""), ("scontrol", "")] {
        executable(&folder.path().join("bin").join(name), body);
    }
    folder
}

fn slurm(folder: &TempDir, preparation: &str, shards: u32) -> Ended {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/slurm.sh");
    let line = format!("PATH=$PWD/bin:$PATH NQ_PAR=$0 '{script}' 8 --shards {shards} --out q");
    in_shell(folder.path(), &format!("{preparation}\n{line}"))
}

#[test]
fn a_task_takes_what_it_was_granted_and_not_what_the_submitting_shell_had() {
    let folder = cluster(RUNS_AT_ONCE);
    slurm(&folder, "export SLURM_CPUS_PER_TASK=64 SLURM_MEM_PER_NODE=1", 1).out(0);
    let jobs = read(&folder, "jobs");
    assert!(jobs.contains(" 3 threads)") && jobs.starts_with("inherited:\n"), "{jobs}");
    assert!(read(&folder, "q/result.txt").starts_with("Q(8) = 92\n"));
}

#[test]
fn a_task_takes_the_plan_of_a_checkpoint_in_the_folder() {
    let folder = cluster(RUNS_AT_ONCE);
    slurm(&folder, "$0 8 --shard 1/2 --grid 9 --checkpoint \"q/it's.nq\"", 2).out(0);
    assert!(read(&folder, "q/result.txt").starts_with("Q(8) = 92\n"));
}

#[test]
fn the_result_replaces_an_earlier_one_but_no_file_of_the_users() {
    for name in ["q/result.txt", "q/arrays", "q/merges", "q/nq-par"] {
        let folder = cluster(RUNS_AT_ONCE);
        slurm(&folder, &format!("echo mine >{name}"), 1).says(1, &[name, "Rename or move it"]);
        assert!(read(&folder, name) == "mine\n" && !folder.path().join("jobs").exists());
    }
    // It appears while the jobs wait.
    let folder = cluster(&format!("echo mine >result.txt\n{RUNS_AT_ONCE}"));
    slurm(&folder, "", 1).out(0);
    assert!(
        read(&folder, "q/result.txt") == "mine\n" && read(&folder, "jobs").contains("Q(8) = 92")
    );

    let folder = cluster(RUNS_AT_ONCE);
    slurm(&folder, "", 2).out(0);
    let unfinished = read(&folder, "q/result.txt");
    assert!(unfinished.contains("Unfinished shards, of 2: 2"), "{unfinished}");
    slurm(&folder, "", 2).out(0);
    let finished = read(&folder, "q/result.txt");
    assert_ne!(slurm(&folder, "ulimit -f 0", 2).status, Some(0));
    assert!(read(&folder, "q/result.txt") == finished && finished.starts_with("Q(8) = 92\n"));
    assert_eq!(slurm(&folder, "", 2).out(0), finished);
    // With the checkpoints gone, only the first shard runs before the merge.
    slurm(&folder, "rm q/*.nq", 2).out(0);
    assert_eq!(read(&folder, "q/result.txt"), finished);
}

#[test]
fn a_full_queue_is_shown_while_sbatch_waits_and_is_waited_for_only_once() {
    // This sbatch gives up only once its message has reached the user, or after a minute.
    let sbatch = r#"echo call >>../calls
        echo 'sbatch: error: Slurm job queue full, sleeping and retrying' >&2
        for _ in $(seq 600); do grep -q retrying ../shown && echo seen >>../calls && break; sleep 0.1; done
        exit 1"#;
    let folder = cluster(sbatch);
    slurm(&folder, "exec 2>shown", 100).out(1);
    assert_eq!(read(&folder, "calls"), "call\nseen\n");
    assert!(read(&folder, "shown").contains("the same command carries on"));
}

#[test]
fn a_queue_that_was_full_for_a_moment_does_not_pass_for_a_later_refusal() {
    // It takes the first array after a wait, refuses the second once, and takes all that follows.
    let sbatch = r#"echo call >>../calls; calls=$(wc -l <../calls | tr -d ' ')
        [ "$calls" != 1 ] || echo 'sleeping and retrying' >&2
        [ "$calls" != 2 ] && echo "$calls""#;
    let out = slurm(&cluster(sbatch), "", 1002).out(0);
    assert!(out.contains("Submitted 1002 of 1002") && out.contains("will merge"), "{out}");
}
