//! Random right and wrong solvers print in random forms, under labels that are random words.

use fastrand::Rng;
use itertools::Itertools;
use nq_par::Options;
use nq_par::check::{Checker, Report, Total};

/// For each row, the column of its queen. A wrong solver may leave rows out, or leave them empty.
type Rows = Vec<Option<usize>>;

type Print = Box<dyn Fn(&Rows) -> String>;

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

fn numbers(random: &mut Rng) -> Print {
    let (open, close) = pick(random, &[("", ""), ("[", "]"), ("(", ")"), ("{ ", " }")]);
    let (gap, base) = (pick(random, &[" ", ", ", ",", "\t", "", " | "]), random.usize(..2));
    Box::new(move |rows| {
        format!("{open}{}{close}", rows.iter().flatten().map(|row| row + base).join(gap))
    })
}

fn pairs(random: &mut Rng) -> Print {
    let forms = ["(R, C)", "[R,C]", "queen(R,C)", "R:C", "row R, column C", "xR = C;", "FC"];
    let (form, gap) = (pick(random, &forms), pick(random, &[" ", ", ", "\n"]));
    let (base, seed) = (if form == "FC" { 1 } else { random.usize(..2) }, random.u64(..));
    Box::new(move |rows| {
        let pair = |(row, column): (usize, &Option<usize>)| {
            let pair = form.replace('R', &(row + base).to_string());
            let pair = pair.replace('C', &((*column)? + base).to_string());
            Some(pair.replace('F', &char::from(b'a' + row as u8).to_string()))
        };
        let mut pairs = rows.iter().enumerate().filter_map(pair).collect_vec();
        Rng::with_seed(seed).shuffle(&mut pairs);
        pairs.join(gap)
    })
}

