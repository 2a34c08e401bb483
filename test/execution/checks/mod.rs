//! What the simulator's checks say of compiled kernels: faults at their source lines, and nothing about correct code.

mod alignment;
mod arrays;
mod division;
mod fences;
mod traps;

use genx_driver::{Finding, FindingKind};

use crate::{harness::*, intel};

const DECLARATIONS: &str = "declare <3 x i32> @llvm.genx.local.id.v3i32()
    declare void @llvm.genx.barrier()
    @tile = internal addrspace(3) global [16 x i32] undef, align 16";

/// `body` has the buffer `%data`, the thread's `%id` and its own dword `%mine` of the buffer.
fn source(body: &str) -> String {
    let start = "entry:
        %ids = call <3 x i32> @llvm.genx.local.id.v3i32()
        %id = extractelement <3 x i32> %ids, i32 0
        %mine = getelementptr i32, i32 addrspace(1)* %data, i32 %id";
    intel::kernel("i32 addrspace(1)* %data", &format!("{start}\n{body}"), DECLARATIONS)
}

fn findings(source: &str, threads: u32) -> impl Iterator<Item = Vec<Finding>> {
    ["skl", "dg2", "bmg"].map(device).into_iter().map(move |device| {
        compile(source, device).threads([threads, 1, 1]).findings(&[buffer(&Vec::from_iter(0..64_u32))])
    })
}

#[track_caller]
fn is_clean(threads: u32, body: &str) {
    findings(&source(body), threads).for_each(|findings| assert_eq!(findings, [], "{body}"));
}

/// The first finding must be on the line that ends in `; here`, and its first note on one that ends in `; there`.
#[track_caller]
fn finds(threads: u32, kind: FindingKind, body: &str) {
    let source = source(body);
    let line = |mark| line_of(&source, mark);
    for findings in findings(&source, threads) {
        let Some(first) = findings.first() else { panic!("nothing is found in {body}") };
        let [here, there] = [&first.site, &first.notes[0].site].map(|site| site.location.as_ref().map(|at| at.line));
        assert_eq!((first.kind, here), (kind, line("; here")), "{first:#?}");
        assert!(line("; there").is_none_or(|line| there == Some(line)), "{first:#?}");
    }
}

fn line_of(source: &str, ending: &str) -> Option<u32> {
    source.lines().position(|line| line.ends_with(ending)).map(|index| index as u32 + 1)
}

/// A kernel of MLIR or LLVM IR that takes a buffer of 1 KB and the `i32` `%n`, on devices with each kind of message.
struct Subject {
    source: String,
    kernels: Vec<TestKernel>,
}

impl Subject {
    #[track_caller]
    fn new(source: String) -> Self {
        let kernels = ["tgllp", "dg2", "bmg"].into_iter().map(|name| compile(&source, device(name))).collect();
        Self { source, kernels }
    }

    /// The buffer is `%data`.
    #[track_caller]
    fn llvm(body: &str, rest: &str) -> Self {
        let header = "define spir_kernel void @k(ptr addrspace(1) %data, i32 %n)";
        Self::new(format!("{header} {{\nentry:\n{body}\nret void\n}}\n{rest}"))
    }

