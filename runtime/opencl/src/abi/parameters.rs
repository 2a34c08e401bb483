//! The arguments of a call, in forms that safe code can use for as long as the call lasts.

use std::{ffi::CStr, marker::PhantomData, mem, ptr};

use bytemuck::{Pod, Zeroable};
use genx_launch::{Address, Session};
use opencl_sys::*;

use super::{Words, table::TABLE};
use crate::error::{Result, error, require};

pub trait Parameter {
    /// # Safety
    /// The next words are what OpenCL's rules ask of the arguments that this stands for.
    unsafe fn take(words: &mut Words) -> Self;
}

/// Implements [`Parameter`] for types that take one word.
macro_rules! one_word {
    ($($(<$generic:ident>)? |$word:ident| -> $type:ty $make:block)*) => {$(
        impl$(<$generic>)? Parameter for $type {
            unsafe fn take(words: &mut Words) -> Self {
                let $word = *words.next().expect("the C function has this argument");
                $make
            }
        }
    )*};
}

one_word! {
    |word| -> usize { word }
    |word| -> u64 { word as u64 }
    |word| -> u32 { word as u32 }
    |word| -> i32 { word as i32 }
    |word| -> bool { word as u32 != 0 }
    |word| -> Handle { Handle(word) }
    |word| -> Pointer { Pointer(word) }
    <T> |word| -> In<T> { In(word, PhantomData) }
    <T> |word| -> Out<T> { Out(word, PhantomData) }
    // SAFETY: it is a C string.
    |word| -> Text { Text(if word == 0 { String::new() } else { unsafe { CStr::from_ptr(word as _) }.to_string_lossy().into() }) }
}

