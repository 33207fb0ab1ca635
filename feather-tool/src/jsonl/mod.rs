//! `extract --jsonl`: one thread reads batches, one for each core works on them, and one writes.
//!
//! Batches are dealt and collected in the same rotation, which keeps their order. Each channel holds
//! one batch, which bounds memory.

mod batch;
mod layout;
mod progress;
mod tally;
mod worker;

use std::io::{self, Write};
use std::num::NonZero;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::{panic, thread};

pub use layout::Layout;

use crate::answer::{How, Target};
use crate::arguments::Reading;
use crate::failure::Failure;
use crate::{input, terminal};
use batch::{Batch, Batches};
use progress::Progress;
use tally::Tally;
use worker::{Results, Worker};

pub fn extract(
    reading: &Reading,
    layout: &Layout,
    target: Target,
    how: How,
) -> Result<(), Failure> {
    let batches = Batches::new(input::open(&reading.reply)?, layout.max_line_bytes.get());
    let worker = Worker { target, layout: layout.clone(), how, locale: reading.locale };
    let (mut inboxes, mut outboxes, mut threads) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..thread::available_parallelism().map_or(1, NonZero::get) {
        let (inbox, batches) = mpsc::sync_channel::<Batch>(1);
        let (results, outbox) = mpsc::sync_channel(1);
        let worker = worker.clone();
        threads.push(thread::spawn(move || {
            _ = batches.iter().try_for_each(|batch| results.send(worker.read(&batch)).ok());
            Ok(())
        }));
        inboxes.push(inbox);
        outboxes.push(outbox);
    }
    threads.push(thread::spawn(move || deal(batches, &inboxes)));

    // If the output closes, the threads are not awaited: one may be blocked on the input.
    let tally = collect(outboxes, Progress::new(&reading.reply)).map_err(Failure::writing)?;
    for thread in threads {
        let ending = thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
        ending.map_err(|error| input::fault(&reading.reply, error))?;
    }
    if let Some(first) = tally.first_of_only_bad_lines() {
        return Err(input::fault(&reading.reply, format!("no line holds a reply; {first}")));
    }
    terminal::note(&tally.to_string());
    Ok(())
}

fn deal(mut batches: Batches, inboxes: &[SyncSender<Batch>]) -> io::Result<()> {
    for inbox in inboxes.iter().cycle() {
        let batch = batches.read()?;
        if batch.lines.is_empty() || inbox.send(batch).is_err() {
            break;
        }
    }
    Ok(())
}

fn collect(outboxes: Vec<Receiver<Results>>, mut progress: Progress) -> io::Result<Tally> {
    let (mut output, mut tally) = (io::stdout().lock(), Tally::default());
    for results in outboxes.iter().cycle().map_while(|outbox| outbox.recv().ok()) {
        output.write_all(results.text.as_bytes())?;
        tally.merge(results.tally);
        progress.advance(results.input_bytes, &tally);
    }
    output.flush().map(|()| tally)
}