    /// `%i` is `%n` as an index.
    #[track_caller]
    fn mlir(attributions: &str, body: &str) -> Self {
        Self::new(format!(
            "gpu.module @m {{ gpu.func @k(%data: memref<256xi32>, %n: i32) {attributions} kernel {{
            %c0 = arith.constant 0 : index\n%i = arith.index_cast %n : i32 to index\n{body}\ngpu.return }} }}"
        ))
    }

    fn threads(self, count: u32) -> Self {
        Self { kernels: self.kernels.into_iter().map(|kernel| kernel.threads([count, 1, 1])).collect(), ..self }
    }

    fn arguments(n: i32) -> [Argument; 2] {
        [buffer(&Vec::from_iter(0..256_u32)), value(n)]
    }

    #[track_caller]
    fn is_clean(&self, n: i32) -> &Self {
        for kernel in &self.kernels {
            assert_eq!(kernel.findings(&Self::arguments(n)), [], "with {n}:\n{}", numbered(&self.source));
        }
        self
    }

    /// The first finding must be on the line that ends in `here`.
    #[track_caller]
    fn finds(&self, n: i32, kind: FindingKind, text: &str) -> &Self {
        for kernel in &self.kernels {
            let findings = kernel.findings(&Self::arguments(n));
            let Some(first) = findings.first() else {
                panic!("nothing is found with {n}:\n{}", numbered(&self.source))
            };
            let line = first.site.location.as_ref().map(|at| at.line);
            assert_eq!((first.kind, line), (kind, line_of(&self.source, "here")), "{first:#?}");
            assert_contains(&first.message, text);
        }
        self
    }

    /// Even without checks, the run must end at the line that ends in `here`.
    #[track_caller]
    fn faults(&self, n: i32, text: &str) -> &Self {
        for kernel in &self.kernels {
            let messages = kernel.fault(&Self::arguments(n));
            assert_contains(&messages, &format!("source:{}:", line_of(&self.source, "here").unwrap()));
            assert_contains(&messages, text);
        }
        self
    }
}

#[test]
fn undef_and_poison_are_followed() {
    for body in [
        "store i32 undef, i32 addrspace(1)* %mine ; here",
        "%sum = add i32 %id, poison ; there\nstore i32 %sum, i32 addrspace(1)* %mine ; here",
        "%lanes = insertelement <4 x i32> undef, i32 %id, i32 0
        %wide = bitcast i32 addrspace(1)* %data to <4 x i32> addrspace(1)*
        store <4 x i32> %lanes, <4 x i32> addrspace(1)* %wide ; here",
        "%slot = alloca i32\n%x = load i32, i32* %slot\nstore i32 %x, i32 addrspace(1)* %mine ; here",
        "%slot = alloca i32\n%x = load i32, i32* %slot\n%c = icmp slt i32 %x, %id
        br i1 %c, label %yes, label %no ; here
        yes:\nstore i32 1, i32 addrspace(1)* %mine\nbr label %no\nno:",
        "%c = icmp eq i32 %id, 9\nbr i1 %c, label %yes, label %no
        yes:\n%x = load volatile i32, i32 addrspace(1)* %data\nbr label %no
        no:\n%y = phi i32 [%x, %yes], [undef, %entry]\nstore i32 %y, i32 addrspace(1)* %mine ; here",
    ] {
        finds(1, FindingKind::Undefined, body);
    }
}

/// An array of which element `%id` is written, and element `read` is stored.
fn array(elements: u32, read: &str) -> String {
    format!(
        "%array = alloca [{elements} x i32]
        %own = getelementptr [{elements} x i32], [{elements} x i32]* %array, i32 0, i32 %id
        store i32 5, i32* %own
        %zero = load i32, i32 addrspace(1)* %data
        %index = add i32 %zero, {read}
        %other = getelementptr [{elements} x i32], [{elements} x i32]* %array, i32 0, i32 %index
        %x = load i32, i32* %other
        store i32 %x, i32 addrspace(1)* %mine ; here"
    )
}

#[test]
fn an_array_is_checked_in_registers_and_in_memory() {
    for elements in [8, 4000] {
        is_clean(1, &array(elements, "0"));
        finds(1, FindingKind::Undefined, &array(elements, "1"));
    }
}

