//! Branches and calls.

use super::*;

#[test]
fn a_switch_and_calls_with_several_returns() {
    let helpers = "define {i32, i1} @classify(i32 %x) {
          entry: switch i32 %x, label %other [i32 -2, label %join  i32 7, label %seven  i32 9, label %join]
          seven: ret {i32, i1} {i32 70, i1 true}
          other: %twice = shl i32 %x, 1
                 br label %join
          dead:  br label %join
          join:  %v = phi i32 [1, %entry], [1, %entry], [%twice, %other], [5, %dead]
                 %r = insertvalue {i32, i1} {i32 poison, i1 false}, i32 %v, 0
                 ret {i32, i1} %r
        }
        define i32 @abandon() { unreachable }";
    let body = "entry: br label %loop
        loop: %i = phi i32 [0, %entry], [%next, %go]
          %from = getelementptr i32, ptr addrspace(1) %in, i32 %i
          %x = load i32, ptr addrspace(1) %from
          %pair = call {i32, i1} @classify(i32 %x)
          %value = extractvalue {i32, i1} %pair, 0
          %flag = extractvalue {i32, i1} %pair, 1
          %never = icmp eq i32 %x, 1000
          br i1 %never, label %stop, label %go
        stop: %none = call i32 @abandon()
          br label %go
        go: %sum = phi i32 [%value, %loop], [%none, %stop]
          %negated = sub i32 0, %sum
          %result = select i1 %flag, i32 %negated, i32 %sum
          %to = getelementptr i32, ptr addrspace(1) %out, i32 %i
          store i32 %result, ptr addrspace(1) %to
          %next = add i32 %i, 1
          %more = icmp ult i32 %next, 4
          br i1 %more, label %loop, label %done
        done:";
    check_llvm(body, helpers, &[9, 7, -2, 21], &[1, -70, 1, 42]);
}

#[test]
fn a_byval_argument_is_a_copy() {
    let helper = "define i32 @bump(ptr byval({i8, i32}) align 4 %p) {
          %field = getelementptr {i8, i32}, ptr %p, i32 0, i32 1
          %old = load i32, ptr %field
          %new = add i32 %old, 1
          store i32 %new, ptr %field
          ret i32 %new
        }";
    let body = "%p = alloca {i8, i32}
        %x = load {i8, i32}, ptr addrspace(1) %in
        store {i8, i32} %x, ptr %p
        %a = call i32 @bump(ptr byval({i8, i32}) align 4 %p)
        %b = call i32 @bump(ptr byval({i8, i32}) align 4 %p)";
    check_llvm(&(body.to_owned() + &stores(&["i32 %a", "i32 %b"])), helper, &[0, 41], &[42, 42]);
}

#[test]
fn helpers_take_memrefs_and_host_code_is_dropped() {
    let source = "module attributes {gpu.container_module} {
        func.func @main() {
          %buffer = memref.alloc() : memref<4xi32>
          vector.print str \"host\"
          return
        }
        gpu.module @m {
          func.func private @fill(%row: memref<?xi32>, %first: i32) -> i32 {
            %c0 = arith.constant 0 : index
            %size = memref.dim %row, %c0 : memref<?xi32>
            %last = affine.for %i = 0 to %size iter_args(%value = %first) -> i32 {
              affine.store %value, %row[%i] : memref<?xi32>
              %next = genx.add %value, %value : i32
              affine.yield %next : i32
            }
            return %last : i32
          }
          gpu.func @k(%which: index, %out: memref<4xi32>) kernel {
            %first = scf.index_switch %which -> i32
              case 2 { %c = arith.constant 3 : i32  scf.yield %c : i32 }
              default { %c = arith.constant 5 : i32  scf.yield %c : i32 }
            %row = memref.cast %out : memref<4xi32> to memref<?xi32>
            %last = func.call @fill(%row, %first) : (memref<?xi32>, i32) -> i32
            affine.store %last, %out[0] : memref<4xi32>
            gpu.return
          }
        }
      }";
    check(source, &[value(2_i64), zeros::<i32>(4)], &[48, 6, 12, 24]);
    check(source, &[value(1_i64), zeros::<i32>(4)], &[80, 10, 20, 40]);
    check(source, &[value((1_i64 << 32) + 2), zeros::<i32>(4)], &[80, 10, 20, 40]);
}

#[test]
fn line_ends_and_names_make_no_difference() {
    let body = "; größe\n%\"größe\" = load i32, ptr addrspace(1) %in\nstore i32 %\"größe\", ptr addrspace(1) %out";
    check(llvm(body, "").replace('\n', "\r\n").trim_end(), &[buffer(&[5]), zeros::<i32>(1)], &[5]);
}
