; Buffers, images and samplers are described and numbered as when Intel's compiler reads the same kernel.

; DEFINE: %{ocloc} = ocloc
; DEFINE: %{device} =
; DEFINE: %{compare} = rm -rf out && genx-translate %s --device %{device} --ocloc %{ocloc} --emit zebin -o ours \
; DEFINE:   && %{ocloc} compile -llvm_input -file k.bc -device %{device} -options -vc-codegen --format zebin \
; DEFINE:     -out_dir out -output binary -output_no_suffix -q \
; DEFINE:   && find out -name binary.bin -exec mv {} out/binary ";" \
; DEFINE:   && llvm-objcopy --dump-section .ze_info=ours.yaml ours /dev/null \
; DEFINE:   && llvm-objcopy --dump-section .ze_info=intel.yaml out/binary /dev/null \
; DEFINE:   && diff ours.yaml intel.yaml && grep -c bti_value ours.yaml

; RUN: rm -rf %t && mkdir %t && cd %t && llvm-as-14 %s -o k.bc
; REDEFINE: %{device} = skl
; RUN: %{compare}
; REDEFINE: %{device} = dg2
; RUN: %{compare}
; REDEFINE: %{ocloc} = %current_ocloc
; REDEFINE: %{device} = bmg
; RUN: %if current-ocloc %{ %{compare} %}

target datalayout = "e-p:64:64-i64:64-n8:16:32:64"
target triple = "spir64-unknown-unknown"

define dllexport spir_kernel void @k(
    i32 "VCArgumentKind"="2" "VCArgumentDesc"="image2d_media_block_t read_write" %media,
    i32 "VCArgumentKind"="2" "VCArgumentDesc"="buffer_t read_write" %buffer,
    i32 "VCArgumentKind"="0" %n,
    i32 "VCArgumentKind"="2" "VCArgumentDesc"="image2d_t read_only" %plane,
    i32 "VCArgumentKind"="1" "VCArgumentDesc"="sampler_t" %sampler,
    i32 addrspace(1)* "VCArgumentKind"="0" "VCArgumentDesc"="svmptr_t" %out,
    i32 "VCArgumentKind"="2" "VCArgumentDesc"="image1d_t write_only" %row,
    i32 "VCArgumentKind"="2" "VCArgumentDesc"="image1d_array_t write_only" %rows,
    i32 "VCArgumentKind"="2" "VCArgumentDesc"="image1d_buffer_t read_only" %texels,
    i32 "VCArgumentKind"="2" "VCArgumentDesc"="image2d_array_t read_write" %planes,
    i32 "VCArgumentKind"="2" "VCArgumentDesc"="image3d_t read_only" %volume) "VCFunction" "VCSLMSize"="0" {
  %a = xor i32 %plane, %buffer
  %b = xor i32 %a, %sampler
  %c = xor i32 %b, %n
  store i32 %c, i32 addrspace(1)* %out
  ret void
}
