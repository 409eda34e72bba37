; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s | FileCheck %s

; The call graph does not see through an alias, so @late is emitted after its
; callers. Their usage is unknown until then, and known from then on.

; No name that a module can define stands for the unknown.
module asm ".set amdgpu.incomplete, 0"
module asm ".set .Lincomplete0, 0"

@alias = alias void (), ptr @late

; CHECK-LABEL: {{^}}inner:
; CHECK: .set inner.num_vgpr, max({{[0-9]+}}, late.num_vgpr)
define void @inner() {
  call void @alias()
  ret void
}

; CHECK-LABEL: {{^}}outer:
; CHECK: .set outer.num_vgpr, max({{[0-9]+}}, inner.num_vgpr)
; CHECK: .set outer.has_recursion, or(1, inner.has_recursion)
define void @outer() norecurse {
  call void @inner()
  ret void
}

; That @outer may recurse is enough to decide on a dynamic stack.
; CHECK-LABEL: {{^}}before:
; CHECK: .amdhsa_uses_dynamic_stack 1
; CHECK: ; NumVgprs: before.num_vgpr
define amdgpu_kernel void @before() {
  call void @outer()
  ret void
}

define void @late() norecurse {
  call void asm "", "~{v77}"()
  ret void
}

; CHECK-LABEL: {{^}}after:
; CHECK: ; NumVgprs: 78
define amdgpu_kernel void @after() {
  call void @outer()
  ret void
}

; CHECK:      .name: before
; CHECK:      .vgpr_count:
; CHECK-SAME: {{ 78$}}
