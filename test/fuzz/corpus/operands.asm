=r,r,i,cr
($3) add (M1, 8) $0 $1 $2
// -----
=&rw,0,n,^cr,~{memory}
{
.decl t v_type=G type=d num_elts=(%sizeof $0 / 4) align=GRF
.decl half v_type=G type=uw num_elts=16 alias=<t, 0>
shl (M1_NM, 2 * 4) t(0,0)<1> $0(0,0)<1;1,0> $2:d
($3) sel (M1_NM, 8) ${0}(0,0)<1> t(0,0)<8;8,1> (1 << 4):d
}
// -----
=@2rw,rw,F,cr
($3.any) jmp (M1, 1) skip${:uid}
mov (M1, 8) $0(0,0)<1> $1(0,0)<1;1,0> /* a comment */
skip${:uid}:
($3) goto (M1, 8) done
xor (M1, 8) $0(0,0)<1> $0(0,0)<1;1,0> $2
done:
