package sample

import (
	"bytes"
	"slices"
	"strings"
	"sync/atomic"
	"unsafe"
)

// putError records the text of the run-time error that it recovers, if there is one.
func putError(s *State) {
	if err, ok := recover().(error); ok {
		putString(s, err.Error())
	}
}

func Makes(s *State) {
	defer putError(s)
	// Sizes that Go accepts, but that no machine has, are left out.
	size := func(n int64) int64 {
		if n > 1<<46 {
			return n
		}
		return n % 12
	}
	x := make([]int32, size(s.A), size(s.A)+s.B%4)
	put(s, len(x), cap(x))
	put(s, x[:cap(x)]...)
	put(s, len(make([]struct{}, uint64(s.C))), len(make([]int, int8(s.D)%9, 5)))
}

func Appends(s *State) {
	var x []int16
	putBool(s, append(x, x...) == nil)
	for i := range s.A & 7 {
		x = append(x, int16(i), int16(s.B))
		putBool(s, cap(x) >= len(x), !slices.ContainsFunc(x[len(x):cap(x)], func(v int16) bool { return v != 0 }))
	}
	put(s, append(x[:s.C&1], x...)...)
	y := []int16{1, 2, 3, 4, 5, 6, 7, 8}
	put(s, append(y[:s.C&3], y[s.D&3:][:4]...)...)
	put(s, append(y[:2:3], 9, y[0])...)
	put(s, y...)
	put(s, append([]byte(s.S), s.T...)...)

	wide := append([][70]int8{{69: 1}}, [70]int8{69: int8(s.A)})
	put(s, wide[0][69], wide[1][69])
}

func EmptyElements(s *State) {
	defer putError(s)
	x := make([]struct{}, s.A)
	put(s, copy(x, x), len(append(x, x...)))
}

type caption string

func BuiltStrings(s *State) {
	putString(s, s.S+"-"+(s.T+s.S))
	putString(s, string(caption(s.S)+"!")+string(rune(s.A))+string(rune(uint8(s.B))))
	runes := append([]rune(s.S), rune(s.C))
	put(s, runes...)
	putString(s, string(runes))

	b := []byte(s.S + "x")
	before := string(b)
	b[0]++
	putBool(s, before == string(b), string(b) < s.T, []byte(s.T) != nil)
	putString(s, before+string(b))
}

func EvaluationOrder(s *State) {
	x, row := s.A, []int64{1, 2}
	next := func() int64 {
		x++
		row = []int64{x, s.B}
		return x
	}
	same := func(n int64) int64 { return n }
	pair := func() (int64, int64) { return x, next() }
	put(s, x+next(), same(x)+next())
	put(s, row[0], next(), x)
	a, b := pair()
	c, d := x, next()
	put(s, a, b, c, d)
	put(s, []int64{x, next(), x}...)
	record := struct{ a, b int64 }{x, next()}
	put(s, record.a, record.b)
	row[1] = next()
	row[0] += next()
	put(s, row...)
	switch x {
	case next() - 1:
		put(s, 1)
	}
	_ = row[s.C&3]
	put(s, next())
}

func Atomics(s *State) {
	var n atomic.Int32
	var p atomic.Pointer[int64]
	word, add := uint64(s.A), atomic.AddUint64
	n.Store(int32(s.A))
	put(s, n.Add(int32(s.B)), n.And(int32(s.C)), n.Or(int32(s.D)), n.Swap(3), n.Load())
	putBool(s, atomic.CompareAndSwapUint64(&word, uint64(s.B), 7), p.CompareAndSwap(nil, &s.C), p.CompareAndSwap(nil, &s.D))
	put(s, add(&word, 1), uint64(*p.Load()))
	if s.D == 1 {
		atomic.AddInt64(nil, 1)
	}
}

type inner[T any] struct {
	first T
	last  int16
}

type outer[T any] struct {
	flag bool
	inner[T]
}

func measure[T any](s *State, none []outer[T]) {
	put(s, unsafe.Sizeof(none[0]), unsafe.Alignof(none[0].first), unsafe.Offsetof(none[0].last), unsafe.Offsetof(none[0].inner.last))
}

func Casts(s *State) {
	defer putError(s)
	measure[float64](s, nil)
	measure[[3]byte](s, nil)
	words := []uint32{uint32(s.A), uint32(s.B), uint32(s.C)}
	raw := unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), 4*len(words))
	put(s, raw...)
	put(s, *(*uint64)(unsafe.Pointer(&raw[s.D&3])))
	address := uintptr(unsafe.Pointer(&words[2]))
	put(s, address-uintptr(unsafe.Pointer(&words[0])))
	put(s, *(*uint32)(unsafe.Pointer(uintptr(unsafe.Pointer(&words[2])) - uintptr(s.D&1)*4)))
	putString(s, *(*string)(unsafe.Pointer(&raw)))
	putString(s, unsafe.String(unsafe.StringData(s.S+"abc"), s.D%3))
}

func Packages(s *State) {
	put(s, strings.Index(s.S, s.T), strings.Compare(s.S, s.T), strings.Count(s.S, "a"), bytes.LastIndex([]byte(s.S), []byte(s.T)))
	putString(s, strings.Repeat(s.T, int(s.A&3)))
	x := append(make([]int64, 0, 9), s.A, s.B, s.C, s.D)
	put(s, slices.Insert(x, int(s.A&3), x[s.B&1:3]...)...)
}
