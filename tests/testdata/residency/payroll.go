// Host code with defer, fmt and a map around two kernel loops. It runs exactly once and sees the kernels'
// writes, also when the second loop panics after the first has written everything.
package payroll

import (
	"fmt"
	"slices"
	"testing"

	"programs/same"
)

type Office struct {
	Rates map[string]int64
	Runs  map[string]int
	Log   []string
}

func (o *Office) logf(format string, args ...any) {
	o.Log = append(o.Log, fmt.Sprintf(format, args...))
}

//gokernel:parallel
func Pay(o *Office, grade string, hours, shares, gross, net []int64) (summary string, err error) {
	o.Runs[grade]++
	defer o.logf("closing %s, first gross was %d", grade, gross[0])
	defer func() {
		o.logf("last gross %d, first net %d", gross[len(gross)-1], net[0])
		summary = fmt.Sprintf("[%s]", summary)
	}()
	rate, ok := o.Rates[grade]
	if !ok {
		return "unpaid", fmt.Errorf("no rate for grade %q", grade)
	}
	for i, h := range hours {
		gross[i] += h*rate + max(h-40, 0)*rate/2
	}
	o.logf("gross begins %v", gross[:3])
	o.Rates[grade] += gross[1] % 7
	for i := range net {
		net[i] = gross[i] / shares[i]
	}
	o.logf("net ends %v", net[len(net)-3:])
	return fmt.Sprintf("%d paid at %d", len(net), rate), nil
}

func office() *Office {
	return &Office{Rates: map[string]int64{"clerk": 1900, "smith": 2750}, Runs: map[string]int{}}
}

func Check(t *testing.T) {
	const n = 12_000
	hours, shares := make([]int64, n), make([]int64, n)
	for i := range n {
		hours[i], shares[i] = int64(20+i*7%35), int64(1+i%4)
	}
	got, gotGross, gotNet := office(), slices.Clone(shares), make([]int64, n)
	want, wantGross, wantNet := office(), slices.Clone(shares), make([]int64, n)
	for _, grade := range []string{"clerk", "pilot", "smith", "clerk"} {
		wantSummary, wantErr := Pay(want, grade, hours, shares, wantGross, wantNet)
		summary, err := PayKernel(t.Context(), got, grade, hours, shares, gotGross, gotNet)
		same.Bits(t, fmt.Sprint(err), fmt.Sprint(wantErr))
		same.Bits(t, summary, wantSummary)
		same.Bits(t, []any{got, gotGross, gotNet}, []any{want, wantGross, wantNet})
	}

	const first = 7777
	clear(shares[first:])
	_, err := PayKernel(t.Context(), got, "smith", hours, shares, gotGross, gotNet)
	same.Panic(t, err, func() { Pay(want, "smith", hours, shares, wantGross, wantNet) })
	same.Bits(t, got, want)
	same.Bits(t, gotGross, wantGross)
	same.Bits(t, gotNet[:first], wantNet[:first])
}
