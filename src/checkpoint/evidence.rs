//! When a subtotal counts as confirmed.
//!
//! There is one form of evidence: a method gave a unit some subtotal. Each record of a count or of a
//! saved audit is such evidence, and so is each finding of any other audit. All go into one
//! [`Ledger`], which takes only equal subtotals for a unit, and notes who gave them.

use std::collections::BTreeMap;

use crate::error::Error;
use crate::method::Method;

/// The methods that gave a subtotal, with a bit for each, and one for all that are not known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MethodSet(u8);

/// This does not compile if the methods leave no bit for it.
const UNKNOWN: u8 = 1 << Method::ALL.len();

impl MethodSet {
    /// A name such as `auto` says no more than none.
    pub fn with(self, method: Option<Method>) -> Self {
        let known = method.filter(|&method| method.kernel().is_some());
        Self(self.0 | known.map_or(UNKNOWN, |method| 1 << method as u8))
    }

    pub fn contains(self, method: Method) -> bool {
        self.0 & 1 << method as u8 != 0
    }
}

/// How well the subtotals of some units are borne out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Support {
    /// Those of the units that have a record.
    pub recorded: u64,
    /// Those for which two different methods gave the same subtotal.
    pub confirmed: u64,
    /// Those that got the same subtotal twice, but once from a method that is not known, as in a
    /// file of format 1. They are not confirmed.
    pub method_unknown: u64,
    /// The confirmed units' share of all recorded solutions, from 0 to 1. `None` if there are none.
    pub confirmed_share: Option<f64>,
}

/// It has no padding, which keeps a ledger below 40 bytes for each unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, packed)]
struct Subtotal {
    thirds: u64,
    methods: MethodSet,
}

/// The subtotal of each unit that has a record, and the methods that gave it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ledger(BTreeMap<u64, Subtotal>);

impl Ledger {
    /// Enters a subtotal, unless the unit has a different one. Tells whether it did.
    pub(super) fn enter(&mut self, unit: u64, thirds: u64, method: Option<Method>) -> bool {
        let known = self.0.entry(unit).or_insert(Subtotal { thirds, methods: MethodSet(0) });
        if known.thirds == thirds {
            known.methods = known.methods.with(method);
        }
        known.thirds == thirds
    }

    /// Whether this unit has a record.
    pub fn has(&self, unit: u64) -> bool {
        self.0.contains_key(&unit)
    }

    /// Its subtotal in thirds of a solution, if it has a record.
    pub fn thirds(&self, unit: u64) -> Option<u128> {
        self.0.get(&unit).map(|subtotal| subtotal.thirds.into())
    }

    /// The methods that gave it that subtotal. Format 1 names none.
    pub fn methods(&self, unit: u64) -> Vec<Method> {
        let methods = self.method_set(unit);
        Method::ALL.iter().copied().filter(|&method| methods.contains(method)).collect()
    }

    pub(super) fn method_set(&self, unit: u64) -> MethodSet {
        self.0.get(&unit).map_or(MethodSet(0), |subtotal| subtotal.methods)
    }

    /// The units that have a record, in order.
    pub(super) fn units(&self) -> impl Iterator<Item = u64> {
        self.0.keys().copied()
    }

    pub(super) fn len(&self) -> u64 {
        self.0.len() as u64
    }

    /// Fewer than 2⁶⁴ subtotals, each below 2⁶⁴, so the sum cannot wrap.
    pub(super) fn sum(&self) -> u128 {
        self.0.values().map(|subtotal| u128::from(subtotal.thirds)).sum()
    }

    /// Takes in the subtotal that an audit of the same plan `found`. It can bear out a record, but
    /// never stands in for one.
    ///
    /// # Errors
    /// [`Error::Contradicted`] if the record differs.
    pub fn add_finding(
        &mut self,
        unit: u64,
        found: u128,
        method: Option<Method>,
    ) -> Result<(), Error> {
        let Some(&Subtotal { thirds: recorded, .. }) = self.0.get(&unit) else { return Ok(()) };
        if found != recorded.into() {
            return Err(Error::Contradicted { unit, recorded: recorded.into(), found });
        }
        self.enter(unit, recorded, method);
        Ok(())
    }

    /// How well all records are borne out.
    pub fn support(&self) -> Support {
        self.support_of(self.units())
    }

    /// The same for these units. None may be given twice.
    pub fn support_of(&self, units: impl IntoIterator<Item = u64>) -> Support {
        let (mut support, mut confirmed_thirds) = (Support::default(), 0);
        for &Subtotal { thirds, methods } in units.into_iter().filter_map(|unit| self.0.get(&unit))
        {
            support.recorded += 1;
            // The rule. A method that is not known may be one of the known ones again.
            match (methods.0 & !UNKNOWN).count_ones() {
                2.. => {
                    support.confirmed += 1;
                    confirmed_thirds += u128::from(thirds);
                }
                1 if methods.0 & UNKNOWN != 0 => support.method_unknown += 1,
                _ => {}
            }
        }
        Support { confirmed_share: self.share(confirmed_thirds), ..support }
    }

    /// The share of the sum that these thirds make. It is 1 only if they are all of it.
    pub(super) fn share(&self, thirds: u128) -> Option<f64> {
        let all = self.sum();
        let most = if thirds < all { 1f64.next_down() } else { 1.0 };
        (all > 0).then(|| (thirds as f64 / all as f64).min(most))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_two_known_methods_confirm_a_subtotal() {
        let (stars, join) = (Some(Method::ColorStars), Some(Method::ColorJoin));
        for (methods, confirmed, method_unknown) in [
            (&[stars, stars][..], 0, 0),
            (&[None, None], 0, 0),
            (&[None, stars], 0, 1),
            (&[Some(Method::Auto), stars], 0, 1),
            (&[stars, join], 1, 0),
            (&[None, stars, join], 1, 0),
        ] {
            let mut ledger = Ledger::default();
            ledger.enter(0, 6, methods[0]);
            for &method in &methods[1..] {
                ledger.add_finding(0, 6, method).unwrap();
                ledger.add_finding(1, 6, method).unwrap();
            }
            assert!(ledger.add_finding(0, 9, Some(Method::ColorSearch)).is_err());
            let confirmed_share = Some(confirmed as f64);
            let expected = Support { recorded: 1, confirmed, method_unknown, confirmed_share };
            assert_eq!(ledger.support_of(0..2), expected, "{methods:?}");
        }
    }
}
