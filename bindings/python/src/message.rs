//! What goes through a pipe between Python and a worker: strings of bytes, and last some JSON that names them by index.
//!
//! Their count comes first, and each has its length before it, in 64 bits.

use std::{
    io::{self, Read, Write},
    mem,
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Part(usize);

#[derive(Default)]
pub struct Parts(Vec<Vec<u8>>);

impl Parts {
    pub fn add(&mut self, bytes: impl Into<Vec<u8>>) -> Part {
        self.0.push(bytes.into());
        Part(self.0.len() - 1)
    }

    pub fn take(&mut self, part: Part) -> Vec<u8> {
        mem::take(&mut self.0[part.0])
    }

    /// For a value that Python only keeps, and hands to another worker.
    pub fn add_opaque(&mut self, value: &impl Serialize) -> Part {
        self.add(postcard::to_allocvec(value).expect("it is plain data"))
    }

    pub fn take_opaque<T: DeserializeOwned>(&mut self, part: Part) -> T {
        postcard::from_bytes(&self.take(part)).expect("a worker of this build has written it")
    }

    pub fn read<Head: DeserializeOwned>(mut pipe: impl Read) -> io::Result<(Head, Self)> {
        let read_part = |pipe: &mut dyn Read| {
            let mut bytes = vec![0; read_count(pipe)?];
            pipe.read_exact(&mut bytes).map(|()| bytes)
        };
        let mut parts = (0..read_count(&mut pipe)?).map(|_| read_part(&mut pipe)).collect::<io::Result<Vec<_>>>()?;
        Ok((serde_json::from_slice(&parts.pop().unwrap_or_default())?, Self(parts)))
    }

    pub fn write(mut self, head: &impl Serialize, mut pipe: impl Write) -> io::Result<()> {
        self.add(serde_json::to_vec(head)?);
        pipe.write_all(&self.0.len().to_le_bytes())?;
        for part in self.0 {
            pipe.write_all(&part.len().to_le_bytes())?;
            pipe.write_all(&part)?;
        }
        pipe.flush()
    }
}

fn read_count(pipe: &mut dyn Read) -> io::Result<usize> {
    let mut bytes = [0; _];
    pipe.read_exact(&mut bytes).map(|()| usize::from_le_bytes(bytes))
}
