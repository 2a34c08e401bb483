//! Findings and faults name work-items, also where those share a thread.

use super::{numbers, opencl_kernels};
use crate::harness::*;

#[test]
fn races_and_faults_name_their_work_items() {
    // One splits its messages, and the other does not.
    for device in ["dg2", "pvc"] {
        let module = opencl_kernels(device).visa_only();
        // In a full thread the accesses are blocks.
        for size in [32, 6] {
            let kernel = module.clone().named("neighbours").threads([size, 1, 1]);
            let findings = |n: i32| kernel.findings(&[buffer(&numbers(32)), zeros::<i32>(32), value(n)]);
            assert_eq!([findings(0), findings(4)], [[], []]);
            for (n, this, what, other) in
                [(1, 0, "read at offset 4", 1), (2, 0, "read at offset 12", 3), (3, 1, "write at offset 0", 0)]
            {
                let finding = &findings(n)[0];
                assert_contains(&finding.message, what);
                assert_contains(&finding.to_string(), "races with another work-item's write");
                assert_contains(&finding.to_string(), &format!("(group [0, 0, 0], work-item [{this}, 0, 0])"));
                assert_contains(&finding.notes[0].message, &format!("by group [0, 0, 0], work-item [{other}, 0, 0]"));
            }
        }

        let mut indices = [0; 60];
        indices[2 * 20 + 19] = 60;
        let gathers = module.named("gathers").threads([20, 3, 1]);
        assert_contains(&gathers.fault(&[buffer(&indices), zeros::<i32>(60), value(0)]), "work-item [19, 2, 0])");
    }
}
