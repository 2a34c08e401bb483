//! What a program has handles to.

use std::collections::HashMap;

use opencl_sys::*;

use crate::{
    abi::{Callback, Handle},
    api::{kernels::Kernel, memory::Memory, programs::Program},
    error::{Result, error},
    schedule::{Event, Queue},
};

pub struct Context {
    pub properties: Vec<isize>,
}

pub struct Sampler;

/// A kind of [`Object`].
pub trait Kind: Sized {
    /// For a handle to something else.
    const INVALID: (cl_int, &str);

    fn wrap(self) -> Object;
    fn within(object: &mut Object) -> Option<&mut Self>;
}

macro_rules! kinds {
    ($($kind:ident $code:ident $name:literal,)*) => {
        pub enum Object { $($kind(Box<$kind>),)* }

        $(impl Kind for $kind {
            const INVALID: (cl_int, &str) = ($code, $name);

            fn wrap(self) -> Object { Object::$kind(self.into()) }
            fn within(object: &mut Object) -> Option<&mut Self> {
                if let Object::$kind(it) = object { Some(it) } else { None }
            }
        })*
    };
}

kinds! {
    Context CL_INVALID_CONTEXT "context",
    Queue CL_INVALID_COMMAND_QUEUE "queue",
    Memory CL_INVALID_MEM_OBJECT "buffer or image",
    Sampler CL_INVALID_SAMPLER "sampler",
    Program CL_INVALID_PROGRAM "program",
    Kernel CL_INVALID_KERNEL "kernel",
    Event CL_INVALID_EVENT "event",
}

pub struct Entry {
    pub object: Object,
    pub references: u32,
    /// What it was made in or from, which it keeps alive. Only a context has none.
    pub parent: Option<Handle>,
    pub destructors: Vec<Callback>,
}

#[derive(Default)]
pub struct Objects {
    entries: HashMap<Handle, Entry>,
    /// What is released, and may still be used by a command that waits.
    pub released: Vec<(Handle, Entry)>,
}

impl Objects {
    pub fn add(&mut self, object: impl Kind, parent: Option<Handle>) -> Handle {
        parent.and_then(|parent| self.entries.get_mut(&parent)).into_iter().for_each(|parent| parent.references += 1);
        let handle = Handle::unique();
        self.entries.insert(handle, Entry { object: object.wrap(), references: 1, parent, destructors: vec![] });
        handle
    }

    pub fn entry<T: Kind>(&mut self, handle: Handle) -> Result<&mut Entry> {
        let found =
            self.entries.get_mut(&handle).and_then(|entry| T::within(&mut entry.object).is_some().then_some(entry));
        found.ok_or_else(|| error(T::INVALID.0, format_args!("this is no {}, or one that was released", T::INVALID.1)))
    }

    pub fn get<T: Kind>(&mut self, handle: Handle) -> Result<&mut T> {
        Ok(T::within(&mut self.entry::<T>(handle)?.object).expect("it has that kind"))
    }

    pub fn has_children(&self, handle: Handle) -> bool {
        self.entries.values().any(|entry| entry.parent == Some(handle))
    }

    pub fn context_of(&self, mut handle: Handle) -> Handle {
        while let Some(parent) = self.entries.get(&handle).and_then(|entry| entry.parent) {
            handle = parent;
        }
        handle
    }

    pub fn release(&mut self, handle: Handle) {
        let Some(entry) = self.entries.get_mut(&handle) else { return };
        entry.references -= 1;
        if entry.references == 0 {
            let (handle, entry) = self.entries.remove_entry(&handle).expect("it is there");
            let parent = entry.parent;
            self.released.push((handle, entry));
            parent.into_iter().for_each(|parent| self.release(parent));
        }
    }
}
