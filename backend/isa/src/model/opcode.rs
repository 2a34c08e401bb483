//! Opcodes, and the functions that some of them take.

use genx_device::keywords;

keywords! {
    pub enum Opcode {
        Illegal = "illegal",
        Nop = "nop",
        Sync = "sync",

        Mov = "mov",
        Movi = "movi",
        Smov = "smov",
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
        Divide = "fdiv",
        Pow = "pow",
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
