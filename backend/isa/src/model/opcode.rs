//! Opcodes, and the functions that some of them take.

use genx_device::keywords;

keywords! {
    pub enum Opcode {
        Illegal = "illegal",
        Nop = "nop",
        Sync = "sync",

        Mov = "mov",
        Movi = "movi",
        Sel = "sel",
        Csel = "csel",
        Cmp = "cmp",
        Cmpn = "cmpn",

        Not = "not",
        And = "and",
        Or = "or",
        Xor = "xor",
        Bfn = "bfn",
        Shl = "shl",
        Shr = "shr",
        Asr = "asr",
        Rol = "rol",
        Ror = "ror",
        Bfrev = "bfrev",
        Bfe = "bfe",
        Bfi1 = "bfi1",
        Bfi2 = "bfi2",
        Lzd = "lzd",
        Fbh = "fbh",
        Fbl = "fbl",
        Cbit = "cbit",

        Add = "add",
        Add3 = "add3",
        Addc = "addc",
        Subb = "subb",
        Avg = "avg",
        Mul = "mul",
        Mac = "mac",
        Mach = "mach",
        Macl = "macl",
        Mad = "mad",
        Madm = "madm",
        Dp4a = "dp4a",
        Frc = "frc",
        Rndd = "rndd",
        Rndu = "rndu",
        Rnde = "rnde",
        Rndz = "rndz",
        Srnd = "srnd",
        Math = "math",
        Dpas = "dpas",
        Dpasw = "dpasw",

        Jmpi = "jmpi",
        Brd = "brd",
        Brc = "brc",
        If = "if",
        Else = "else",
        Endif = "endif",
        While = "while",
        Break = "break",
        Cont = "cont",
        Halt = "halt",
        Goto = "goto",
        Join = "join",
        Call = "call",
        Calla = "calla",
        Ret = "ret",

        Send = "send",
        Sendc = "sendc",
    }
}

keywords! {
    pub enum MathFunction {
        Inv = "inv",
        Log = "log",
        Exp = "exp",
        Sqrt = "sqt",
        Rsqrt = "rsqt",
        Sin = "sin",
        Cos = "cos",
        /// The quotient, and in the next register the remainder.
        QuotientRemainder = "idiv",
        Quotient = "iqot",
        Remainder = "irem",
        Invm = "invm",
        Rsqtm = "rsqtm",
    }
}

keywords! {
    pub enum SyncFunction {
        Nop = "nop",
        /// Waits until the tokens in the source's bits, or all, have had their sources read.
        AllRead = "allrd",
        AllWritten = "allwr",
        Flush = "flush",
        Fence = "fence",
        Barrier = "bar",
        Host = "host",
    }
}

keywords! {
    /// The unit that a message goes to.
    pub enum SharedFunction {
        Null = "null",
        Sampler = "smpl",
        Gateway = "gtwy",
        DataPort0 = "dc0",
        DataPort1 = "dc1",
        DataPort2 = "dc2",
        ReadOnlyPort = "dcro",
        RenderCache = "rc",
        Urb = "urb",
        ThreadSpawner = "ts",
        MotionEstimation = "vme",
        Refinement = "cre",
        PixelInterpolator = "pixi",
        BindlessDispatch = "btd",
        RayTracing = "rta",
        /// LSC: global memory.
        Untyped = "ugm",
        UntypedLowBandwidth = "ugml",
        /// LSC: images.
        Typed = "tgm",
        /// LSC: shared local memory.
        Shared = "slm",
    }
}

/// How an opcode lays out its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// No operands, and no other field.
    Bare,
    Sync,
    Unary,
    Binary,
    /// Unary or binary, by its function.
    Math,
    Ternary,
    Systolic,
    Branch,
    Send,
}

impl Opcode {
    pub const fn format(self) -> Format {
        use Opcode::*;
        match self {
            Illegal | Nop => Format::Bare,
            Sync => Format::Sync,
            Mov | Not | Bfrev | Lzd | Fbh | Fbl | Cbit | Frc | Rndd | Rndu | Rnde | Rndz => Format::Unary,
            Movi | Sel | Cmp | Cmpn | And | Or | Xor | Shl | Shr | Asr | Rol | Ror | Bfi1 | Add | Addc | Subb | Avg
            | Mul | Mac | Mach | Macl | Srnd => Format::Binary,
            Math => Format::Math,
            Csel | Bfn | Bfe | Bfi2 | Add3 | Mad | Madm | Dp4a => Format::Ternary,
            Dpas | Dpasw => Format::Systolic,
            Jmpi | Brd | Brc | If | Else | Endif | While | Break | Cont | Halt | Goto | Join | Call | Calla | Ret => {
                Format::Branch
            }
            Send | Sendc => Format::Send,
        }
    }

    /// Whether it names a second target, where the lanes that branch run again.
    pub const fn has_uip(self) -> bool {
        matches!(self, Self::Brc | Self::If | Self::Else | Self::Break | Self::Cont | Self::Halt | Self::Goto)
    }

    /// Whether negating a source inverts its bits.
    pub const fn is_logic(self) -> bool {
        matches!(self, Self::Not | Self::And | Self::Or | Self::Xor)
    }

    /// Whether its sources can be negated or made absolute.
    pub const fn takes_modifiers(self) -> bool {
        use Opcode::*;
        !matches!(
            self,
            Bfn | Bfe | Bfi1 | Bfi2 | Bfrev | Cbit | Fbh | Fbl | Addc | Subb | Rol | Ror | Dp4a | Srnd | Dpas | Dpasw
        )
    }
}

impl MathFunction {
    pub const fn is_binary(self) -> bool {
        matches!(self, Self::QuotientRemainder | Self::Quotient | Self::Remainder | Self::Invm)
    }
}
