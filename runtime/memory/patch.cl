// patch stores count words. The list has an address and a value for each.
kernel void patch(global uchar *memory, ulong list, ulong count) {
	ulong i = get_global_id(0);
	if (i < count) {
		global const ulong *entry = (global const ulong *)(memory + list) + 2 * i;
		*(global ulong *)(memory + entry[0]) = entry[1];
	}
}
