package sample

import (
	"cmp"
	"encoding/binary"
	"slices"
	"unicode/utf8"
	"unsafe"
)

func Control(s *State) {
	const never = false
outer:
	for i := range s.A & 7 {
		for j := int64(0); j < 4 && (j <= i || s.B > 0); j++ {
			switch {
			case never:
				println()
			case j == s.C:
				continue outer
			case i == s.D:
				break outer
			case j == 1:
				put(s, -i)
				fallthrough
			default:
				put(s, j)
			}
		}
	}
	n := s.B & 7
	if s.C > 0 {
		goto odd
	}
even:
	n--
odd:
	if put(s, n); n > 0 {
		goto even
	}
	either := s.A > 0 && s.B > 0 || !never && s.C > 0
	putBool(s, either, never && either)
}

type counter struct{ n int64 }

func (c *counter) add(n int64) (before, after int64) {
	before = c.n
	c.n += n
	return before, c.n
}

type wrapped struct {
	pad int8
	*counter
}

type adder interface{ add(int64) (int64, int64) }

func addTwice[T adder](a T, n int64) int64 {
	a.add(n)
	_, after := a.add(n)
	return after
}

func sizeOf[T any](v T) uintptr { return unsafe.Sizeof(v) + unsafe.Alignof(v) }

func gcd(a, b uint64) uint64 {
	if b == 0 {
		return a
	}
	return gcd(b, a%b)
}

func Calls(s *State) {
	var c counter
	w := wrapped{counter: &c}
	before, after := w.add(s.A)
	put(s, before, after, addTwice(&c, s.B), addTwice(w, s.C))
	_, after = (*counter).add(&c, 1)
	put(s, gcd(uint64(s.A), uint64(after)), uint64(sizeOf(w)))
}

func Closures(s *State) {
	total := s.A
	add := func(n int64) { total += n }
	for i := int64(0); i < 3; i++ {
		add(func() int64 { return i * s.B }())
	}
	c := counter{total}
	method, named := c.add, gcd
	method(s.C)
	put(s, total, c.n, int64(named(12, 18)))
}

func Libraries(s *State) {
	x := digits()
	x[s.A&7] = int32(s.B)
	slices.Reverse(x[:])
	put(s, slices.Index(x[:], 9), int(slices.Max(x[:])), cmp.Compare(s.X, s.Y))

	r, size := utf8.DecodeLastRuneInString(s.S)
	put(s, int(r), size)

	var word [8]byte
	binary.BigEndian.PutUint64(word[:], uint64(s.A))
	put(s, binary.LittleEndian.Uint64(word[:]))
}
