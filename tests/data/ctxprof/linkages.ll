target triple = "x86_64-unknown-linux-gnu"

declare extern_weak void @absent()

define linkonce_odr void @inline() #0 { ret void }
define weak_odr void @forced() alwaysinline { ret void }
define weak void @overridable() { ret void }
define linkonce void @pinned() noinline { ret void }
define available_externally void @borrowed() { ret void }
define internal void @local() alwaysinline { ret void }

define void @strong() #0 {
  call void @inline() alwaysinline
  call void @forced()
  ret void
}

attributes #0 = { inlinehint nounwind }
