//! What a client other than the `mgpu` library may rely on. The tests of whole programs cover Level Zero.
#![allow(unsafe_code)]

use genx_diagnostics::ErrorKind;
use genx_launch::*;
use genx_simulator::{Checks, FindingKind};
use genx_visa::Device;

/// `count` adds one to a global, and stores the sum. `place` stores where its two shared arrays are.
const KERNELS: &str = r#"//.genx_global "total" variable size=4 align=4
.kernel count
.decl to v_type=G type=uq num_elts=1 align=GRF
.decl at v_type=G type=uq num_elts=1 align=GRF
.decl sum v_type=G type=ud num_elts=1 align=GRF
.input to offset=128 size=8
faddr "total" at(0,0)<1>
lsc_load.ugm (M1_NM, 1) sum:d32 flat[at]:a64
add (M1_NM, 1) sum(0,0)<1> sum(0,0)<0;1,0> 1:ud
lsc_store.ugm (M1_NM, 1) flat[at]:a64 sum:d32
lsc_store.ugm (M1_NM, 1) flat[to]:a64 sum:d32
ret (M1, 1)
.kernel place
.decl to v_type=G type=uq num_elts=1 align=GRF
.decl first v_type=G type=ud num_elts=1 align=dword
.decl second v_type=G type=ud num_elts=1 align=dword
.decl both v_type=G type=ud num_elts=2 align=GRF
.input to offset=128 size=8
.input first offset=136 size=4
.input second offset=140 size=4
.kernel_attr SLMSize=1
mov (M1_NM, 1) both(0,0)<1> first(0,0)<0;1,0>
mov (M1_NM, 1) both(0,1)<1> second(0,0)<0;1,0>
lsc_store.ugm (M1_NM, 1) flat[to]:a64 both:d32x2t
ret (M1, 1)"#;

/// A session with [`KERNELS`], and 8 bytes of device memory.
struct Client {
    session: Session,
    module: ModuleId,
    buffer: Address,
}

impl Client {
    fn new() -> Self {
        let mut settings = SimulatorSettings::default();
        (settings.checks, settings.profiles) = (Checks::ALL, true);
        let mut session = Session::on_simulator(settings);
        Self { module: session.load(image()).unwrap(), buffer: session.allocate(8, false).unwrap(), session }
    }

    fn request(&self, kernel: &'static str, threads: u32, shared: &[u32]) -> KernelLaunch<'static> {
        let shared = shared.iter().map(|&bytes| KernelArgument::Shared { bytes });
        let arguments = [KernelArgument::Value(self.buffer.to_le_bytes().into())].into_iter().chain(shared).collect();
        KernelLaunch { module: self.module, kernel, groups: [1; 3], threads: [threads, 1, 1], arguments }
    }

    fn run(&mut self, kernel: &'static str, threads: u32, shared: &[u32]) -> Result<[u32; 2], SessionError> {
        self.session.launch(self.request(kernel, threads, shared), &mut vec![])?;
        let mut result = [0; 2];
        // SAFETY: `result` has those bytes.
        unsafe { self.session.copy(&raw mut result as Address, self.buffer, 8) }.map(|()| result)
    }
}

fn image() -> ModuleImage {
    let code = ModuleCode::Visa(genx_visa::parse(KERNELS).unwrap());
    ModuleImage { device: Device::by_name("pvc").unwrap(), registers: 256, code }
}

#[test]
fn globals_last_as_long_as_their_module_and_sessions_share_nothing() {
    let [mut first, mut second] = [(); 2].map(|()| Client::new());
    let count = |client: &mut Client| client.run("count", 1, &[]).unwrap()[0];
    assert_eq!([count(&mut first), count(&mut first), count(&mut second)], [1, 2, 1]);

    first.session.unload(first.module).unwrap();
    let again = first.session.load(image()).unwrap();
    assert_eq!(first.run("count", 1, &[]).unwrap_err().told_of("it").to_string(), "error: it is not loaded");
    first.module = again;
    assert_eq!(count(&mut first), 1);
}

#[test]
fn shared_arrays_follow_the_memory_of_the_kernel() {
    assert_eq!(Client::new().run("place", 1, &[100, 4]), Ok([1024, 1152]));
}

#[test]
fn the_caller_gets_the_findings_and_the_profile() {
    let (mut client, mut findings) = (Client::new(), vec![]);
    assert!(client.session.is_unwritten(client.buffer, 8));
    let profile = client.session.launch(client.request("count", 2, &[]), &mut findings).unwrap().unwrap();
    assert_eq!((profile.instructions, findings[0].kind), (12, FindingKind::Race));
    assert_eq!([0, 4].map(|offset| client.session.is_unwritten(client.buffer + offset, 4)), [false, true]);
    assert!(!client.session.note_host_access(client.buffer));
}

#[test]
fn each_refusal_has_its_kind() {
    use ErrorKind::*;
    let mut client = Client::new();
    assert!(matches!(client.run("count", 33, &[]), Err(SessionError::GroupSize(_))));
    let cases = [
        (client.run("absent", 1, &[]).map(drop), BadInput, "it has no kernel 'absent'"),
        (client.run("count", 33, &[]).map(drop), Limit, "at most 32 threads, not 33"),
        (client.run("place", 1, &[64 << 10; 2]).map(drop), Limit, "needs 1024 bytes of shared local memory and 131072"),
        (client.run("place", 1, &[4]).map(drop), BadInput, "kernel 'place' takes 3 arguments, not 2"),
        (client.session.allocate(usize::MAX, true).map(drop), Limit, "it cannot allocate"),
        (client.session.free(client.buffer + 4), BadInput, "it is given memory that is not allocated"),
        // SAFETY: the range starts in an allocation.
        (unsafe { client.session.fill(client.buffer + 4, &[0; 4], 2) }, BadInput, "it writes 8 bytes at offset 4"),
    ];
    for (outcome, kind, message) in cases {
        let error = outcome.unwrap_err().told_of("it");
        assert!(error.kind() == kind && error.to_string().contains(message), "{message}: {error:?}");
    }
}
