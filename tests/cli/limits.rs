//! The limits that a shell or a batch system sets.

use super::*;

fn under(limit: &str, arguments: &str) -> Ended {
    in_shell(Path::new("."), &format!("{limit} && exec \"$0\" {arguments}"))
}

#[test]
fn a_limit_on_address_space_or_data_starts_fewer_threads() {
    for (limit, asked, started) in
        [("-v 500000", 8, 3), ("-v 300000", 16, 1), ("-v 1000000", 64, 8), ("-d 100000", 64, 15)]
    {
        for method in ["auto", "bitmask"] {
            let arguments = format!("16 -t {asked} --method {method} --json");
            let json = under(&format!("ulimit {limit}"), &arguments).json(0);
            assert_eq!(json["solutions"], "14772512");
            assert!(json["threads"].as_u64().unwrap() <= started, "{limit}: {json}");
        }
    }
}

#[test]
fn a_count_that_cannot_fit_a_limit_is_refused_with_nine_tenths_of_it() {
    for limit in [
        "ulimit -d 30720",
        "ulimit -m 10240",
        "export SLURM_MEM_PER_NODE=10 SLURM_CPUS_ON_NODE=4",
        "export SLURM_MEM_PER_NODE=0 SLURM_MEM_PER_CPU=10",
        "export SLURM_MEM_PER_CPU=2 SLURM_CPUS_ON_NODE=9 SLURM_CPUS_PER_TASK=5",
        "export SLURM_MEM_PER_CPU=2 SLURM_CPUS_ON_NODE=5",
    ] {
        under(limit, "19 -t 1 -q").says(1, &["needs at least", "only 9.0 MiB"]);
    }
}

#[test]
fn a_sweep_records_the_threads_that_ran_and_still_resumes() {
    let folder = tempfile::tempdir().unwrap();
    let sweep =
        r#"ulimit -v 500000; "$0" sweep --sizes 8 -t 1,8,4096 --methods bitmask --repeats 1"#;
    in_shell(folder.path(), sweep).says(0, &["Up to 2 runs to do"]);
    in_shell(folder.path(), sweep).says(0, &["Up to 0 runs to do"]);
    let point = &run_in(folder.path(), "report --json").json(0)["series"][0]["points"][1];
    let [speed_up, efficiency] =
        ["speed_up", "efficiency"].map(|field| point[field].as_f64().unwrap());
    assert!(point["peak_memory_bytes"].is_u64() && point["cpu_seconds"].is_f64(), "{point}");
    assert!(point["threads"] == 3 && (speed_up / efficiency - 3.0).abs() < 1e-9, "{point}");
}
