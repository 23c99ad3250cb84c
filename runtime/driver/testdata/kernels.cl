// The kernels of kernels.ptx, in OpenCL C.

// axpy sets y[i] += a*x[i] for i < n, striding by the grid.
kernel void axpy(global uchar *memory, ulong x, ulong y, ulong a, ulong n) {
	global ulong *xs = (global ulong *)(memory + x), *ys = (global ulong *)(memory + y);
	for (ulong i = get_global_id(0); i < n; i += get_global_size(0))
		ys[i] += a * xs[i];
}

// shape has every thread store the six extents of the grid.
kernel void shape(global uchar *memory, ulong out) {
	global uint *extents = (global uint *)(memory + out);
	for (int axis = 0; axis < 3; axis++) {
		extents[axis] = get_num_groups(axis);
		extents[3 + axis] = get_local_size(axis);
	}
}

// divide replaces a pair of floats by their quotient and the first one's root.
kernel void divide(global uchar *memory, ulong pairs) {
	global float *pair = (global float *)(memory + pairs) + 2 * get_global_id(0);
	float x = pair[0], y = pair[1];
	pair[0] = x / y;
	pair[1] = sqrt(x);
}

kernel void nothing(global uchar *memory) {}
