package backend

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/internal/golden"
	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/driver"
)

// Two kernels share a function that returns its parameters, of every type, in reverse. Each has a name that the function might have had.
func TestEveryTypeCrossesACall(t *testing.T) {
	types := []ir.Type{ir.Bool, ir.F64, ir.I8, ir.F32, ir.Ptr, ir.I16, ir.I32, ir.I64, ir.Bool}
	types = slices.Concat(types, types, types)
	reverse := &ir.Func{Name: "reverse"}
	for _, typ := range types {
		reverse.NewParam(typ, "reverse")
	}
	reverse.Results = slices.Clone(types)
	params := slices.Clone(reverse.Params)
	slices.Reverse(reverse.Results)
	slices.Reverse(params)
	ir.NewBuilder(reverse).Return(params...)

	var trials []*trial
	for _, name := range []string{"reverse_func", "reverse_2_results"} {
		tr, b, row := newTrial(name, len(types)+1)
		var args []*ir.Value
		for i, typ := range types {
			args = append(args, b.Emit(ir.Load, typ, b.Offset(row, 8*int64(i))))
		}
		for i, result := range b.Call(reverse, args...) {
			b.Emit(ir.Store, ir.Void, b.Offset(row, 8*int64(i)), asWord(b, result))
		}
		b.Return()
		for i := range lanes * tr.width {
			tr.rows = append(tr.rows, int64(math.Float64bits(math.Sqrt(float64(i))))&^0x400000fe)
		}
		tr.describe = func(column int, _ []int64) string { return fmt.Sprint("result ", column) }
		trials = append(trials, tr)
	}
	compare(t, trials)
}

// Each thread takes a ticket, and then updates six more shared words.
const contend = `func contend(ptr %words) lanes=64 {
@entry:
	%ticket = WORD atomicadd {plain} %words, 1:WORD
	%low = WORD and %ticket, 15:WORD
	%bit = WORD shl 1:WORD, %low
	%1 = ptr offset %words, 8
	%2 = WORD atomicor {plain} %1, %bit
	%3 = ptr offset %words, 16
	%others = WORD xor %bit, -1:WORD
	%4 = WORD atomicand {plain} %3, %others
	%5 = ptr offset %words, 24
	%swapped = WORD atomicswap {plain} %5, %ticket
	%6 = ptr offset %words, 32
	%7 = WORD atomicadd {plain} %6, %swapped
	%sum = ptr offset %words, 40
	%8 = tuple call {add} %sum, %ticket
	%top = ptr offset %words, 48
	jump @bump
@bump:
	%was = ptr atomicload {pointer} %top
	%further = ptr offset %was, 2
	%found = ptr atomiccas {pointer} %top, %was, %further
	%won = bool eq %found, %was
	branch %won, @done, @bump
@done:
	return
}
func add(ptr %p, WORD %n) {
@entry:
	jump @again
@again:
	%old = WORD atomicload {plain} %p
	%new = WORD add %old, %n
	%found = WORD atomiccas {plain} %p, %old, %new
	%won = bool eq %found, %old
	branch %won, @done, @again
@done:
	return
}`

func TestAtomicsUnderContention(t *testing.T) {
	const groups, threads = 16, 16 * 64
	const tickets = threads * (threads - 1) / 2
	var kernels []*ir.Func
	for _, word := range []string{"i32", "i64"} {
		kernel := golden.Parse(t, strings.ReplaceAll(contend, "WORD", word))[0]
		kernel.Name += word
		kernels = append(kernels, kernel)
	}
	onDevices(t, kernels, func(t *testing.T, launch launcher) {
		for _, kernel := range kernels {
			got := launch(kernel, driver.Grid{Groups: [3]uint32{groups, 1, 1}, Lanes: [3]uint32{64, 1, 1}}, []int64{0, 0, -1, 0, 0, 0, 1 << 40})
			got[3], got[4] = 0, got[3]+got[4] // every ticket was swapped out once, or is still there
			if want := []int64{threads, 0xffff, ^0xffff, 0, tickets, tickets, 1<<40 + 2*threads}; !slices.Equal(got, want) {
				t.Errorf("%s: got %d, want %d", kernel.Name, got, want)
			}
		}
	})
}

func TestFencesOnlyWhereOrderShows(t *testing.T) {
	for body, want := range map[string]bool{
		"%1 = i64 atomicadd {plain} %p, 1\n%2 = i64 atomicadd {plain} %q, 1": false,
		"%1 = i64 atomicadd %p, 1\nstore %q, %1":                             false,
		"%1 = i64 atomicadd {plain} %p, 1\nstore %q, %1":                     true,
		"%1 = i64 atomicadd {plain} %p, 1\n%2 = i64 atomicor {plain} %q, 1":  true,
		"%1 = i64 atomicswap {plain} %p, 1":                                  true,
	} {
		for _, printer := range printers {
			text := must(printer(golden.Parse(t, "func f(ptr %p, ptr %q) {\n"+body+"\nreturn\n}")))(t)
			if got := strings.Contains(text, "membar"); got != want {
				t.Errorf("fences: got %v, want %v, in\n%s", got, want, text)
			}
		}
	}
}
