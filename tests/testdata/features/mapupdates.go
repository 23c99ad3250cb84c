// Kernels change the host's maps in place, and make new ones.
package mapupdates

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"testing"

	"programs/same"
)

type step struct {
	Op  int
	Key float64
}

//gokernel:parallel
func Play(tables []map[float64]int, scripts [][]step, traces []int) {
	for i, script := range scripts {
		m := tables[i]
		for k, s := range script {
			switch {
			case s.Op == 0:
				clear(m)
			case s.Op == 1:
				m = maps.Clone(m)
			case s.Op < 70:
				delete(m, s.Key)
			default:
				m[s.Key] += k
			}
			v, ok := m[script[k/2].Key]
			if traces[i] = traces[i]*31 + v + len(m); ok {
				traces[i]++
			}
		}
	}
}

func play(run func([]map[float64]int, [][]step, []int)) string {
	r := rand.New(rand.NewPCG(3, 4))
	key := func() float64 {
		return []float64{math.NaN(), math.Copysign(0, -1), 0, float64(r.IntN(60))}[min(r.IntN(30), 3)]
	}
	tables, scripts := make([]map[float64]int, 200), make([][]step, 200)
	for i := range tables {
		tables[i] = map[float64]int{}
		for range i % 40 {
			tables[i][key()] = 0
		}
		for range i {
			scripts[i] = append(scripts[i], step{r.IntN(200), key()})
		}
	}
	originals, traces := append([]map[float64]int(nil), tables...), make([]int, len(tables))
	run(tables, scripts, traces)

	var text []string
	for _, m := range originals {
		counts := map[string]int{} // NaNs have no order
		for k, v := range m {
			counts[fmt.Sprint(k, v)]++
		}
		text = append(text, fmt.Sprint(counts))
	}
	return fmt.Sprint(traces, text)
}

type tree map[string]tree

type record struct {
	Given, Copied, Made tree
	Rows                map[*int][80]int
}

//gokernel:parallel
func Build(records []record) {
	for i := range records {
		r := &records[i]
		r.Copied = r.Given
		r.Made = tree{"given": r.Given, "empty": {}, "nil": nil}
		r.Made["self"] = r.Made
		if r.Given != nil {
			r.Given["made"] = r.Made
		}
		key := new(i)
		r.Rows = map[*int][80]int{key: {79: i}}
		row := r.Rows[key]
		row[0] = r.Rows[nil][79] + 1
		r.Rows[nil] = row
	}
}

func is(a, b tree) bool { return reflect.ValueOf(a).Pointer() == reflect.ValueOf(b).Pointer() }

func Check(t *testing.T) {
	same.Bits(t, play(func(tables []map[float64]int, scripts [][]step, traces []int) {
		same.OK(t, PlayKernel(t.Context(), tables, scripts, traces))
	}), play(Play))

	given := []tree{nil, {}, {"leaf": nil}}
	records := []record{{Given: given[0]}, {Given: given[1]}, {Given: given[2]}}
	same.OK(t, BuildKernel(t.Context(), records))
	runtime.GC()
	for i, r := range records {
		same.Bits(t, []bool{is(r.Given, given[i]), is(r.Copied, given[i]), is(r.Made["given"], given[i])}, []bool{true, true, true})
		same.Bits(t, []bool{is(r.Made["self"], r.Made), is(given[i]["made"], r.Made)}, []bool{true, i > 0})
		same.Bits(t, []bool{r.Made["empty"] == nil, r.Made["nil"] == nil}, []bool{false, true})
		same.Bits(t, []int{len(given[i]), len(r.Made), len(r.Rows)}, []int{i, 4, 2})
		for key, row := range r.Rows {
			if key == nil {
				same.Bits(t, row, [80]int{0: 1, 79: i})
			} else {
				same.Bits(t, []any{*key, row}, []any{i, [80]int{79: i}})
			}
		}
	}
}
