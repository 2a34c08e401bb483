//! What a program has besides computation.

mod assembly;
mod composite;
mod globals;
mod printf;
