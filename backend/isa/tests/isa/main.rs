mod encoding;
mod iga;
mod random;
mod timing;

use genx_device::Device;
use genx_isa::Isa;

fn isa(device: &str) -> Isa {
    Isa::of(Device::by_name(device).unwrap()).unwrap()
}
