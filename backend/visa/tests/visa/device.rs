use genx_visa::{
    Align, Device, Execution, InputKind, Instruction, Kernel, Operation, Program, Type, VariableKind, verify,
};

#[test]
fn an_unknown_device_lists_the_known_ones() {
    let message = Device::by_name("kbl").unwrap_err().to_string();
    assert_eq!(message, "unknown device 'kbl'; the devices are skl, tgllp, dg2, mtl, pvc, bmg, lnl, ptl");
}

#[test]
fn inputs_are_aligned_and_stay_within_registers() {
    use InputKind::*;
    let inputs = [
        (Argument, Type::UB, 1),
        (Argument, Type::UQ, 1),
        (LocalId, Type::UW, 3),
        (Argument, Type::F, 5),
        (Argument, Type::D, 16),
        (PrivateBase, Type::UQ, 1),
    ];
    for (name, offsets) in [("dg2", [64, 72, 32, 96, 128, 192]), ("pvc", [128, 136, 64, 144, 192, 256])] {
        let (device, mut kernel) = (crate::device(name), Kernel::new("k"));
        for (kind, ty, elements) in inputs {
            let variable = kernel.declare(VariableKind::General { ty, elements, align: Align::natural(ty) });
            kernel.add_input(kind, variable, device);
        }
        assert_eq!(kernel.inputs.iter().map(|input| input.offset).collect::<Vec<_>>(), offsets);
        kernel.instructions.push(Instruction::new(Execution::SCALAR, Operation::Return));
        assert_eq!(verify(&Program { kernels: vec![kernel], ..Program::default() }, device), Ok(()));
    }
}
