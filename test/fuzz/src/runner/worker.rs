//! The process that runs the cases, so that a crash ends only that.
//!
//! It reads a line of JSON for each case, and answers with another.

use std::{
    env,
    io::{self, BufRead, BufReader, Write},
    panic,
    process::{Child, Command, Stdio},
    sync::{Mutex, mpsc},
    thread,
    time::Duration,
};

use genx_fuzz::{Finding, Outcome, Target};

use super::crash;

/// A worker that is blocked uses no CPU time. This is how much longer than that allowance the parent waits.
const PATIENCE: u32 = 20;

/// The stage or else the cause and the details, and whether the worker ends now.
type Answer = (Result<String, (String, String)>, bool);

/// Where the first panic of this case was. The compiler catches its own, and tells only the message.
static PANICKED_AT: Mutex<Option<String>> = Mutex::new(None);

pub fn serve(target: &Target, seconds: u32) -> io::Result<()> {
    crash::watch(seconds);
    panic::set_hook(Box::new(|panic| {
        let mut place = PANICKED_AT.lock().expect("nothing panics with the lock");
        *place = place.take().or(panic.location().map(ToString::to_string));
    }));
    for line in io::stdin().lines() {
        let (seed, input): (u64, Vec<u8>) = serde_json::from_str(&line?)?;
        crash::allow(seconds);
        let outcome = target.run(seed, &input);
        crash::allow(0);
        let place = PANICKED_AT.lock().expect("nothing panics with the lock").take();
        let panicked = place.map(|place| Finding {
            cause: format!("panic at {place}"),
            details: outcome.clone().err().map(|finding| finding.details).unwrap_or_default(),
        });
        answer(&panicked.map_or(outcome, Err), false);
    }
    Ok(())
}

pub fn answer(outcome: &Outcome, is_last: bool) {
    let outcome = outcome.clone().map(str::to_owned).map_err(|finding| (finding.cause, finding.details));
    let answer: Answer = (outcome, is_last);
    // If the parent is gone, so is standard input.
    let _ = writeln!(io::stdout(), "{}", serde_json::json!(answer));
}

/// Runs cases in a worker, and starts another when one ends.
pub struct Workers {
    target: &'static Target,
    seconds: u32,
    running: Option<Worker>,
}

struct Worker {
    process: Child,
    answers: mpsc::Receiver<Answer>,
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

impl Workers {
    pub fn new(target: &'static Target, seconds: u32) -> Self {
        Self { target, seconds, running: None }
    }

    /// What this process and all its workers have used.
    pub fn cpu_time(&self) -> Duration {
        crash::cpu_time()
            + self.running.as_ref().map_or(Duration::ZERO, |worker| crash::cpu_time_of(worker.process.id()))
    }

    pub fn run(&mut self, seed: u64, input: &[u8]) -> io::Result<Outcome> {
        let mut worker = self.running.take().map_or_else(|| self.start(), Ok)?;
        let request = serde_json::to_string(&(seed, input))? + "\n";
        // This fails only if the worker has ended, and then its status is the finding.
        let _ = worker.process.stdin.as_ref().expect("it is a pipe").write_all(request.as_bytes());
        let outcome = match worker.answers.recv_timeout(Duration::from_secs(self.seconds.into()) * PATIENCE) {
            Ok((outcome, is_last)) => {
                self.running = (!is_last).then_some(worker);
                outcome
            }
            Err(mpsc::RecvTimeoutError::Timeout) => Err((format!("{}: no answer", crash::HANG), String::new())),
            Err(mpsc::RecvTimeoutError::Disconnected) => Err((worker.process.wait()?.to_string(), String::new())),
        };
        let stage = |name| *self.target.stages.iter().find(|&&stage| stage == name).expect("a target lists its stages");
        Ok(outcome.map(stage).map_err(|(cause, details)| Finding { cause, details }))
    }

    fn start(&self) -> io::Result<Worker> {
        let mut command = Command::new(env::current_exe()?);
        command.args([self.target.name, "--worker", "--hang", &self.seconds.to_string()]);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let lines = BufReader::new(process.stdout.take().expect("it is a pipe")).lines().map_while(Result::ok);
        let (sender, answers) = mpsc::channel();
        thread::spawn(move || {
            lines.filter_map(|line| serde_json::from_str(&line).ok()).try_for_each(|answer| sender.send(answer))
        });
        Ok(Worker { process, answers })
    }
}
