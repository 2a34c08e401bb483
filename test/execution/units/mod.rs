//! Messages to images and fixed-function units, against results computed here and against Intel's compiler.

mod blocks;
mod fixed;
mod formats;
mod manual;
mod typed;

use std::fmt::Display;

use bytemuck::NoUninit;
use genx_driver::{Encoding, ImageFormat};

use crate::{
    harness::Argument,
    intel,
    text::{intrinsic, type_of},
};

/// An image with that shape, whose last dimension may be its channels.
fn image<T: NoUninit>(pixels: &[T], dimensions: &[u64], encoding: Encoding) -> Argument {
    let bytes = bytemuck::cast_slice(pixels).into();
    Argument::Image { bytes, dimensions: dimensions.into(), format: ImageFormat::new(encoding) }
}

fn lanes(count: usize, element: &str) -> String {
    format!("<{count} x {element}>")
}

/// A kernel in LLVM IR that both compilers read. Its values are written with their types, as in `i32 %x`.
#[derive(Default)]
struct Script {
    parameters: Vec<String>,
    body: Vec<String>,
    declarations: Vec<String>,
}

impl Script {
    fn parameter(&mut self, ty: &str) -> String {
        self.parameters.push(format!("{ty} %p{}", self.parameters.len()));
        self.parameters[self.parameters.len() - 1].clone()
    }

    /// `kind` is such as `image2d`.
    fn image(&mut self, kind: &str) -> String {
        let handle = self.parameter(&format!(r#"i32 "VCArgumentKind"="2" "VCArgumentDesc"="{kind}_t read_write""#));
        format!("i32 {}", handle.rsplit_once(' ').unwrap().1)
    }

    /// Loads a parameter that points to `ty`.
    fn input(&mut self, ty: &str) -> String {
        let pointer = self.parameter(&format!("{ty} addrspace(1)*"));
        self.value(ty, format!("load {ty}, {pointer}, align 16"))
    }

    /// Loads a dword for each lane, and says which are not zero.
    fn mask(&mut self, count: usize) -> String {
        let flags = self.input(&lanes(count, "i32"));
        self.value(&lanes(count, "i1"), format!("icmp ne {flags}, zeroinitializer"))
    }

    /// Stores `value` through a new parameter.
    fn output(&mut self, value: &str) {
        let pointer = self.parameter(&format!("{} addrspace(1)*", type_of(value)));
        self.body.push(format!("store {value}, {pointer}, align 16"));
    }

    fn value(&mut self, ty: &str, instruction: impl Display) -> String {
        let name = format!("%v{}", self.body.len());
        self.body.push(format!("{name} = {instruction}"));
        format!("{ty} {name}")
    }

    /// `arguments` are apart by commas. The name is mangled with the types of the result and of those `overloaded`.
    fn call(&mut self, result: &str, name: &str, arguments: &str, overloaded: &[usize]) -> String {
        let types: Vec<_> = arguments.split(", ").map(type_of).collect();
        let mangled = Some(result).filter(|&ty| ty != "void").into_iter().chain(overloaded.iter().map(|&at| types[at]));
        let mangle = |ty: &str| ty.replace('<', "v").replace(" x ", "").replace('>', "").replace("float", "f32");
        let suffix: String = mangled.map(|ty| format!(".{}", mangle(ty))).collect();
        let (call, declaration) = intrinsic(result, &format!("genx.{name}{suffix}"), arguments.split(", "));
        if !self.declarations.contains(&declaration) {
            self.declarations.push(declaration);
        }
        if result == "void" {
            self.body.push(call);
            return String::new();
        }
        self.value(result, call)
    }

    fn source(&self) -> String {
        intel::kernel(&self.parameters.join(", "), &self.body.join("\n"), &self.declarations.concat())
    }
}
