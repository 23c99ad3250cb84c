package runtime

// Package marshal hashes the keys of the host's maps, and must get the same results.

// hashOf mixes the scalars of key into 0, in order of address. The compiler
// translates its calls by type; the body is there because Go demands one.
// Go words the panic for an unhashable key differently if the map is empty.
func hashOf[K comparable](key K, empty bool) uint64 { return 0 }

// holdsNaN reports whether key differs from itself. Its calls are translated by type too.
func holdsNaN[K comparable](key K) bool { return false }

const hashMultiplier = 0x9E3779B97F4A7C15 // 2⁶⁴ over the golden ratio

func mixWord(h, word uint64) uint64 {
	h = (h ^ word) * hashMultiplier
	return h ^ h>>32
}

func mixString(h uint64, s string) uint64 {
	for i := range len(s) {
		h = (h ^ uint64(s[i])) * hashMultiplier
	}
	return mixWord(h, uint64(len(s)))
}

func finishHash(h uint64) uint32 { return uint32(h * hashMultiplier >> 32) }

func unhashable(typeName string, empty bool) {
	before := "runtime error: hash of unhashable type "
	if empty {
		before = "hash of unhashable type: "
	}
	panic(plainError(before + typeName))
}