fn pictures(random: &mut Rng, n: usize) -> Print {
    let symbols = [
        ["Q", ".", "."],
        ["1", "0", "0"],
        ["X", "-", "-"],
        ["*", "#", "#"],
        ["♛", "□", "■"],
        ["O", "_", "_"],
        ["\x1b[31mQ\x1b[0m", "·", "·"],
        ["@", "+", "."],
    ];
    let [queen, light, dark] = pick(random, &symbols);
    let frames =
        [("", "", ""), ("", " ", ""), ("| ", " | ", " |"), ("[", ", ", "]"), ("|", " ", "|")];
    let (left, gap, right) = pick(random, &frames);
    let (has_labels, is_flat) = pick(random, &[(false, false), (true, false), (false, true)]);
    Box::new(move |rows| {
        let row = |(row, place): (usize, &Option<usize>)| {
            let cell = |column| {
                if *place == Some(column) { queen } else { [light, dark][(row + column) % 2] }
            };
            let label = if has_labels { format!("{} ", row + 1) } else { String::new() };
            format!("{label}{left}{}{right}", (0..n).map(cell).join(gap))
        };
        rows.iter().enumerate().map(row).join(if is_flat { " " } else { "\n" })
    })
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Bug {
    None,
    MovesAQueen,
    Repeats,
    StopsShort,
    Empties,
    Miscounts,
    /// It lists some of the solutions, and has no total.
    GivesUp,
}

/// A word of no language. Its letters differ, or it could be the row of a picture.
fn word(random: &mut Rng) -> String {
    let mut letters = ('a'..='z').collect_vec();
    random.shuffle(&mut letters);
    letters[..random.usize(4..10)].iter().collect()
}

/// One of the `forms`, with a random word for each `W`.
fn line(random: &mut Rng, forms: &[&str]) -> String {
    let parts = pick(random, forms).split('W').map(str::to_owned).collect_vec();
    parts.into_iter().reduce(|text, part| text + &word(random) + &part).unwrap()
}

struct Solver {
    n: usize,
    bug: Bug,
    printed: String,
    /// The option that says where its total is.
    total: Total,
}

fn solver(seed: u64) -> Solver {
    let random = &mut Rng::with_seed(seed);
    let n = random.usize(4..=9);
    let rows = |x: nq_par::Solution| x.rows().iter().map(|&row| Some(row as usize)).collect();
    let mut all: Vec<Rows> = nq_par::solutions(n as u32).unwrap().map(rows).collect();
    let mut total = all.len();
    let bugs = [
        Bug::MovesAQueen,
        Bug::Repeats,
        Bug::StopsShort,
        Bug::Empties,
        Bug::Miscounts,
        Bug::Miscounts,
        Bug::GivesUp,
    ];
    let bug = if random.bool() { Bug::None } else { pick(random, &bugs) };
    let (has_total, some) =
        (bug == Bug::Miscounts || bug != Bug::GivesUp && random.u8(..4) > 0, random.usize(2..12));
    random.shuffle(&mut all);
    all.truncate(match bug {
        Bug::GivesUp if total > 2 => some.min(total - 1),
        Bug::GivesUp => return solver(seed + (1 << 32)),
        Bug::None | Bug::Miscounts if has_total => {
            pick(random, &[0, 1, some, if n < 9 { total } else { 1 }])
        }
        Bug::None => pick(random, &[1, if n < 9 { total } else { 1 }]),
        _ => some,
    });
    let at = random.usize(..all.len().max(1));
    match bug {
        Bug::None | Bug::GivesUp => {}
        Bug::MovesAQueen => all[at][0] = all[at][random.usize(1..n)],
        Bug::Repeats => all.push(all[at].clone()),
        Bug::StopsShort => all[at].truncate(n - 1),
        Bug::Empties => all[at].fill(None),
        Bug::Miscounts => {
            total = pick(random, &[0, 1, n, total / 2, total + 1, 2 * total, 1000 * total])
        }
    }
    // A size of no known name may stand before the solutions, so a total of n can come only after them.
    total += usize::from(total == n && all.is_empty());
    let print = [numbers(random), pairs(random), pictures(random, n)];
    let print = &print[random.usize(..3)];
    // With no heading, an emptied list would leave no trace.
    let headings = ["W #:\n", "W #: ", "[12:00:00] #)\n", "\n", "----------\n"];
    let heading = line(random, &headings[..if bug == Bug::Empties { 3 } else { 5 }]);
    let is_tall = all.iter().any(|rows| print(rows).contains('\n'));
    let heading = if is_tall { heading.replace(": ", ":\n") } else { heading };
    let solution = |(index, rows): (usize, &Rows)| {
        heading.replace('#', &(index + 1).to_string()) + &print(rows) + "\n"
    };
    let solutions = all.iter().enumerate().map(solution).join("");
    let title =
        line(random, &["", "W, n = #\n", "W W #x# W\n", "W W\n"]).replace('#', &n.to_string());
    let stated =
        line(random, &["W = {}", "W W: {}", "{} W W", "W {} W", "Total: {}", "Found {} solutions"]);
    // A statistic may be the right total of a small board by chance.
    let statistic = pick(random, &[2, 4, 10, 17, 2057, 1_204_511]);
    let statistic = (statistic + usize::from(!has_total)).to_string();
    let statistics =
        line(random, &["", "", "", "", "W: 3 ms\n", "W 0.25\n", "W: 12 MB\n", "W: #\n"])
            .replace('#', &statistic);
    let total_line =
        if has_total { stated.replace("{}", &total.to_string()) + "\n" } else { String::new() };
    let is_first = random.u8(..4) == 0 && total != n;
    let [first, second] = if is_first { [total_line, solutions] } else { [solutions, total_line] };
    let printed = [title, first, second, statistics].concat();
    Solver {
        n,
        bug,
        printed,
        total: if has_total { Total::Named(stated.parse().unwrap()) } else { Total::Absent },
    }
}

#[test]
fn a_wrong_solver_never_passes_and_a_right_one_never_fails_and_seldom_needs_an_option() {
    let (mut right, mut with_option, mut unread, mut misjudged) = (0, 0, 0, vec![]);
    for Solver { n, bug, printed, total } in (0..3000).map(solver) {
        let read = |total| {
            Checker::new(n as u32).read_with(printed.as_bytes(), &Options::new(), total).ok()
        };
        let [plain, told] = [&Total::Anywhere, &total].map(read);
        let passes = |report: &Option<Report>| report.as_ref().is_some_and(Report::passes);
        let is_as_owed = if bug == Bug::None {
            let is_wrong = |report: &Report| {
                report.has_wrong_solution() || report.stated.is_some_and(|total| !total.is_right)
            };
            (right, with_option) = (right + 1, with_option + u32::from(!passes(&plain)));
            unread += u32::from(told.is_none());
            !plain.iter().any(is_wrong) && told.iter().all(Report::passes)
        } else {
            !passes(&plain) && (bug == Bug::GivesUp || !passes(&told))
        };
        misjudged.extend(
            (!is_as_owed).then(|| format!("{bug:?} for n={n}, with {total:?}:\n{printed}")),
        );
    }
    misjudged.sort_by_key(String::len);
    assert!(
        misjudged.is_empty(),
        "{} such as\n{}",
        misjudged.len(),
        misjudged.iter().take(15).join("\n")
    );
    assert!(
        10 * with_option <= right && 100 * unread <= right,
        "{with_option} and {unread} of {right}"
    );
}
