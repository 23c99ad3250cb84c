// Scans whose terms point to memory that their iterations allocate.
package scanobjects // in order

import (
	"fmt"
	"strconv"
	"testing"

	"programs/same"
)

//gokernel:reduce
func Join(x, ends []int) (text string) {
	for i, v := range x {
		if v%50 == 1 {
			text += strconv.Itoa(v + 100)
		}
		ends[i] = len(text)
	}
	return text
}

type mark struct{ At int }

func latest(a, b *mark) *mark {
	if b != nil {
		return b
	}
	return a
}

//gokernel:reduce
func Fill(x, since []int, marks []mark, last *mark) {
	for i, v := range x {
		var here *mark
		if v%50 == 1 {
			here = &marks[i]
		}
		last = latest(last, here)
		since[i] = last.At
	}
}

//gokernel:reduce
func Late(made []*mark, before []int) (last *mark) {
	for i := range made {
		if last != nil {
			before[i] = last.At
		}
		here := new(mark)
		last = latest(last, here)
		here.At, made[i] = i+100, here
	}
	return last
}

func (m *mark) absorb(other *mark) *mark {
	m.At += other.At
	return m
}

//gokernel:reduce
func Absorb(x []int, made []*mark) *mark {
	all := &mark{}
	for i, v := range x {
		here := &mark{v}
		made[i] = here
		all = all.absorb(here)
	}
	return all
}

func heading(a, b string) string {
	if b != "" {
		return b
	}
	return a
}

//gokernel:reduce
func Qualify(lines, out []string) {
	section := ""
	for i, line := range lines {
		out[i] = fmt.Sprintf("%s/%s", section, line)
		if len(line) == 2 {
			section = heading(section, line)
		}
	}
}

//gokernel:reduce
func Label(x []int, labels []string) (top int, label string) {
	for i, v := range x {
		if v > top {
			top, label = v, fmt.Sprintf("n%d", i)
		}
		labels[i] = label
	}
	return top, label
}

//gokernel:reduce
func Records(x []int, holders []*mark) (top int) {
	var holder *mark
	for i, v := range x {
		if v > top {
			top, holder = v, &mark{i}
		}
		holders[i] = holder
	}
	return top
}

func Check(t *testing.T) {
	ctx := t.Context()
	for _, n := range []int{4, same.Sized(5000, 300)} {
		x := make([]int, n)
		for i := range x {
			x[i] = 1 + i*7919%1000 + i/3
		}
		got, want := make([]int, n), make([]int, n)
		same.Parallel(t, func() error {
			text, err := JoinKernel(ctx, x, got)
			same.Bits(t, []any{text, got}, []any{Join(x, want), want})
			return err
		})

		marks := make([]mark, n)
		for i := range marks {
			marks[i].At = i
		}
		same.Parallel(t, func() error { return FillKernel(ctx, x, got, marks, &mark{-1}) })
		Fill(x, want, marks, &mark{-1})
		same.Bits(t, got, want)

		labels, wantLabels := make([]string, n), make([]string, n)
		same.Parallel(t, func() error {
			top, label, err := LabelKernel(ctx, x, labels)
			wantTop, wantLabel := Label(x, wantLabels)
			same.Bits(t, []any{top, label, labels}, []any{wantTop, wantLabel, wantLabels})
			return err
		})

		holders, wantHolders := make([]*mark, n), make([]*mark, n)
		top, err := RecordsKernel(ctx, x, holders)
		same.OK(t, err)
		same.Bits(t, []any{top, holders}, []any{Records(x, wantHolders), wantHolders})

		last, err := LateKernel(ctx, holders, got)
		same.OK(t, err)
		same.Bits(t, []any{last, holders, got}, []any{Late(wantHolders, want), wantHolders, want})

		all, err := AbsorbKernel(ctx, x, holders)
		same.OK(t, err)
		same.Bits(t, []any{all, holders}, []any{Absorb(x, wantHolders), wantHolders})

		lines := make([]string, n)
		for i := range lines {
			lines[i] = strconv.Itoa(x[i])
		}
		same.Parallel(t, func() error { return QualifyKernel(ctx, lines, labels) })
		Qualify(lines, wantLabels)
		same.Bits(t, labels, wantLabels)
	}
}
