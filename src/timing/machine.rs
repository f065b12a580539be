//! Where the runs take place, and which release or build makes them.

use std::collections::HashMap;
use std::rc::Rc;

use super::csv::cell;
use super::row::{Counter, Measured, Provenance, RunRow, SweepRun};

pub struct Machine {
    ours: Rc<Provenance>,
    /// That of each solver, by its name.
    solvers: HashMap<String, Rc<Provenance>>,
}

impl Machine {
    /// It takes the name and the version of each solver that is to be timed.
    pub fn detect(solvers: impl IntoIterator<Item = (String, String)>) -> Self {
        let cpu = Some(cell::text(&nq_par::cpu_model()));
        let of = |version| Rc::new(Provenance { cpu: cpu.clone(), version: Some(version) });
        let solvers = solvers.into_iter().map(|(name, version)| (name, of(version))).collect();
        Self { ours: of(env!("CARGO_PKG_VERSION").to_owned()), solvers }
    }

    /// `None` for a solver that is not being timed.
    pub fn provenance(&self, counter: &Counter) -> Option<&Rc<Provenance>> {
        counter.solver().map_or(Some(&self.ours), |name| self.solvers.get(&**name))
    }

    pub fn row(&self, run: SweepRun, measured: Measured) -> RunRow {
        let provenance = Rc::clone(self.provenance(&run.setting.counter).unwrap_or(&self.ours));
        RunRow { line: 0, run, measured, cores: Some(nq_par::cpus() as u32), provenance }
    }
}
