; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -filetype=obj < %s \
; RUN:   | llvm-readelf --notes - | FileCheck %s

; Assembly makes the usage of a callee that is never emitted depend on two
; symbols that are defined later. Both count.

; CHECK: .name: first_is_larger
; CHECK: .vgpr_count:
; CHECK-SAME: {{ 100$}}
; CHECK: .name: second_is_larger
; CHECK: .vgpr_count:
; CHECK-SAME: {{ 100$}}

module asm ".irp f, first, second"
module asm ".irp r, num_agpr, numbered_sgpr, num_named_barrier, private_seg_size, uses_vcc, uses_flat_scratch, has_dyn_sized_stack, has_recursion, has_indirect_call"
module asm ".set \5Cf\5C().\5Cr, 0"
module asm ".endr"
module asm ".endr"
module asm ".set first.num_vgpr, max(large, small)"
module asm ".set second.num_vgpr, max(small, large)"

define available_externally void @first() norecurse {
  ret void
}

define available_externally void @second() norecurse {
  ret void
}

define amdgpu_kernel void @first_is_larger() {
  call void @first()
  ret void
}

define amdgpu_kernel void @second_is_larger() {
  call void @second()
  ret void
}

define void @definitions() {
  call void asm sideeffect ".set large, 100\0A.set small, 60", ""()
  ret void
}
