//go:build race

package marshal

// Direct reports whether size bytes are better transferred in place than packed with others.
// They never are under the race detector, which would see the driver touch fields that the kernel does not.
func Direct(size int64) bool { return false }

// Copy copies all of src to dst, unseen by the race detector, which the built-in copy always informs.
//
//go:norace
func Copy(dst, src []byte) {
	const stride = 256
	for ; len(src) >= stride; dst, src = dst[stride:], src[stride:] {
		*(*[stride]byte)(dst) = *(*[stride]byte)(src)
	}
	for i, b := range src {
		dst[i] = b
	}
}
