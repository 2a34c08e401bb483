//! Contexts and their queues. All contexts share the device's memory.

use super::{
    device::{self, DEVICE},
    prelude::*,
};
use crate::schedule::Queue;

pub fn create(driver: &mut Driver, properties: In<isize>, devices: List<Handle>) -> Result<Handle> {
    let devices = devices.read(CL_INVALID_VALUE)?;
    require(!devices.is_empty(), CL_INVALID_VALUE, "a context needs a device")?;
    devices.into_iter().try_for_each(|handle| device::check(driver, handle))?;
    create_from_type(driver, properties, CL_DEVICE_TYPE_GPU)
}

pub fn create_from_type(driver: &mut Driver, properties: In<isize>, types: cl_device_type) -> Result<Handle> {
    device::require_gpu(types)?;
    let end = (!properties.is_null()).then_some(0);
    let properties = properties.properties().into_iter().flatten().chain(end).collect();
    Ok(driver.objects.add(Context { properties }, None))
}

pub fn describe(driver: &mut Driver, context: Handle, query: Query) -> Result {
    let references = driver.objects.entry::<Context>(context)?.references;
    match query.name {
        CL_CONTEXT_REFERENCE_COUNT => query.give(references),
        CL_CONTEXT_NUM_DEVICES => query.give(1_u32),
        CL_CONTEXT_DEVICES => query.give(*DEVICE),
        CL_CONTEXT_PROPERTIES => query.give_all(&driver.objects.get::<Context>(context)?.properties),
        _ => query.unknown(),
    }
}

pub fn create_queue(driver: &mut Driver, context: Handle, device: Handle, properties: u64) -> Result<Handle> {
    driver.objects.get::<Context>(context)?;
    device::check(driver, device)?;
    let unknown = properties & !(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE);
    require(
        unknown == 0,
        CL_INVALID_QUEUE_PROPERTIES,
        format_args!("a queue cannot have the properties {unknown:#x}"),
    )?;
    Ok(driver.objects.add(Queue { properties, fence: None, unfinished: vec![] }, Some(context)))
}

pub fn create_queue_with_properties(
    driver: &mut Driver,
    context: Handle,
    device: Handle,
    list: In<u64>,
) -> Result<Handle> {
    let flags = list.properties().into_iter().find(|[name, _]| *name == u64::from(CL_QUEUE_PROPERTIES));
    create_queue(driver, context, device, flags.map_or(0, |[_, flags]| flags))
}

pub fn describe_queue(driver: &mut Driver, queue: Handle, query: Query) -> Result {
    let references = driver.objects.entry::<Queue>(queue)?.references;
    match query.name {
        CL_QUEUE_REFERENCE_COUNT => query.give(references),
        CL_QUEUE_CONTEXT => query.give(driver.objects.context_of(queue)),
        CL_QUEUE_DEVICE => query.give(*DEVICE),
        CL_QUEUE_DEVICE_DEFAULT => query.give(Handle::NULL),
        CL_QUEUE_PROPERTIES => query.give(driver.objects.get::<Queue>(queue)?.properties),
        _ => query.unknown(),
    }
}
