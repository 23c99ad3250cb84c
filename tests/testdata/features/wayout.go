// Only the first iteration that leaves writes on its way out, however the write is spelt.
package wayout // in order

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"programs/same"
)

type slot struct {
	size, at int
	taken    bool
}

type state struct {
	slots  []*slot
	a, b   int
	ints   []int
	bytes  []byte
	atomic atomic.Int64
}

func (s *state) fail(i int) int { s.a = i; return -i }

func point(p **int, to *int) { *p = to }

type failer interface{ fail(int) int }

//gokernel:parallel
func Take(s *state, f failer, way int) (int, string) {
	for i, slot := range s.slots {
		if slot.size == 0 {
			continue
		}
		switch way {
		case 0:
			slot.taken = true
			switch slot.size {
			case 1:
				return i, "one"
			default:
				return i, "more"
			}
		case 1:
			p := &s.a
			if i%2 == 0 {
				p = &s.b
			}
			*p = i
			return i, ""
		case 2:
			n := copy(s.ints[slot.size:], []int{i})
			return n, ""
		case 3:
			s.atomic.Add(int64(i))
			return i, ""
		case 4:
			rest := s.ints[2:]
			rest[0] = i
			return i, ""
		case 5:
			for _, other := range s.slots {
				other.at = i
			}
			return i, ""
		case 6:
			binary.LittleEndian.PutUint32(s.bytes, uint32(i))
			return i, ""
		case 7:
			return s.fail(i), ""
		case 8:
			return f.fail(i), ""
		case 9:
			p := new(int)
			point(&p, &slot.at)
			*p = i
			return i, ""
		case 10:
			var b strings.Builder
			b.WriteString(strings.Repeat("a", slot.size))
			return bytes.IndexByte(s.bytes, 0), fmt.Sprint(b.String(), i)
		}
	}
	return -1, ""
}

type marker struct{ mark func() }

func (m marker) run() bool { m.mark(); return true }

// Enclosed writes by a closure, which the host cannot be handed.
//
//gokernel:parallel
func Enclosed(slots []*slot) int {
	for i, slot := range slots {
		m := marker{func() { slot.taken = true }}
		if slot.size > 0 {
			_ = m.run()
			return i
		}
	}
	return -1
}

//gokernel:parallel
func Twice(slots []*slot) int {
	for i, slot := range slots {
		twice := func() int { return 2 * i }
		if slot.size > 0 {
			return twice()
		}
	}
	return -1
}

//gokernel:reduce
func Running(slots []*slot) int {
	sum := 0
	for i, slot := range slots {
		sum += i
		if slot.size > 0 {
			slot.at = sum
			return i
		}
	}
	return -1
}

func newState() *state {
	s := &state{ints: make([]int, 8), bytes: make([]byte, 4)}
	for i := range 3000 {
		s.slots = append(s.slots, &slot{size: min(i/1000, 1) * (1 + i%7)})
	}
	return s
}

func Check(t *testing.T) {
	for way := range 11 {
		got, want := newState(), newState()
		n, text := Take(want, want, way)
		same.Parallel(t, func() error {
			m, s, err := TakeKernel(t.Context(), got, got, way)
			same.Bits(t, []any{way, m, s, got}, []any{way, n, text, want})
			return err
		})
	}

	got, want := newState().slots, newState().slots
	n, err := EnclosedKernel(t.Context(), got)
	same.OK(t, err)
	same.Bits(t, []any{n, got}, []any{Enclosed(want), want})
	n, err = RunningKernel(t.Context(), got)
	same.OK(t, err)
	same.Bits(t, []any{n, got}, []any{Running(want), want})
	same.Parallel(t, func() error { n, err = TwiceKernel(t.Context(), got); return err })
	same.Bits(t, n, Twice(want))
}
