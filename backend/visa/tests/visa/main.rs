mod device;
mod scopes;
mod text;
mod verifier;

use genx_visa::{Device, Program, parse, verify};

/// Views of 1 KB as `ub`, `d` and so on, a second variable, predicates, addresses, surfaces and a sampler.
fn declarations() -> String {
    let mut text = String::from(".decl bytes v_type=G type=ub num_elts=1024 align=GRF\n");
    for ty in genx_visa::Type::ALL.iter().filter(|ty| ty.suits_variables()) {
        text += &format!(".decl v{ty} v_type=G type={ty} num_elts={} alias=<bytes, 0>\n", 1024 / ty.bytes());
    }
    text + ".decl small v_type=G type=ud num_elts=4 align=dword
.decl p8 v_type=P num_elts=8
.decl p32 v_type=P num_elts=32
.decl a4 v_type=A num_elts=4
.decl t2 v_type=T num_elts=2
.decl s1 v_type=S num_elts=1
"
}

/// A kernel with [`declarations`] and `lines`, then the label `end`, and a function `callee`.
fn program(lines: &str) -> Program {
    let callee = ".global_function callee\n.kernel_attr ArgSize=2\n.kernel_attr RetValSize=1\nfret (M1, 16)";
    parse(&format!(".kernel k\n{}{lines}\nend:\nret (M1, 1)\n{callee}", declarations()))
        .unwrap_or_else(|error| panic!("{lines}: {error}"))
}

fn device(name: &str) -> &'static Device {
    Device::by_name(name).unwrap()
}

/// Each line of `forms.txt`: the devices on which an instruction is legal, and the instruction as we print it.
fn forms() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("forms.txt").lines().map(|line| line.split_once(" | ").unwrap())
}

#[test]
fn each_form_is_legal_on_exactly_its_devices() {
    for (devices, form) in forms() {
        for device in Device::all() {
            let expected = devices == "all" || devices.split(' ').any(|name| name == device.name);
            let result = verify(&program(form), device);
            assert_eq!(result.is_ok(), expected, "{form} on {}: {result:?}", device.name);
        }
    }
}
