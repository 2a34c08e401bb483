//! What a runtime does before a launch: gives globals their memory.

use std::collections::HashMap;

use genx_visa::{Alu, Destination, Device, Global, Opcode, Operation, Program, Source, Type, verify};

use crate::{Buffer, Error, Memory};

/// Moves the globals of `program` into `memory`, and puts their addresses in its code. Launches of the program on that
/// memory then share them.
pub fn load(program: &mut Program, device: &Device, memory: &mut Memory) -> Result<Vec<(Global, Buffer)>, Error> {
    if program.globals.is_empty() {
        return Ok(vec![]);
    }
    verify(program, device).map_err(|error| Error::Illegal(error.into()))?;
    crate::limits::check_globals(&program.globals).map_err(Error::Launch)?;
    let globals = std::mem::take(&mut program.globals);
    let buffers: Vec<_> = globals.iter().map(|global| memory.add_aligned(&global.image(), global.align)).collect();
    let addresses: HashMap<_, _> =
        globals.iter().zip(&buffers).map(|(global, buffer)| (&global.name, buffer.address())).collect();
    for (global, &buffer) in globals.iter().zip(&buffers).filter(|(global, _)| !global.pointers.is_empty()) {
        let mut image = global.image();
        for pointer in &global.pointers {
            let place = image[pointer.offset as usize..].first_chunk_mut().expect("a verified pointer");
            *place = u64::from_le_bytes(*place).wrapping_add(addresses[&pointer.target]).to_le_bytes();
        }
        memory.overwrite(buffer, &image);
    }
    let bodies = program.kernels.iter_mut().chain(program.functions.iter_mut().map(|function| &mut function.body));
    for instruction in bodies.flat_map(|body| &mut body.instructions) {
        if let Operation::FunctionAddress { function, destination } = &instruction.operation
            && let Some(&address) = addresses.get(function)
        {
            let (destinations, sources) =
                (vec![Destination::direct(*destination, 1)], vec![Source::immediate(Type::UQ, address)]);
            instruction.operation = Operation::Alu(Alu { opcode: Opcode::Mov, saturate: false, destinations, sources });
        }
    }
    Ok(globals.into_iter().zip(buffers).collect())
}
