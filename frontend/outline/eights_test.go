package outline_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestWhichSumsRunByEights(t *testing.T) {
	for body, want := range map[string]bool{
		"s += x[i]":                                 true,
		"if x[i] > 0 { s += x[i]; n++ }":            true,
		"n += int(x[i])":                            false,
		"if x[i] < 0 { continue }; s += x[i]":       false,
		"if x[i] < 0 { return 0, 0 }; s += x[i]":    false,
		"t := x[i]; for range i { t *= t }; s += t": false,
		"s += x[i]; x[i] = s":                       false,
	} {
		f := analyze(t, "package p\n//gokernel:reduce\nfunc F(x []float32) (s float32, n int) { for i := range x {\n"+body+"\n}\nreturn\n}")
		stub := fmt.Sprint(f.Stub([]string{"plan"}, [][]string{{"x"}}))
		if strings.Contains(stub, "RunEights") != want || !strings.Contains(stub, "_, _ = &x[lo], &x[hi-1]") {
			t.Errorf("%s: want RunEights %t, and x indexed ahead, in\n%s", body, want, stub)
		}
	}
}
