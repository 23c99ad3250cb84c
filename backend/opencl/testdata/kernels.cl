#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#pragma OPENCL FP_CONTRACT OFF
#pragma clang diagnostic ignored "-Weverything"

// A pointer is an offset into one of three blocks of bytes.
#define GLOBAL(T, at) (*(global any_##T *)(memory + (at)))
#define PRIVATE(T, at) (*(private any_##T *)(private_bytes + (at)))
#define GROUP(T, at) (*(local any_##T *)(group_bytes + (at)))

// PoCL's rint is undefined for large numbers, which are whole anyway.
#define ROUND_EVEN(x, large) (fabs(x) < (large) ? rint(x) : (x))

// On PoCL, build with -cl-opt-disable.

// NVIDIA's 16-bit negation is wrong, and it forgets that a sum wraps before it is widened, so its compiler must not see such arithmetic.
#ifdef cl_nv_pragma_unroll
static uint opaque(uint x) { __asm__("mov.b32 %0, %1;" : "=r"(x) : "r"(x)); return x; }
#define NARROW(T, x) ((T)opaque(x))
#else
#define NARROW(T, x) ((T)(x))
#endif

// A fourth block has the size that the launch gives it.
#define DYNAMIC(T, at) (*(local any_##T *)((local uchar *)dynamic_words + (at)))

