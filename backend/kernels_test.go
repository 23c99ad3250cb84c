package backend

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/backend/opencl"
	"github.com/gokernel/gokernel/backend/ptx"
	"github.com/gokernel/gokernel/internal/golden"
	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/driver"
)

// Each group sums its 64 words as a tree, and word 0 becomes the least of the sums.
const leastSum = `func least_sum(ptr %words) lanes=64 group=512 {
@entry:
	%lane32 = i32 laneid.0
	%lane = i64 zext %lane32
	%group32 = i32 groupid.0
	%group = i64 zext %group32
	%row = i64 mul %group, 512
	%column = i64 mul %lane, 8
	%bytes = i64 add %row, %column
	%before = ptr offset %words, %bytes
	%source = ptr offset %before, 8
	%word = i64 load %source
	%mine = ptr offset nil, %column
	store.group %mine, %word
	jump @level
@level:
	%half = i64 phi @entry 32, @next %less
	barrier
	%more = bool ne %half, 0
	branch %more, @test, @done
@test:
	%active = bool ltu %lane, %half
	branch %active, @add, @next
@add:
	%gap = i64 mul %half, 8
	%other = ptr offset %mine, %gap
	%x = i64 load.group %mine
	%y = i64 load.group %other
	%sum = i64 add %x, %y
	store.group %mine, %sum
	jump @next
@next:
	%less = i64 shru %half, 1
	jump @level
@done:
	%last = bool eq %lane, 63
	branch %last, @report, @end
@report:
	%total = i64 load.group nil
	%old = i64 atomicminu %words, %total
	jump @end
@end:
	return
}`

func TestBarriersAndAtomics(t *testing.T) {
	const groups = 5
	kernels, words, sums := golden.Parse(t, leastSum), []int64{-1}, make([]uint64, groups)
	for i := range uint64(groups * 64) {
		word := i * i * 0x9e3779b97f4a7c15
		words, sums[i/64] = append(words, int64(word)), sums[i/64]+word
	}
	onDevices(t, kernels, func(t *testing.T, launch launcher) {
		got := launch(kernels[0], driver.Grid{Groups: [3]uint32{groups, 1, 1}, Lanes: [3]uint32{64, 1, 1}}, words)
		if uint64(got[0]) != slices.Min(sums) {
			t.Errorf("got %#x, want the least of %#x", uint64(got[0]), sums)
		}
	})
}

// Each thread numbers itself along all three axes, and writes that number plus one in the word of that number.
func TestThreadNumbers(t *testing.T) {
	f := &ir.Func{Name: "numbers", Lanes: 24}
	words, b := f.NewParam(ir.Ptr, "words"), ir.NewBuilder(f)
	number := f.Const(ir.I32, 0)
	for axis := range int64(3) {
		for _, ops := range [][2]ir.Op{{ir.GroupCount, ir.GroupID}, {ir.LaneCount, ir.LaneID}} {
			count, id := b.Emit(ops[0], ir.I32), b.Emit(ops[1], ir.I32)
			count.Int, id.Int = axis, axis
			number = b.Op(ir.Add, b.Op(ir.Mul, number, count), id)
		}
	}
	number = b.Resize(number, ir.I64, false)
	b.Emit(ir.Store, ir.Void, b.Emit(ir.Offset, ir.Ptr, words, b.Op(ir.Mul, number, b.Long(8))), b.Op(ir.Add, number, b.Long(1)))
	b.Return()
	onDevices(t, []*ir.Func{f}, func(t *testing.T, launch launcher) {
		grid := driver.Grid{Groups: [3]uint32{3, 5, 7}, Lanes: [3]uint32{4, 3, 2}}
		for i, got := range launch(f, grid, make([]int64, 3*5*7*24)) {
			if got != int64(i+1) {
				t.Fatalf("word %d is %d", i, got)
			}
		}
	})
}

const fastRoot = `func fast_root(ptr %p) lanes=1 fastmath {
@entry:
	%x = f32 load %p
	%third = f32 fdiv %x, 3.0:f32
	%root = f32 fsqrt %third
	%inverse = f32 finvsqrt %root
	%wide = f64 fconvert %inverse
	%wider = f64 finvsqrt %wide
	%eighth = f32 fconvert %wider
	store %p, %eighth
	return
}`

var oneThread = driver.Grid{Groups: [3]uint32{1, 1, 1}, Lanes: [3]uint32{1, 1, 1}}

