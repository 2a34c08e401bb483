//! Events, and waiting.

use super::prelude::*;
use crate::schedule::{Completion, Event, Queue, now};

pub fn create(driver: &mut Driver, context: Handle) -> Result<Handle> {
    driver.objects.get::<Context>(context)?;
    let event = Event { queue: None, kind: CL_COMMAND_USER, queued: now(), completion: Completion::default() };
    Ok(driver.objects.add(event, Some(context)))
}

pub fn set_status(driver: &mut Driver, event: Handle, status: cl_int) -> Result {
    let event = driver.objects.get::<Event>(event)?;
    require(event.queue.is_none(), CL_INVALID_EVENT, "this is the event of a command")?;
    require(status <= CL_COMPLETE, CL_INVALID_VALUE, "the status must be CL_COMPLETE or an error")?;
    require(event.completion.end(status, now()), CL_INVALID_OPERATION, "the status has been set before")
}

pub fn add_callback(driver: &mut Driver, event: Handle, status: cl_int, callback: Callback) -> Result {
    let completion = driver.objects.get::<Event>(event)?.completion.clone();
    require((CL_COMPLETE..=CL_SUBMITTED).contains(&status), CL_INVALID_VALUE, "no event reaches that status")?;
    driver.schedule.callbacks.push((completion, event, status, callback));
    Ok(())
}

pub fn wait(driver: &mut Driver, events: List<Handle>) -> Result {
    let completion_of = |event| Ok(driver.objects.get::<Event>(event)?.completion.clone());
    driver.schedule.awaited = events.read(CL_INVALID_VALUE)?.into_iter().map(completion_of).collect::<Result<_>>()?;
    Ok(())
}

pub fn finish(driver: &mut Driver, queue: Handle) -> Result {
    let unfinished = driver.objects.get::<Queue>(queue)?.unfinished.iter();
    driver.schedule.awaited.extend(unfinished.filter(|command| command.outcome().is_none()).cloned());
    Ok(())
}

pub fn marker(driver: &mut Driver, queue: Handle, enqueuing: Enqueuing) -> Result {
    driver.enqueue((queue, false), CL_COMMAND_MARKER, enqueuing, |_| Ok(()))
}

pub fn barrier(driver: &mut Driver, queue: Handle, enqueuing: Enqueuing) -> Result {
    driver.enqueue((queue, false), CL_COMMAND_BARRIER, enqueuing, |_| Ok(()))
}

pub fn describe(driver: &mut Driver, handle: Handle, query: Query) -> Result {
    let (references, context) = (driver.objects.entry::<Event>(handle)?.references, driver.objects.context_of(handle));
    let event = driver.objects.get::<Event>(handle)?;
    match query.name {
        CL_EVENT_REFERENCE_COUNT => query.give(references),
        CL_EVENT_CONTEXT => query.give(context),
        CL_EVENT_COMMAND_QUEUE => query.give(event.queue.unwrap_or(Handle::NULL)),
        CL_EVENT_COMMAND_TYPE => query.give(event.kind),
        CL_EVENT_COMMAND_EXECUTION_STATUS => query.give(event.completion.status()),
        _ => query.unknown(),
    }
}

/// They are the simulator's own times, and say nothing of a GPU's.
pub fn describe_times(driver: &mut Driver, event: Handle, query: Query) -> Result {
    let Event { queue, queued, completion, .. } = driver.objects.get(event)?;
    let (queue, queued, outcome) = (*queue, *queued, completion.outcome());
    let properties = queue.map_or(Ok(0), |queue| driver.objects.get::<Queue>(queue).map(|queue| queue.properties))?;
    let outcome = outcome.filter(|_| properties & CL_QUEUE_PROFILING_ENABLE != 0);
    let outcome = outcome.ok_or_else(|| error(CL_PROFILING_INFO_NOT_AVAILABLE, ""))?;
    match query.name {
        CL_PROFILING_COMMAND_QUEUED | CL_PROFILING_COMMAND_SUBMIT => query.give(queued),
        CL_PROFILING_COMMAND_START => query.give(outcome.started),
        CL_PROFILING_COMMAND_END | CL_PROFILING_COMMAND_COMPLETE => query.give(outcome.ended),
        _ => query.unknown(),
    }
}
