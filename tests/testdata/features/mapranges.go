// A range meets each entry that lasts exactly once, and none that is deleted
// before its turn, however the map grows meanwhile. Misuse panics as in Go.
package mapranges

import (
	"testing"

	"programs/same"
)

type tally struct{ Lasting, Pairs, Stale, AfterClear, Left int }

//gokernel:parallel
func Churn(tallies []tally) {
	for n := range tallies {
		t, m := &tallies[n], make(map[int]int, n-1)
		for k := range 3 * n {
			m[k] = 0
		}
		round, fresh := 0, -1
		for k, v := range m {
			if k < 0 {
				continue
			}
			if k < n {
				t.Lasting += k*k + 1
				t.Stale += round - v
			} else {
				t.Pairs++
				delete(m, n+((k-n)^1))
			}
			round++
			for k := range n {
				m[k] = round
			}
			for range 5 {
				m[fresh] = 0
				fresh--
			}
		}
		t.Left = len(m)
		for range m {
			t.AfterClear++
			clear(m)
		}
	}
}

//gokernel:parallel
func Misuse(tables []map[any]struct{}, kinds []int) {
	for i, m := range tables {
		var key any = kinds[i:]
		switch kinds[i] {
		case 0:
			m[1] = struct{}{}
		case 1:
			m[key] = struct{}{}
		case 2:
			_, _ = m[[1]any{key}]
		case 3:
			delete(m, struct{ f func() }{})
		}
	}
}

func Check(t *testing.T) {
	got, want := make([]tally, 40), make([]tally, 40)
	same.OK(t, ChurnKernel(t.Context(), got))
	Churn(want)
	same.Bits(t, got, want)

	for kind := range 4 {
		for _, m := range []map[any]struct{}{nil, {}, {2: {}}} {
			if kind > 0 || m == nil {
				tables, kinds := []map[any]struct{}{m}, []int{kind}
				same.Panic(t, MisuseKernel(t.Context(), tables, kinds), func() { Misuse(tables, kinds) })
			}
		}
	}
}
