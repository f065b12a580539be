//! When a subtotal counts as confirmed.
//!
//! There is one form of evidence: a method gave a unit some subtotal. Each record of a count or of a
//! saved audit is such evidence, and so is each finding of any other audit. All go into one
//! [`Ledger`], which takes only equal subtotals for a unit, and notes who gave them.

use std::sync::LazyLock;

use crate::error::Error;
use crate::method::Method;

/// Each method has a bit in a subtotal's `methods`. That of `auto` stands for all that are not known.
const UNKNOWN: u8 = 1 << Method::Auto as u8;
const _: () = assert!(Method::ALL.len() <= u8::BITS as usize);

/// The bits of the methods that can count a unit. Any other name says no more than none.
static KNOWN: LazyLock<u8> = LazyLock::new(|| {
    Method::ALL.iter().map(|&method| u8::from(method.kernel().is_some()) << method as u8).sum()
});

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

/// The units in a page of a ledger. A page holds only those that have a record, since a plan may
/// have a hundred million units and a file only one in a thousand. One map of all the records would
/// take three times the memory.
const PAGE: u64 = 1 << u8::BITS;

/// Without padding it takes ten bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, packed)]
struct Subtotal {
    /// Its unit's place in the page, by which that is sorted.
    place: u8,
    thirds: u64,
    methods: u8,
}

/// The subtotal of each unit that has a record, and the methods that gave it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ledger {
    pages: Vec<Vec<Subtotal>>,
}

impl Ledger {
    /// Enters a subtotal, unless the unit has a different one. Tells whether it did.
    pub(super) fn enter(&mut self, unit: u64, thirds: u64, method: Option<Method>) -> bool {
        let (page, place) = ((unit / PAGE) as usize, unit as u8);
        self.pages.resize(self.pages.len().max(page + 1), vec![]);
        let page = &mut self.pages[page];
        let found = page.binary_search_by_key(&place, |subtotal| subtotal.place);
        let index = found.unwrap_or_else(|index| {
            page.insert(index, Subtotal { place, thirds, methods: 0 });
            index
        });
        let known = &mut page[index];
        if known.thirds == thirds {
            let bit = method.map_or(0, |method| 1 << method as u8) & *KNOWN;
            known.methods |= if bit == 0 { UNKNOWN } else { bit };
        }
        known.thirds == thirds
    }

    fn get(&self, unit: u64) -> Option<Subtotal> {
        let page = self.pages.get(usize::try_from(unit / PAGE).ok()?)?;
        Some(page[page.binary_search_by_key(&(unit as u8), |subtotal| subtotal.place).ok()?])
    }

    /// Whether this unit has a record.
    pub fn has(&self, unit: u64) -> bool {
        self.get(unit).is_some()
    }

    /// Its subtotal in thirds of a solution, if it has a record.
    pub fn thirds(&self, unit: u64) -> Option<u128> {
        self.get(unit).map(|subtotal| subtotal.thirds.into())
    }

    /// The methods that gave it that subtotal. Format 1 names none.
    pub fn methods(&self, unit: u64) -> Vec<Method> {
        let known = self.method_bits(unit) & !UNKNOWN;
        Method::ALL.iter().copied().filter(|&method| known & 1 << method as u8 != 0).collect()
    }

    pub(super) fn method_bits(&self, unit: u64) -> u8 {
        self.get(unit).map_or(0, |subtotal| subtotal.methods)
    }

    /// The units that have a record, in order.
    pub(super) fn units(&self) -> impl Iterator<Item = u64> {
        self.pages.iter().zip(0..).flat_map(|(page, index)| {
            page.iter().map(move |subtotal| index * PAGE + u64::from(subtotal.place))
        })
    }

    pub(super) fn len(&self) -> u64 {
        self.pages.iter().map(|page| page.len() as u64).sum()
    }

    /// Fewer than 2⁶⁴ subtotals, each below 2⁶⁴, so the sum cannot wrap.
    pub(super) fn sum(&self) -> u128 {
        self.pages.iter().flatten().map(|subtotal| u128::from(subtotal.thirds)).sum()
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
        let Some(Subtotal { thirds: recorded, .. }) = self.get(unit) else { return Ok(()) };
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
        for Subtotal { thirds, methods, .. } in units.into_iter().filter_map(|unit| self.get(unit))
        {
            support.recorded += 1;
            // The rule. A method that is not known may be one of the known ones again.
            match (methods & !UNKNOWN).count_ones() {
                2.. => {
                    support.confirmed += 1;
                    confirmed_thirds += u128::from(thirds);
                }
                1 if methods & UNKNOWN != 0 => support.method_unknown += 1,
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

#[test]
fn only_two_known_methods_confirm_a_subtotal() {
    let (stars, join) = (Some(Method::ColorStars), Some(Method::ColorJoin));
    for (methods, confirmed, method_unknown) in [
        (&[stars, stars][..], 0, 0),
        (&[None, None], 0, 0),
        (&[None, stars], 0, 1),
        (&[Some(Method::Auto), stars], 0, 1),
        (&[Some(Method::Array), stars], 0, 1),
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

#[test]
fn a_ledger_keeps_scattered_records_in_order_and_in_little_memory() {
    for (stride, most_bytes) in [(1, 11), (7, 20), (512, 40)] {
        let (mut ledger, records) = (Ledger::default(), 3000);
        for record in crate::method::scatter(records) {
            assert!(ledger.enter(stride * record, record, None));
        }
        assert!(ledger.units().eq((0..records).map(|record| stride * record)));
        assert!(ledger.units().all(|unit| ledger.thirds(unit) == Some((unit / stride).into())));
        let bytes = ledger.pages.iter().map(Vec::capacity).sum::<usize>() * size_of::<Subtotal>();
        assert!(bytes as u64 <= most_bytes * ledger.len(), "{stride}: {bytes}");
    }
}
