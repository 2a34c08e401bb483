//! Modules, memory and launches, on the simulator or on Level Zero. A [`Session`] holds all the state, reads no
//! environment and prints nothing, so that each interface for host programs can be a thin layer over it.
//!
//! ```
//! use genx_launch::{KernelArgument, KernelLaunch, ModuleCode, ModuleImage, Session, SimulatorSettings};
//!
//! let program = genx_visa::parse(
//!     ".kernel store
//!     .decl to v_type=G type=uq num_elts=1 align=GRF
//!     .decl value v_type=G type=ud num_elts=1 align=GRF
//!     .input to offset=128 size=8
//!     mov (M1_NM, 1) value(0,0)<1> 7:ud
//!     lsc_store.ugm (M1_NM, 1) flat[to]:a64 value:d32
//!     ret (M1, 1)",
//! )?;
//! let (mut session, device) = (Session::on_simulator(SimulatorSettings::default()), genx_visa::Device::by_name("pvc")?);
//! let module = session.load(ModuleImage { device, registers: 128, code: ModuleCode::Visa(program) })?;
//! let buffer = session.allocate(4, false)?;
//! let arguments = vec![KernelArgument::Value(buffer.to_le_bytes().into())];
//! session.launch(KernelLaunch { module, kernel: "store", groups: [1; 3], threads: [1; 3], arguments }, &mut vec![])?;
//!
//! let mut result = 0_u32;
//! // SAFETY: `result` has those four bytes, and nothing else refers to it.
//! unsafe { session.copy(&raw mut result as usize, buffer, 4) }?;
//! assert_eq!(result, 7);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod backend;
mod error;
mod level_zero;
mod request;
mod session;
mod simulator;

pub use error::SessionError;
pub use request::{Address, KernelArgument, KernelLaunch, ModuleCode, ModuleId, ModuleImage};
pub use session::Session;
pub use simulator::SimulatorSettings;

type Result<T = (), E = SessionError> = std::result::Result<T, E>;