#[test]
fn freeze_defines() {
    is_clean(1, &array(8, "1").replace("%x = load i32, i32* %other", "%y = load i32, i32* %other\n%x = freeze i32 %y"));
    is_clean(
        1,
        "%lanes = insertelement <8 x i32> undef, i32 %id, i32 0
        %less = icmp ult <8 x i32> %lanes, <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8>
        %mask = freeze <8 x i1> %less
        %frozen = freeze <8 x i32> %lanes
        %chosen = select <8 x i1> %mask, <8 x i32> %frozen, <8 x i32> zeroinitializer
        %wide = bitcast i32 addrspace(1)* %data to <8 x i32> addrspace(1)*
        store <8 x i32> %chosen, <8 x i32> addrspace(1)* %wide",
    );
}

fn exchange(between: &str) -> String {
    format!(
        "%own = getelementptr [16 x i32], [16 x i32] addrspace(3)* @tile, i32 0, i32 %id
        store i32 %id, i32 addrspace(3)* %own ; there
        {between}
        %first = getelementptr [16 x i32], [16 x i32] addrspace(3)* @tile, i32 0, i32 0
        %x = load i32, i32 addrspace(3)* %first ; here
        store i32 %x, i32 addrspace(1)* %mine"
    )
}

#[test]
fn a_missing_barrier_is_a_race() {
    is_clean(4, &exchange("fence release\ncall void @llvm.genx.barrier()"));
    finds(4, FindingKind::Race, &exchange(""));
}

#[test]
fn a_barrier_on_each_side_of_a_branch_is_found() {
    let body = "%c = icmp eq i32 %id, 0\nbr i1 %c, label %yes, label %no
        yes:\ncall void @llvm.genx.barrier()\nstore i32 1, i32 addrspace(1)* %mine\nbr label %end
        no:\nstore i32 2, i32 addrspace(1)* %mine\ncall void @llvm.genx.barrier() ; here\nbr label %end\nend:";
    finds(2, FindingKind::Barrier, body);
}

#[test]
fn a_flag_orders_if_it_is_atomic_or_volatile() {
    let handover = |raise: &str, poll: &str| {
        format!(
            "%flag = getelementptr i32, i32 addrspace(1)* %data, i32 32
            %c = icmp eq i32 %id, 1\nbr i1 %c, label %produce, label %spin
            produce:\nstore i32 77, i32 addrspace(1)* %mine ; there\n{raise}\nbr label %end
            spin:\n%seen = {poll}\n%waits = icmp eq i32 %seen, 32\nbr i1 %waits, label %spin, label %consume
            consume:\nfence acquire\n%at = getelementptr i32, i32 addrspace(1)* %data, i32 1
            %x = load i32, i32 addrspace(1)* %at ; here\nstore i32 %x, i32 addrspace(1)* %mine\nbr label %end\nend:"
        )
    };
    let (flag, volatile) = ("i32 addrspace(1)* %flag", "load volatile i32, i32 addrspace(1)* %flag");
    let atomic = &format!("load atomic i32, {flag} acquire, align 4");
    is_clean(2, &handover(&format!("store atomic i32 1, {flag} release, align 4"), atomic));
    is_clean(2, &handover(&format!("fence release\nstore volatile i32 1, {flag}"), volatile));
    finds(2, FindingKind::Race, &handover(&format!("store atomic i32 1, {flag} monotonic, align 4"), atomic));
}

#[test]
fn atomics_that_are_built_from_exchanges_are_clean() {
    is_clean(
        4,
        "%float = bitcast i32 addrspace(1)* %data to float addrspace(1)*
        %a = atomicrmw fadd float addrspace(1)* %float, float 1.0 monotonic
        %bytes = bitcast [16 x i32] addrspace(3)* @tile to i8 addrspace(3)*
        %index = mul i32 %id, 3
        %byte = getelementptr i8, i8 addrspace(3)* %bytes, i32 %index
        store i8 1, i8 addrspace(3)* %byte
        %old = atomicrmw add i8 addrspace(3)* %byte, i8 2 monotonic
        %wide = zext i8 %old to i32
        %out = getelementptr i32, i32 addrspace(1)* %mine, i32 8
        store i32 %wide, i32 addrspace(1)* %out",
    );
}
