genx.store <slm,align 4> %small,%large : (i32,i32) -> ()
%small = genx.slm "small" 4 align 4
%large = genx.slm "large" 131068 align 4
