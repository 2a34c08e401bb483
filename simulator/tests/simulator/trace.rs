//! Traces and progress.

use std::io;

use genx_simulator::{Checks, Finding, Observer, Step, Traced};

use crate::{Test, on};

#[derive(Default)]
struct Heard {
    steps: Vec<Step>,
    progress: Vec<(u64, u64)>,
    is_closed: bool,
}

impl Observer for Heard {
    fn finding(&mut self, _: Finding) {}

    fn step(&mut self, step: &Step) -> io::Result<()> {
        self.steps.push(step.clone());
        if self.is_closed { Err(io::ErrorKind::BrokenPipe.into()) } else { Ok(()) }
    }

    fn progress(&mut self, done: u64, groups: u64, _: u64) {
        self.progress.push((done, groups));
    }
}

fn trace(test: &Test, lines: &str, whose: &str, mut heard: Heard) -> Vec<Step> {
    let _ = test.observe(lines, &mut heard, |it| (it.checks, it.trace) = (Checks::ALL, Some(whose.parse().unwrap())));
    heard.steps
}

#[test]
fn each_instruction_shows_its_values() {
    let expected: [(_, &[_]); 8] = [
        ("add (4) r_d(0,0)<1> (-)x(0,0)<1;1,0> x(0,2)<0;1,0>", &["x = 0 1 2 3", "x = 2", "r_d <- 2 1 0 -1"]),
        ("cmp.gt (8) p r_d(0,0)<1;1,0> 0:d", &["r_d = 2 1 0 -1 ? ? ? ?", "p <- 1100????"]),
        ("(p) mov (4) y_f(0,0)<1> r_d(0,0)<1;1,0>", &["p = 1100", "r_d = 2 1 . .", "y_f <- 2.0 1.0 . ."]),
        ("and (1) r(0,0)<1> r(0,4)<0;1,0> 0xf0:ud", &["r = ?", "r <- 0x000000?0"]),
        ("addr_add (1) a(0)<1> &x[8] 4:uw", &["a <- &x[12]"]),
        ("lsc_load.ugm (1) r:d32x2t flat[buffer]:a64", &["buffer = 0x27fffffe00", "r <- 1000 1001"]),
        ("lsc_atomic_iadd.ugm (1) y:d32 flat[buffer]:a64 r %null", &["buffer = 0x27fffffe00", "r = 1000", "y <- 1000"]),
        // It is out of bounds.
        ("lsc_load.slm (2) x:d32 flat[r]:a32", &["r = 0x3e8 0x3e9"]),
    ];
    let steps = trace(
        &on("pvc"),
        &expected.map(|(line, _)| line).join("\n").replace("flat[r]", "flat[r+64]"),
        "all",
        Heard::default(),
    );
    assert_eq!(steps.iter().map(|step| &step.values[..]).collect::<Vec<_>>(), expected.map(|(_, values)| values));
}

#[test]
fn padding_is_shown_only_in_whole_elements() {
    let lines = ".decl three v_type=G type=ud num_elts=3 align=GRF
        .decl wide v_type=G type=uq num_elts=1 alias=<three, 0>
        lsc_load_block2d.ugm (1) wide:d32.1x2x1nn flat[buffer,63,0,63,0,0]";
    let steps = trace(&on("pvc"), lines, "all", Heard::default());
    assert_eq!(steps[0].values.last().unwrap(), "wide <- 0x3e9000003e8");
}

#[test]
fn a_trace_can_be_narrowed() {
    let test = Test { groups: [2, 2, 1], threads: [3, 1, 1], ..on("dg2") };
    let threads = |whose| {
        let mut ids: Vec<_> =
            trace(&test, "", whose, Heard::default()).iter().map(|it| (it.group, it.thread)).collect();
        ids.dedup();
        ids
    };
    assert_eq!(threads("1,1/2"), [([1, 1, 0], [2, 0, 0])]);
    assert_eq!(["all", "0,1", "all/1"].map(|whose| threads(whose).len()), [12, 3, 4]);
    assert_eq!(trace(&test, "", "all", Heard { is_closed: true, ..Heard::default() }).len(), 1);
}

#[test]
fn options_are_read_and_written_alike() {
    for text in ["none", "quick", "races", "undefined,races,barriers"] {
        assert_eq!(text.parse::<Checks>().unwrap().to_string(), text);
    }
    assert_eq!("1,2/all".parse::<Traced>().unwrap().to_string(), "1,2,0/all");
    assert!("race".parse::<Checks>().is_err() && "1,2,3,4".parse::<Traced>().is_err());
}

#[test]
fn progress_comes_with_any_number_of_jobs() {
    for jobs in [1, 2] {
        let mut heard = Heard::default();
        let lines =
            "again:\nadd (1) y(0,0)<1> y(0,0)<0;1,0> 1:ud\ncmp.lt (1) p y(0,0)<0;1,0> 9000:ud\n(p) jmp (1) again";
        Test { groups: [40, 1, 1], ..on("dg2") }
            .observe(lines, &mut heard, |it| it.jobs = jobs.try_into().ok())
            .unwrap();
        assert!(heard.progress.is_sorted() && heard.progress.len() > 1, "{:?}", heard.progress);
        assert!(heard.progress.iter().all(|&(done, groups)| done < 40 && groups == 40));
    }
}