func TestFastMathIsClose(t *testing.T) {
	kernels := golden.Parse(t, fastRoot)
	onDevices(t, kernels, func(t *testing.T, launch launcher) {
		bits := launch(kernels[0], oneThread, []int64{int64(math.Float32bits(6))})[0]
		if got := math.Float32frombits(uint32(bits)); math.Abs(float64(got)-math.Pow(2, 1.0/8)) > 1e-5 {
			t.Errorf("the eighth root of 2 is %v", got)
		}
	})
}

// Nested as written, these ifs would pass the 256 levels that clang allows.
func TestLongRunOfEarlyExits(t *testing.T) {
	tr, b, row := newTrial("exits", 2)
	x, done := b.Emit(ir.Load, ir.I64, row), b.Func.NewBlock()
	reached := b.Func.NewValue(ir.Phi, ir.I64)
	done.Append(reached)
	for i := range int64(300) {
		next := b.Func.NewBlock()
		b.Branch(b.Op(ir.Ne, x, b.Long(i)), next, done)
		b.Block, reached.Args = next, append(reached.Args, x)
		x = b.Op(ir.Sub, x, b.Long(1))
	}
	b.Jump(done)
	b.Block, reached.Args = done, append(reached.Args, x)
	b.Emit(ir.Store, ir.Void, row, reached)
	b.Return()
	for i := range int64(lanes) {
		tr.rows = append(tr.rows, 21*i, 0)
	}
	tr.describe = func(int, []int64) string { return "the value at the exit" }
	compare(t, []*trial{tr})
}

// Whatever a Go program's names and lines hold, each statement still counts once.
func TestUserTextStaysText(t *testing.T) {
	texts := []string{
		"kernel", "global", "memory", "t1", "r1", "tid", "min", "M_PI", "M_PI", "__FILE_", "WARP_SZ", "_", "0", "α", "β", "x", "x", "x_2", "x.y",
		`s := "*/"`, `s := "/*"`, `x++ // \`, "x++ // \\ \t", `x++ // ??/`, `x++ // ???/`, "x++\n#error", "x++\r}", "\x00\xff\u2028", "%s%d", strings.Repeat("long", 500),
	}
	f := &ir.Func{Name: "hostile", Lanes: 1}
	p, b := f.NewParam(ir.Ptr, "memory"), ir.NewBuilder(f)
	count := b.Emit(ir.Load, ir.I64, p)
	for _, text := range texts {
		b.Pos = &ir.Pos{Text: text}
		count = b.Op(ir.Add, count, b.Long(1))
		count.Name = text
	}
	b.Emit(ir.Store, ir.Void, p, count)
	b.Return()
	onDevices(t, []*ir.Func{f}, func(t *testing.T, launch launcher) {
		if got := launch(f, oneThread, []int64{0})[0]; got != int64(len(texts)) {
			t.Errorf("%d statements ran, want %d", got, len(texts))
		}
	})
}

func TestTextDoesNotDependOnIDs(t *testing.T) {
	for seed := range uint64(50) {
		f := randomTrial("f", rand.New(rand.NewPCG(seed, 0))).kernel
		twin, before := f.Clone(f.Name), f.String()
		slices.Reverse(twin.Blocks[1:])
		twin = twin.Clone(f.Name)
		for _, printer := range printers {
			if must(printer([]*ir.Func{f}))(t) != must(printer([]*ir.Func{twin}))(t) {
				t.Fatalf("renumbering changes the text of\n%s", f)
			}
		}
		if f.String() != before {
			t.Fatalf("printing changes\n%s", before)
		}
	}
}

var printers = []func([]*ir.Func) (string, error){opencl.Print, ptx.Print}

func TestWhatIsNotAKernel(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"func f(i32 %n) {\nreturn\n}", "parameter 0 is i32"},
		{"func f() i64 {\nreturn 1\n}", "it has results"},
		{"func f() {\nobserve 1\nreturn\n}", "observe was not lowered"},
		{"func f() {\n%1 = tuple call {g}\nreturn\n}\nfunc g()", `function "g": it has no body`},
		{"func f() {\n%1 = tuple call {f}\nreturn\n}", `function "f" is recursive`},
		{"func f() {\n%1 = tuple call {g}\nreturn\n}\nfunc g() {\nbarrier\nreturn\n}", "only a kernel may have barriers"},
		{"func a.b() {\nreturn\n}", "not a C identifier"},
		{"func f() {\ncheck {divide} true, 0, 0\nreturn\n}", "check was not lowered"},
	} {
		for _, printer := range printers {
			if _, err := printer(golden.Parse(t, c.text)); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%q: got %v, want %s", c.text, err, c.want)
			}
		}
	}
}
