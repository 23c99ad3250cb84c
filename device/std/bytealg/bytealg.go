// Package bytealg has Go for the parts of internal/bytealg that the host has in assembly.
//
// This package is part of the compiler and is not offered for import.
package bytealg

// MaxLen is the longest text that the standard library looks for with Index and IndexString.
var MaxLen = 31

type text interface{ string | []byte }

// MakeNoZero returns n bytes for the caller to fill.
func MakeNoZero(n int) []byte { return make([]byte, n) }

// Compare is -1, 0 or 1 as a sorts before, with or after b.
func Compare(a, b []byte) int { return compare(a, b) }

// CompareString is Compare for strings.
func CompareString(a, b string) int { return compare(a, b) }

// Count is the number of times that c occurs in b.
func Count(b []byte, c byte) int { return count(b, c) }

// CountString is Count for a string.
func CountString(s string, c byte) int { return count(s, c) }

// Index is where b first occurs in a, or -1.
func Index(a, b []byte) int { return index(a, b) }

// IndexString is Index for strings.
func IndexString(a, b string) int { return index(a, b) }

// IndexByte is where c first occurs in b, or -1.
func IndexByte(b []byte, c byte) int { return indexByte(b, c) }

// IndexByteString is IndexByte for a string.
func IndexByteString(s string, c byte) int { return indexByte(s, c) }

func compare[T text](a, b T) int {
	difference := len(a) - len(b)
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			difference = int(a[i]) - int(b[i])
			break
		}
	}
	return max(-1, min(difference, 1))
}

func count[T text](s T, c byte) (n int) {
	for i := range len(s) {
		if s[i] == c {
			n++
		}
	}
	return n
}

func index[T text](s, wanted T) int {
	for i := 0; i+len(wanted) <= len(s); i++ {
		if string(s[i:i+len(wanted)]) == string(wanted) {
			return i
		}
	}
	return -1
}

func indexByte[T text](s T, c byte) int {
	for i := range len(s) {
		if s[i] == c {
			return i
		}
	}
	return -1
}