/// Implements [`Parameter`] for structs whose fields are arguments, in their order.
macro_rules! several_words {
    ($($(#[$doc:meta])* pub struct $name:ident$(<$generic:ident>)? { $($visibility:vis $field:ident: $type:ty),* })*) => {$(
        $(#[$doc])*
        pub struct $name$(<$generic>)? { $($visibility $field: $type),* }

        impl$(<$generic>)? Parameter for $name$(<$generic>)? {
            unsafe fn take(words: &mut Words) -> Self {
                // SAFETY: the caller answers for each.
                unsafe { Self { $($field: Parameter::take(words)),* } }
            }
        }
    )*};
}

several_words! {
    pub struct List<T> { count: u32, pub items: In<T> }
    /// The end of each call that enqueues.
    pub struct Enqueuing { pub waits: List<Handle>, pub event: Out<Handle> }
    /// Room for handles or formats, and for their number.
    pub struct Listing<T> { room: u32, items: Out<T>, count: Out<u32> }
    /// The end of each call that asks for information.
    pub struct Query { pub name: u32, pub room: Room }
    /// For an answer, and for its size.
    pub struct Room { bytes: usize, value: Out<u8>, size: Out<usize> }
    /// A function of the program, and what it is to be given.
    #[derive(Clone, Copy)]
    pub struct Callback { function: usize, data: usize }
}

impl<A: Parameter, B: Parameter> Parameter for (A, B) {
    unsafe fn take(words: &mut Words) -> Self {
        // SAFETY: the caller answers for each.
        unsafe { (A::take(words), B::take(words)) }
    }
}

/// The address of a pointer to the table, which is all that the loader wants of an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Handle(usize);

impl Handle {
    pub const NULL: Self = Self(0);

    /// It is never freed, so that a use after its release is an error and no crash.
    pub fn unique() -> Self {
        Self(ptr::from_ref(Box::leak(Box::new(ptr::from_ref(&TABLE.0)))) as usize)
    }
}

pub struct Text(pub String);

/// Points to values, or is null.
pub struct In<T>(usize, PhantomData<T>);

impl<T: Pod> In<T> {
    pub fn is_null(&self) -> bool {
        self.0 == 0
    }

    /// `count` must be what OpenCL's rules say that there is.
    pub fn read(&self, count: usize) -> Result<Vec<T>> {
        require(count == 0 || !self.is_null(), CL_INVALID_VALUE, "a pointer is null")?;
        // SAFETY: the program has passed so many.
        Ok((0..count).map(|index| unsafe { (self.0 as *const T).add(index).read_unaligned() }).collect())
    }

    pub fn get(&self) -> Result<T> {
        Ok(self.read(1)?[0])
    }

    /// The names and values of a list that ends with a zero.
    pub fn properties(&self) -> Vec<[T; 2]> {
        let at = |index: usize| In::<T>(self.0 + index * size_of::<T>(), PhantomData).get().ok();
        let is_name = |name: &T| bytemuck::bytes_of(name).iter().any(|&byte| byte != 0);
        let pair = |index: usize| Some([at(2 * index).filter(is_name)?, at(2 * index + 1)?]);
        if self.is_null() { vec![] } else { (0..).map_while(pair).collect() }
    }
}

impl In<usize> {
    /// What the first of these pointers points to.
    pub fn first<T>(&self) -> Result<In<T>> {
        Ok(In(self.get()?, PhantomData))
    }
}

impl<T: Pod> List<T> {
    pub fn read(&self, code: cl_int) -> Result<Vec<T>> {
        require((self.count == 0) == self.items.is_null(), code, "a list and its length do not agree")?;
        self.items.read(self.count as usize)
    }
}

/// Points to room for a value, or is null.
pub struct Out<T>(usize, PhantomData<T>);

impl<T: Pod> Out<T> {
    pub fn set(&self, value: T) {
        self.set_all(&[value]);
    }

    pub fn set_with(&self, make: impl FnOnce() -> T) {
        if self.0 != 0 {
            self.set(make());
        }
    }

    fn set_all(&self, values: &[T]) {
        if self.0 != 0 {
            // SAFETY: the program has said that there is room.
            unsafe { ptr::copy(values.as_ptr().cast::<u8>(), self.0 as *mut u8, size_of_val(values)) };
        }
    }
}

impl<T: Pod> Listing<T> {
    pub fn is_wanted(&self) -> bool {
        self.items.0 != 0
    }

    pub fn has_room_for(&self, count: usize) -> bool {
        count <= self.room as usize
    }

    pub fn give(&self, items: &[T]) -> Result {
        self.items.set_all(&items[..items.len().min(self.room as usize)]);
        self.count.set(items.len() as u32);
        Ok(())
    }
}

impl Query {
    pub fn give_all<T: Pod>(&self, values: &[T]) -> Result {
        let bytes = bytemuck::cast_slice(values);
        require(
            self.room.value.0 == 0 || bytes.len() <= self.room.bytes,
            CL_INVALID_VALUE,
            "there is too little room for the answer",
        )?;
        self.room.value.set_all(bytes);
        self.room.size.set(bytes.len());
        Ok(())
    }

    pub fn give<T: Pod>(&self, value: T) -> Result {
        self.give_all(&[value])
    }

    pub fn give_text(&self, text: &str) -> Result {
        self.give_all(&[text.as_bytes(), &[0]].concat())
    }

    /// For `CL_PROGRAM_BINARIES`, whose room holds a pointer to the room for the binary.
    pub fn give_through_pointer(&self, bytes: &[u8]) -> Result {
        let pointer = if self.room.value.0 == 0 || self.room.bytes < size_of::<usize>() {
            0
        } else {
            In(self.room.value.0, PhantomData).get()?
        };
        Out(pointer, PhantomData).set_all(bytes);
        self.give(pointer)
    }

    pub fn unknown(&self) -> Result {
        // PyOpenCL asks these of any device, to learn whether it is NVIDIA's or AMD's.
        require(!(0x4000..0x4050).contains(&self.name), CL_INVALID_VALUE, "")?;
        Err(error(CL_INVALID_VALUE, format_args!("the query {:#x} is not supported", self.name)))
    }
}

/// A call of a function of the program.
pub enum Notice {
    About(Callback, Handle),
    Status(Callback, Handle, cl_int),
}

impl Notice {
    pub fn deliver(self) {
        // SAFETY: OpenCL gives the function this type.
        unsafe {
            match self {
                Self::About(Callback { function: 0, .. }, _) | Self::Status(Callback { function: 0, .. }, ..) => {}
                Self::About(it, handle) => {
                    mem::transmute::<usize, extern "C" fn(Handle, usize)>(it.function)(handle, it.data)
                }
                Self::Status(it, handle, status) => {
                    mem::transmute::<usize, extern "C" fn(Handle, cl_int, usize)>(it.function)(handle, status, it.data)
                }
            }
        }
    }
}

/// Memory that a command moves: the program's, which it must keep valid until the command is complete, or the device's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Pointer(Address);

impl Pointer {
    /// The address must be in an allocation of the session.
    pub fn in_device(address: Address) -> Self {
        Self(address)
    }

    pub fn address(self) -> Address {
        self.0
    }

    pub fn present(self) -> Option<Self> {
        (self.0 != 0).then_some(self)
    }

    pub fn required(self) -> Result<Self> {
        self.present().ok_or_else(|| error(CL_INVALID_VALUE, "a pointer is null"))
    }

    pub fn plus(self, offset: usize) -> Self {
        Self(self.0.wrapping_add(offset))
    }

    pub fn copy_from(self, from: Self, bytes: usize, session: &mut Session) -> Result {
        // SAFETY: the session checks a range in its allocations, and the program answers for any other.
        Ok(unsafe { session.copy(self.0, from.0, bytes) }?)
    }

    pub fn fill(self, pattern: &[u8], bytes: usize, session: &mut Session) -> Result {
        // SAFETY: as above.
        Ok(unsafe { session.fill(self.0, pattern, bytes / pattern.len()) }?)
    }
}