// OpenCL 1.2 has no atomic sum of floats. NVIDIA's devices do, and threads that meet there need not try again.
#define SWAPPED_SUM(space, T, Bits, swap) \
	static void add_##space##_##T(volatile space void *sum, T term) { \
		for (Bits old, seen = 0; old = seen, seen = swap((volatile space Bits *)sum, old, as_##Bits(as_##T(old) + term)), seen != old;) {} \
	}
#ifdef cl_nv_pragma_unroll
#define add_local_float(sum, term) __asm__ __volatile__("red.shared.add.f32 [%0], %1;" :: "l"(sum), "f"(term) : "memory")
#define add_local_double(sum, term) __asm__ __volatile__("red.shared.add.f64 [%0], %1;" :: "l"(sum), "d"(term) : "memory")
#define add_global_float(sum, term) __asm__ __volatile__("red.global.add.f32 [%0], %1;" :: "l"(sum), "f"(term) : "memory")
#define add_global_double(sum, term) __asm__ __volatile__("red.global.add.f64 [%0], %1;" :: "l"(sum), "d"(term) : "memory")
#else
SWAPPED_SUM(local, float, uint, atomic_cmpxchg)
SWAPPED_SUM(local, double, ulong, atom_cmpxchg)
SWAPPED_SUM(global, float, uint, atomic_cmpxchg)
SWAPPED_SUM(global, double, ulong, atom_cmpxchg)
#endif

typedef uchar __attribute__((may_alias)) any_uchar;
typedef ushort __attribute__((may_alias)) any_ushort;
typedef uint __attribute__((may_alias)) any_uint;
typedef ulong __attribute__((may_alias)) any_ulong;
typedef float __attribute__((may_alias)) any_float;
typedef double __attribute__((may_alias)) any_double;
typedef uint4 __attribute__((may_alias)) any_uint4;
typedef ulong2 __attribute__((may_alias)) any_ulong2;

kernel void saxpy(global uchar *memory, ulong bits_, ulong x_, ulong y_, ulong n_)
{
	float a_ = as_float((uint)bits_);
	ulong lanes_ = (ulong)(uint)get_local_size(0);
	ulong i_ = (ulong)(uint)get_group_id(0) * lanes_ + (ulong)(uint)get_local_id(0);
	ulong stride_ = (ulong)(uint)get_num_groups(0) * lanes_;
	// for i := range x {
	while ((long)i_ < (long)n_) {
		// y[i] += a * x[i]
		ulong t1 = i_ << 2uL;
		ulong t2 = y_ + t1;
		GLOBAL(float, t2) = GLOBAL(float, t2) + a_ * GLOBAL(float, x_ + t1);
		// for i := range x {
		i_ = i_ + stride_;
	}
}

kernel void mandelbrot(global uchar *memory, ulong c_, ulong out_, ulong limit_)
{
	ulong i_ = (ulong)(int)(uint)get_local_id(0);
	// cr, ci := real(c[i]), imag(c[i])
	ulong t1 = c_ + i_ * 24uL;
	float cr_ = GLOBAL(float, t1);
	float ci_ = GLOBAL(float, t1 + 4uL);
	float x_ = 0.0f;
	float y_ = 0.0f;
	ulong n_ = 0uL;
	// for n < limit {
	while ((long)n_ < (long)limit_) {
		// if x*x+y*y > 4 {
		float t2 = x_ * x_;
		float t3 = y_ * y_;
		if (4.0f < t2 + t3) {
			break;
		}
		// x, y = x*x-y*y+cr, 2*x*y+ci
		float x_2_ = t2 - t3 + cr_;
		y_ = 2.0f * x_ * y_ + ci_;
		// n++
		n_ = n_ + 1uL;
		x_ = x_2_;
	}
	// out[i] = uint8(n) * 3
	GLOBAL(uchar, out_ + i_) = NARROW(uchar, (uint)NARROW(uchar, n_) * (uchar)3);
}

kernel void search(global uchar *memory, ulong p_, ulong n_)
{
	ulong i_ = 0uL;
	ulong at_;
	for (;;) {
		// for i := range n {
		if ((long)i_ >= (long)n_) {
			// *p = 0
			GLOBAL(ulong, p_) = 0uL;
			at_ = -1uL;
			break;
		}
		ulong j_ = 0uL;
		ulong a_ = 1uL;
		ulong b_ = i_;
		// for j := range 8 {
		while ((long)j_ < 8L) {
			// if *p == a {
			if (GLOBAL(ulong, p_) == a_) {
				at_ = i_;
				goto label1;
			}
			// if b < 10 {
			if ((long)b_ < 10L) {
				// *p = 1
				GLOBAL(ulong, p_) = 1uL;
			} else if ((long)b_ < 100L) {
				// } else if b < 100 {
				// *p = -2
				GLOBAL(ulong, p_) = -2uL;
			} else {
				// *p = b >> 3
				GLOBAL(ulong, p_) = (ulong)((long)b_ >> 3L);
			}
			j_ = j_ + 1uL;
			ulong t1 = a_;
			a_ = b_;
			b_ = t1;
		}
		i_ = i_ + 1uL;
	}
label1:;
	// q.at = at
	GLOBAL(ulong, p_ + 8uL) = at_;
}

kernel void irreducible(global uchar *memory, ulong p_)
{
	ulong k_;
	if ((bool)GLOBAL(uchar, p_)) {
		k_ = 0uL;
		goto label1;
	}
	ulong k_2_ = 5uL;
label2:;
	k_ = k_2_ * 3uL;
	if (k_ >= 100uL) {
		GLOBAL(ulong, p_) = k_;
		return;
	}
label1:;
	k_2_ = k_ + 1uL;
	goto label2;
}

kernel void memories(global uchar *memory, ulong p_, ulong status_)
{
	private uchar private_bytes[32] __attribute__((aligned(16)));
	local uchar group_bytes[512] __attribute__((aligned(16)));
	ulong lane_ = (ulong)(uint)get_local_id(0) << 3uL;
	uint4 t1 = GLOBAL(uint4, p_ + 32uL);
	float root_ = native_sqrt(native_divide(as_float(t1.s0), 0x1.99999ap-04f));
	GROUP(float, 0uL + lane_ + 4uL) = root_;
	PRIVATE(uint, 16uL) = t1.s3;
	barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
	GLOBAL(ulong2, p_) = (ulong2)(PRIVATE(ulong, 0uL + (lane_ & 24uL)), GROUP(ulong, 8uL));
	ulong t2 = atom_min(&GLOBAL(ulong, status_), lane_);
}

kernel void histograms(global uchar *memory, ulong bins_, local ulong *dynamic_words)
{
	uint t1 = (uint)get_local_id(0);
	ulong t2 = (ulong)t1;
	ulong cell_ = t2 << 3uL;
	atomic_min((local int *)&DYNAMIC(uint, cell_), (int)t1);
	add_local_float(&DYNAMIC(float, 8uL), 1.5f);
	ulong owner_ = atom_cmpxchg(&DYNAMIC(ulong, cell_), 0uL, t2);
	atom_xor(&GLOBAL(ulong, bins_), owner_);
	add_global_double(&GLOBAL(double, bins_), 0.5);
}
