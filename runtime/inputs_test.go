package runtime

import (
	"slices"
	"testing"
	"unsafe"

	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/plan"
)

func TestInputsAndTheirRegions(t *testing.T) {
	type settings struct {
		a    int8
		b    int16
		c    int32
		rows []int32
	}
	global := &settings{-1, -2, -3, make([]int32, 2, 5)}
	var absent *settings
	region := func(input int, kind marshal.Kind, shape int, use marshal.Use) plan.Region {
		return plan.Region{Input: input, Target: marshal.Slot{Kind: kind, Shape: shape, Use: use | marshal.Follow}}
	}
	e := execution{call: new(Call), plan: &plan.Loop{
		Globals:   []any{&global},
		Constants: []string{"abc"},
		Shapes:    []marshal.Shape{{Size: 1}, {Size: 4}, {Size: int64(unsafe.Sizeof(*global))}},
		Inputs: []plan.Input{
			0:  {Kind: plan.GlobalAddr},
			1:  {Kind: plan.LoadPointer, Index: 0},
			2:  {Kind: plan.LoadPointer, Index: 1, Offset: 8},
			3:  {Kind: plan.ConstantAddr},
			4:  {Kind: plan.CapturedAddr},
			5:  {Kind: plan.LoadPointer, Index: 4},
			6:  {Kind: plan.LoadPointer, Index: 5, Offset: 8},
			7:  {Kind: plan.LoadBits, Index: 1, Size: 1},
			8:  {Kind: plan.LoadBits, Index: 1, Offset: 2, Size: 2},
			9:  {Kind: plan.LoadBits, Index: 1, Offset: 4, Size: 4},
			10: {Kind: plan.LoadBits, Index: 5, Offset: 4, Size: 4},
			11: {Kind: plan.NonNil, Index: 1},
			12: {Kind: plan.NonNil, Index: 5},
		},
		Regions: []plan.Region{
			region(1, marshal.Pointer, 2, 0), region(2, marshal.Slice, 1, 0), region(2, marshal.Slice, 1, marshal.Spare),
			region(3, marshal.String, 0, 0), region(5, marshal.Pointer, 2, 0), region(6, marshal.Slice, 1, 0),
		},
	}}
	skipUnless64Bit(t)
	must(t, e.prepare(func(l *Loop) { Range(l, 2); l.Bind(&absent); l.Parallel(nil) }))
	must(t, e.survey())

	var bits []uint64
	for _, in := range e.inputs[7:] {
		bits = append(bits, in.bits)
	}
	if want := []uint64{0xff, 0xfffe, 0xffff_fffd, 0, 1, 0}; !slices.Equal(bits, want) {
		t.Errorf("the inputs are %x, want %x", bits, want)
	}
	var sizes []int64
	for _, root := range e.roots {
		sizes = append(sizes, root.Hi-root.Lo)
	}
	if want := []int64{32, 8, 20, 3, 0, 0}; !slices.Equal(sizes, want) || e.roots[1].Ptr != unsafe.Pointer(&global.rows[0]) {
		t.Errorf("the roots are %+v, want the sizes %v", e.roots, want)
	}
}
