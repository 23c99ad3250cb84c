// Host and device agree on layout: structs with holes, bools, odd-sized arrays and an empty last
// field, as elements and as by-value parameters among scalars of mixed sizes.
package padding

import (
	"slices"
	"testing"

	"programs/same"
)

type Tag struct {
	Level uint16
	On    bool
}

type Record struct {
	Live   bool
	Weight float64
	Color  [3]uint8
	Tags   [2]Tag
	Delta  int8
	Pos    [3]float32
	Serial int64
	End    struct{}
}

type Rule struct {
	Skip   int8
	Factor float64
	Tag    Tag
	Invert bool
}

//gokernel:parallel
func Apply(flip bool, rule Rule, mark uint8, rs []Record, paint bool, extra Tag, serial int64, flags []bool) {
	for i := range rs {
		r := &rs[i]
		r.Live = r.Live != flip
		r.Weight *= rule.Factor
		if paint {
			r.Color[i%3] = mark
		}
		r.Tags[0].Level += rule.Tag.Level + extra.Level
		r.Tags[1].On = r.Tags[0].On == rule.Tag.On
		r.Delta -= rule.Skip
		r.Pos[2] = r.Pos[0] - r.Pos[1]
		r.Serial ^= serial
		flags[i] = r.Live != rule.Invert && extra.On
	}
}

func Check(t *testing.T) {
	got := make([]Record, 777)
	for i := range got {
		got[i] = Record{
			Live: i%3 == 0, Weight: float64(i) / 7, Color: [3]uint8{1, uint8(i), 3},
			Tags:  [2]Tag{{uint16(i * 91), i%2 == 0}, {7, i%5 == 0}},
			Delta: int8(i), Pos: [3]float32{float32(i), 0.3, -1}, Serial: int64(i) << 33,
		}
	}
	want := slices.Clone(got)
	gotFlags, wantFlags := make([]bool, len(got)), make([]bool, len(got))
	for _, b := range []bool{true, false} {
		rule := Rule{-9, 1.7, Tag{40000, b}, !b}
		Apply(b, rule, 201, want, !b, Tag{5, true}, -1<<50+9, wantFlags)
		same.OK(t, ApplyKernel(t.Context(), b, rule, 201, got, !b, Tag{5, true}, -1<<50+9, gotFlags))
		same.Bits(t, got, want)
		same.Bits(t, gotFlags, wantFlags)
	}
}
