package opencl

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/runtime/driver"
)

func TestUnfitNamesWhatIsMissing(t *testing.T) {
	for want, remove := range map[string]func(*abilities){
		"<nil>":          func(*abilities) {},
		"float64":        func(can *abilities) { can.extensions = can.extensions[1:] },
		"atomic minimum": func(can *abilities) { can.extensions = can.extensions[:2] },
		"subnormal":      func(can *abilities) { can.float32Config = 0 },
		"division":       func(can *abilities) { can.float32Config = fpDenorm },
		"big-endian":     func(can *abilities) { can.littleEndian = false },
		"no compiler":    func(can *abilities) { can.compiler = false },
	} {
		can := abilities{
			extensions:    strings.Fields("cl_khr_fp64 cl_khr_int64_base_atomics cl_khr_int64_extended_atomics"),
			float32Config: fpDenorm | fpCorrectlyRoundedDivideSqrt,
			littleEndian:  true,
			compiler:      true,
		}
		remove(&can)
		if got := fmt.Sprint(can.unfit()); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestFitGPUsComeFirst(t *testing.T) {
	unfit := errors.New("unfit")
	var ranks []int
	for _, info := range []driver.Info{{GPU: true}, {}, {GPU: true, Unfit: unfit}, {Unfit: unfit}} {
		ranks = append(ranks, hardware{Info: info}.rank())
	}
	if !slices.Equal(ranks, []int{0, 1, 2, 3}) {
		t.Errorf("the ranks are %v, want them rising", ranks)
	}
}

func TestOpenRejectsAnIndexOutOfRange(t *testing.T) {
	infos, _ := Driver.Devices()
	for _, index := range []int{-1, len(infos)} {
		if _, err := Driver.Open(index); err == nil {
			t.Errorf("Open(%d) succeeded with %d devices", index, len(infos))
		}
	}
}
