"""The types of the target-independent intrinsics.

A row is `result (parameters): names`. `N>` in front says that the names took this type in LLVM N;
`signatures.py` explains the words. `{a,b}` in a name stands for each alternative. Which releases
have an intrinsic at all, and which arguments must be constants, is in `records/intrinsics/`.
"""

# build: interpret

from typing import Final

TABLE: Final = """
int ($0): bitreverse bswap ctpop ctlz cttz start.loop.iterations
int ($0 i1): abs ctlz cttz
int ($0 $0): expect clmul loop.decrement.reg {s,u}{max,min} {s,u}{add,sub,shl}.sat
int ($0 $0 $0): fshl fshr
int ($0 $0 i32): {s,u}{mul,div}.fix {s,u}{mul,div}.fix.sat
int ($0 $0 double): expect.with.probability
int mask0 ($0 $0): {s,u}{add,sub,mul}.with.overflow
int (int $1): scmp ucmp
int (float): fpto{s,u}i.sat {l,ll}{rint,round}
float ($0): canonicalize arithmetic.fence fabs sqrt ceil floor trunc rint nearbyint round roundeven
float ($0): exp exp2 exp10 log log2 log10 sin cos tan asin acos atan sinh cosh tanh
float ($0 $0): copysign pow atan2 {max,min}{num,imum,imumnum}
float ($0 $0 $0): fma fmuladd
float ($0 i32): powi
13> float ($0 int): powi
float ($0 int): ldexp
float int ($0): frexp
$0 $0 (float): modf sincos sincospi
float (float metadata): fptrunc.round
float (i16): convert.from.fp16
i16 (float): convert.to.fp16
mask0 (float i32): is.fpclass
i32 (): flt.rounds get.rounding
int (): get.fpenv get.fpmode vscale get.dynamic.area.offset coro.size coro.align
(int): set.fpenv set.fpmode set.loop.iterations
(i32): set.rounding pcmarker eh.sjlj.callsite

float ($0 metadata metadata): experimental.constrained.{ceil,floor,round,trunc}
10> float ($0 metadata): experimental.constrained.{ceil,floor,round,roundeven,trunc}
float ($0 metadata metadata): experimental.constrained.{sqrt,rint,nearbyint,exp,exp2,log,log2,log10}
float ($0 metadata metadata): experimental.constrained.{sin,cos,tan,asin,acos,atan,sinh,cosh,tanh}
float ($0 $0 metadata metadata): experimental.constrained.{max,min}num
10> float ($0 $0 metadata): experimental.constrained.{max,min}{num,imum}
float ($0 $0 metadata metadata): experimental.constrained.{fadd,fsub,fmul,fdiv,frem,pow,atan2}
float ($0 $0 $0 metadata metadata): experimental.constrained.{fma,fmuladd}
float ($0 i32 metadata metadata): experimental.constrained.powi
float ($0 int metadata metadata): experimental.constrained.ldexp
float (float metadata): experimental.constrained.fpext
float (float metadata metadata): experimental.constrained.fptrunc
float (int metadata metadata): experimental.constrained.{s,u}itofp
int (float metadata): experimental.constrained.{fptosi,fptoui,lround,llround}
int (float metadata metadata): experimental.constrained.{lrint,llrint}
mask0 (float $0 metadata metadata): experimental.constrained.{fcmp,fcmps}

(pointer pointer int i32 i1): memcpy memmove
7> (pointer pointer int i1): memcpy memmove memcpy.inline
(pointer i8 int i32 i1): memset
7> (pointer i8 int i1): memset memset.inline
(pointer pointer int i32): mem{cpy,move}.element.unordered.atomic
(pointer i8 int i32): memset.element.unordered.atomic
(pointer any int i1): experimental.memset.pattern
(i64 ptr): lifetime.start lifetime.end
5> (i64 pointer): lifetime.start lifetime.end
22> (pointer): lifetime.start lifetime.end
ref (i64 pointer): invariant.start
(ref i64 pointer): invariant.end
pointer ($0): {launder,strip}.invariant.group threadlocal.address
pointer ($0 int): ptrmask
18> any ($0 int): ptrmask
int (pointer i1): objectsize
5> int (pointer i1 i1): objectsize
9> int (pointer i1 i1 i1): objectsize
(ptr i32 i32 i32): prefetch
10> (pointer i32 i32 i32): prefetch
ptr (ptr int): load.relative
pointer (pointer i32 i32): preserve.{array,struct}.access.index
pointer (pointer i32): preserve.union.access.index
(ptr): va_start va_end stackrestore
18> (pointer): stackrestore
19> (pointer): va_start va_end
(ptr ptr): va_copy clear_cache coro.async.size.replace
19> (pointer $0): va_copy
ptr (): stacksave thread.pointer addressofreturnaddress sponentry localaddress stackguard
10> pointer (): addressofreturnaddress sponentry stackaddress
18> pointer (): stacksave
21> pointer (): thread.pointer
ptr (i32): frameaddress returnaddress eh.dwarf.cfa
10> pointer (i32): frameaddress
(ptr ref): stackprotector
(ptr ptr ptr): init.trampoline coro.await.suspend.{void,handle}
ptr (ptr): adjust.trampoline preserve.static.offset coro.prepare.{async,retcon}
(...): localescape icall.branch.funnel fake.use objc.clang.arc.use objc.clang.arc.noop.use
ptr (ptr ptr i32): localrecover
int (metadata): read_register read_volatile_register alloc.token.id
(metadata int): write_register
i64 (): readcyclecounter readsteadycounter

(): trap debugtrap donothing sideeffect reset.fpenv reset.fpmode eh.unwind.init
(): eh.sjlj.setup.dispatch seh.{scope,try}.{begin,end}
(i8): ubsantrap
(i1): assume
i1 (any): is.constant
any ($0): ssa.copy callbr.landingpad
i1 (): experimental.widenable.condition coro.is_in_ramp
i1 (): allow.sanitize.{address,hwaddress,memory,thread}
i1 (i8): allow.ubsan.check
i1 (metadata): allow.runtime.check
i1 (int): loop.decrement test.set.loop.iterations
i1 (ptr metadata): type.test public.type.test
ptr i1 (ptr i32 metadata): type.checked.load type.checked.load.relative
(metadata): dbg.label codeview.annotation experimental.noalias.scope.decl reloc.none
(metadata metadata metadata): dbg.declare dbg.addr
(metadata i64 metadata metadata): dbg.value
6> (metadata metadata metadata): dbg.value
(metadata metadata metadata metadata metadata metadata): dbg.assign
int ($0 ptr ptr i32): annotation
16> int ($0 pointer $1 i32): annotation
(ptr ptr ptr i32): var.annotation
12> (ptr ptr ptr i32 ptr): var.annotation
16> (pointer pointer $1 i32 $1): var.annotation
pointer ($0 ptr ptr i32): ptr.annotation
12> pointer ($0 ptr ptr i32 ptr): ptr.annotation
16> pointer ($0 pointer $1 i32 $1): ptr.annotation
(ptr i64 i32 i32): instrprof.{increment,cover,timestamp}
(ptr i64 i32 i32 i64): instrprof.increment.step
(ptr i64 i64 i32 i32): instrprof.value.profile
(ptr i64 i32 i32 ptr): instrprof.callsite
i64 (i64 i32 i64): ptrauth.auth ptrauth.sign
i64 (i64 i64): ptrauth.blend ptrauth.sign.generic
i64 (i64 i32 i64 i32 i64): ptrauth.resign
i64 (i64 i32): ptrauth.strip
token (): experimental.convergence.{anchor,entry,loop}
token (i32): call.preallocated.setup
ptr (token i32): call.preallocated.arg
(token): call.preallocated.teardown coro.alloca.free

i32 (ptr): eh.typeid.for eh.sjlj.setjmp objc.sync.enter objc.sync.exit
19> i32 (pointer): eh.typeid.for
(ptr): eh.sjlj.longjmp eh.sjlj.functioncontext
ptr (): eh.sjlj.lsda
(i32 ptr): eh.return.i32
(i64 ptr): eh.return.i64
i32 (token): eh.exceptioncode
pointer (token): eh.exceptionpointer
ptr (ptr ptr): eh.recoverfp coro.async.context.alloc

(ref ptr): gcroot objc.storeStrong
ptr (ptr ref): gcread
(ptr ptr ref): gcwrite
i32 (i64 i32 pointer i32 i32 ...): experimental.gc.statepoint
3.8> token (i64 i32 pointer i32 i32 ...): experimental.gc.statepoint
any (i32): experimental.gc.result
3.8> any (token): experimental.gc.result
any (i32 i32 i32): experimental.gc.relocate
3.8> any (token i32 i32): experimental.gc.relocate
pointer (pointer): experimental.gc.get.pointer.base
i64 (pointer): experimental.gc.get.pointer.offset
any (...): experimental.deoptimize coro.suspend.retcon
(i1 ...): experimental.guard
(i64 i32 ...): experimental.stackmap
(i64 i32 ptr i32 ...): experimental.patchpoint.void
i64 (i64 i32 ptr i32 ...): experimental.patchpoint.i64
any (i64 i32 ptr i32 ...): experimental.patchpoint

ptr (ptr): objc.{retain,retainBlock,autorelease,retainAutorelease,retain.autorelease}
ptr (ptr): objc.{autorelease,retainAutorelease}ReturnValue
ptr (ptr): objc.{retain,claim,unsafeClaim}AutoreleasedReturnValue
ptr (ptr): objc.{retainedObject,unretainedObject,unretainedPointer}
(ptr): objc.release objc.autoreleasePoolPop
ptr (): objc.autoreleasePoolPush
ptr (ref): objc.loadWeak objc.loadWeakRetained
ptr (ref ptr): objc.initWeak objc.storeWeak
(ref): objc.destroyWeak
(ref ref): objc.copyWeak objc.moveWeak

token (i32 ptr ptr ptr): coro.id
token (i32 i32 i32 ptr): coro.id.async
token (i32 i32 ptr ptr ptr ptr): coro.id.retcon coro.id.retcon.once
i1 (token): coro.alloc
ptr (token ptr): coro.begin coro.free
ptr (): coro.frame coro.noop coro.async.resume
(ptr): coro.resume coro.destroy coro.async.context.dealloc
i1 (ptr): coro.done
token (ptr): coro.save
i8 (token i1): coro.suspend
ptr (ptr i32 i1): coro.promise
ptr (ptr i8): coro.subfn.addr
token (int i32): coro.alloca.alloc
ptr (token): coro.alloca.get
i1 (ptr ptr ptr): coro.await.suspend.bool
(ptr i1): coro.end
5> i1 (ptr i1): coro.end
18> i1 (ptr i1 token): coro.end
22> (ptr i1 token): coro.end

vector (pointer i32 mask0 $0): masked.load
22> vector (pointer mask0 $0): masked.load
(vector pointer i32 mask0): masked.store
22> (vector pointer mask0): masked.store
vector (pointers0 i32 mask0 $0): masked.gather
22> vector (pointers0 mask0 $0): masked.gather
(vector pointers0 i32 mask0): masked.scatter
22> (vector pointers0 mask0): masked.scatter
vector (ref mask0 $0): masked.expandload
(vector ref mask0): masked.compressstore
vector (int $1): get.active.lane.mask
element0 (vector): vector.reduce.{add,mul,and,or,xor,smax,smin,umax,umin}
element0 (vector): vector.reduce.f{max,min,maximum,minimum}
element0 (element0 vector): vector.reduce.fadd vector.reduce.fmul
vector (): stepvector experimental.stepvector
vector ($0): vector.reverse experimental.vector.reverse
vector (vector i64): vector.extract experimental.vector.extract
vector ($0 vector i64): vector.insert experimental.vector.insert
vector ($0 $0 i32): vector.splice experimental.vector.splice vector.splice.{left,right}
vector (half0 half0): vector.interleave2 experimental.vector.interleave2
half0 half0 (vector): vector.deinterleave2 experimental.vector.deinterleave2
vector ($0 mask0 $0): experimental.vector.compress
$0 (vector vector): vector.partial.reduce.add experimental.vector.partial.reduce.add
$0 (float float): vector.partial.reduce.fadd
mask0 (vector vector mask0): experimental.vector.match
element0 (vector mask0 element0): experimental.vector.extract.last.active
int (vector i1): experimental.cttz.elts
i32 (int i32 i1): experimental.get.vector.length
vector (vector vector i32 i32 i32): matrix.multiply
vector ($0 i32 i32): matrix.transpose
vector (ref int i1 i32 i32): matrix.column.major.load
(vector ref int i1 i32 i32): matrix.column.major.store

vector ($0 mask0 i32): vp.{bitreverse,bswap,ctpop,fneg,fabs,sqrt} experimental.vp.reverse
vector ($0 mask0 i32): vp.{ceil,floor,rint,nearbyint,round,roundeven,roundtozero}
vector ($0 mask0 i32 i1): vp.{abs,ctlz,cttz}
17> vector ($0 i1 mask0 i32): vp.{abs,ctlz,cttz}
vector ($0 $0 mask0 i32): vp.{add,sub,mul,sdiv,udiv,srem,urem,and,or,xor,shl,lshr,ashr}
vector ($0 $0 mask0 i32): vp.{s,u}{max,min,add.sat,sub.sat} vp.{max,min}{num,imum}
vector ($0 $0 mask0 i32): vp.{fadd,fsub,fmul,fdiv,frem,copysign}
vector ($0 $0 $0 mask0 i32): vp.{fma,fmuladd,fshl,fshr}
vector (vector mask0 i32): vp.{trunc,zext,sext,fptrunc,fpext,fptoui,fptosi,uitofp,sitofp}
vector (vector mask0 i32): vp.{ptrtoint,inttoptr,lrint,llrint}
vector (mask0 $0 $0 i32): vp.select vp.merge
mask0 (vector $0 metadata mask0 i32): vp.icmp vp.fcmp
mask0 (vector i32 mask0 i32): vp.is.fpclass
element0 (element0 vector mask0 i32): vp.reduce.{add,mul,and,or,xor,smax,smin,umax,umin}
element0 (element0 vector mask0 i32): vp.reduce.f{add,mul,max,min,maximum,minimum}
vector (pointer mask0 i32): vp.load
(vector pointer mask0 i32): vp.store
vector (pointers0 mask0 i32): vp.gather
(vector pointers0 mask0 i32): vp.scatter
vector (pointer int mask0 i32): experimental.vp.strided.load
(vector pointer int mask0 i32): experimental.vp.strided.store
vector ($0 $0 i32 mask0 i32 i32): experimental.vp.splice
"""
