//! Integer division by zero, which one of the devices has an instruction for, and only up to 32 bits.

use genx_driver::FindingKind::Division;

use super::Subject;

/// `%x` is 0, 1, 2, ... and `%y` is `%x` less `%n`, in so many `lanes` of `ty`. The body gives `%result`.
fn dividing(lanes: u32, ty: &str, body: &str) -> Subject {
    let resize = match ty {
        "i32" => "bitcast",
        "i64" | "i128" => "sext",
        _ => "trunc",
    };
    let body = format!(
        "%dwords = load W, ptr addrspace(1) %data, align 4
        %one = insertelement W undef, i32 %n, i32 0\n%all = shufflevector W %one, W undef, W zeroinitializer
        %less = sub W %dwords, %all\n%x = {resize} W %dwords to V\n%y = {resize} W %less to V
        {body}\nstore V %result, ptr addrspace(1) %data, align 4"
    );
    Subject::llvm(&body.replace('W', &format!("<{lanes} x i32>")).replace('V', &format!("<{lanes} x {ty}>")), "")
}

#[test]
fn every_kind_of_division_by_zero_is_found() {
    for (ty, lanes) in [("i8", 5), ("i16", 1), ("i32", 1), ("i32", 13), ("i64", 3), ("i128", 2)] {
        for op in ["sdiv", "udiv", "srem", "urem"] {
            let subject = dividing(lanes, ty, &format!("%result = {op} V %x, %y ; here"));
            subject.is_clean(lanes as i32).finds(0, Division, "by zero").finds(lanes as i32 - 1, Division, "by zero");
        }
    }
}

#[test]
fn a_constant_or_uniform_zero_is_found() {
    dividing(4, "i32", "%result = sdiv V %x, zeroinitializer ; here").finds(1, Division, "by zero");
    dividing(2, "i32", "%result = urem V %x, <i32 3, i32 0> ; here").finds(1, Division, "by zero");
    dividing(8, "i32", "%result = udiv V %x, %all ; here").is_clean(1).finds(0, Division, "by zero");
}

#[test]
fn lanes_that_are_masked_off_may_divide_by_zero() {
    for (ty, op) in [("i32", "sdiv"), ("i64", "urem"), ("i16", "srem")] {
        let body = format!(
            "%q = {op} V %x, %y\n%ok = icmp ne V %y, zeroinitializer\n%result = select <7 x i1> %ok, V %q, V %x"
        );
        dividing(7, ty, &body).is_clean(3);
    }
}

#[test]
fn a_division_may_leave_a_loop_ahead_of_its_guard() {
    let body = "%c1 = arith.constant 1 : index\n%c8 = arith.constant 8 : index\n%k = arith.constant 99 : i32
        scf.for %at = %c0 to %c8 step %c1 {
          %old = memref.load %data[%at] : memref<256xi32>
          %is_wanted = arith.cmpi ult, %old, %n : i32
          scf.if %is_wanted {
            %quotient = arith.divui %k, %n : i32
            memref.store %quotient, %data[%at] : memref<256xi32>
          }
        }";
    Subject::mlir("", body).is_clean(0).is_clean(3);
}
