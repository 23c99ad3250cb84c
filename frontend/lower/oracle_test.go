package lower_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"path"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/gokernel/gokernel/frontend/lower/testdata/sample"
	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/ir/interp"
	"github.com/gokernel/gokernel/runtime/plan"
)

// An outcome is what a sample did.
type outcome struct {
	results []uint64
	panic   string
	place   string // file:line of the panic; "" if that is the caller's line
}

func TestSamplesMatchGo(t *testing.T) {
	if fuses(1+0x1p-30, 1-0x1p-30, -1) || unsafe.Sizeof(uintptr(0)) != 8 {
		t.Skip("Go is the oracle only where it has 64 bits and does not fuse floating-point operations")
	}
	for _, plain := range sample.Samples {
		name := path.Ext(runtime.FuncForPC(reflect.ValueOf(plain).Pointer()).Name())[1:]
		t.Run(name, func(t *testing.T) {
			lowerer, pkg := open(t, "sample")
			f := lowerer.Func(pkg.Func(name))
			lowerer.Finish(&ir.Loop{})
			values := reached(t, f)
			for _, v := range withOp(ir.Refuse, values) {
				t.Fatalf("%s: %s", v.Pos, v.Aux)
			}
			random := rand.New(rand.NewPCG(1, 2))
			for range min(600, max(150, 150_000/len(values))) {
				s := randomState(random)
				got, want := runLowered(t, f, values, s), runPlain(plain, s)
				if !slices.Equal(got.results, want.results) || got.panic != want.panic || got.place != "" && got.place != want.place {
					t.Fatalf("on %q %q %v %v:\n got %v\nwant %v", s.S, s.T, []int64{s.A, s.B, s.C, s.D}, []float64{s.X, s.Y, s.Z, s.W}, got, want)
				}
			}
		})
	}
}

//go:noinline
func fuses(x, y, z float64) bool { return x*y+z != 0 }

var (
	edgeIntegers = []int64{
		-1, -2, 8, 15, 16, 31, 32, 33, 63, 64, 65, 127, -128, 255, 256, -1 << 15, 1 << 16,
		math.MaxInt32, math.MinInt32, 1 << 32, 1<<53 + 1, math.MaxInt64, math.MinInt64, math.MinInt64 + 1<<39 + 1,
	}
	edgeFloats = []float64{
		0, 0, 1, 0.5, 2.5, 0.49999999999999994, math.Pi, 255.9, 1 << 31, 1 << 63, 1e22, 1e200, 1e-200, 1e-40,
		math.MaxFloat32, math.MaxFloat64, math.SmallestNonzeroFloat64, math.Inf(1), math.Inf(1), math.NaN(),
	}
	fragments = []string{
		"a", "a", "b", "\x00", "\x7f", "é", "\u0080", "\u07ff", "\u0800", "\ud7ff", "\ue000", "\ufffd", "\U00010000", "\U0010ffff",
		"\x80", "\xbf", "\xc0\x80", "\xc1\xbf", "\xc3", "\xe0\x9f\xbf", "\xe2\x82", "\xed\xa0\x80", "\xed\xbf\xbf",
		"\xf0\x8f\xbf\xbf", "\xf0\x9f", "\xf4\x90\x80\x80", "\xf8\x90\x80\x80", "\xff",
	}
)

func randomState(r *rand.Rand) (s sample.State) {
	for _, n := range []*int64{&s.A, &s.B, &s.C, &s.D} {
		*n = []int64{r.Int64N(10), r.Int64N(5), edgeIntegers[r.IntN(len(edgeIntegers))], int64(r.Uint64()) >> r.IntN(64)}[r.IntN(4)]
	}
	for _, x := range []*float64{&s.X, &s.Y, &s.Z, &s.W} {
		*x = []float64{edgeFloats[r.IntN(len(edgeFloats))], math.Ldexp(r.Float64(), r.IntN(12))}[r.IntN(2)] * float64(1-2*r.IntN(2))
	}
	for _, text := range []*string{&s.S, &s.T} {
		choice := 1 + r.IntN(len(fragments))
		for range r.IntN(5) {
			*text += fragments[r.IntN(choice)]
		}
	}
	return s
}

func runPlain(plain func(*sample.State), s sample.State) (o outcome) {
	defer func() {
		o.results = s.Results[:s.N]
		value := recover()
		if value == nil {
			return
		}
		o.panic = strings.TrimPrefix(fmt.Sprint(value), "runtime error: ")
		callers := make([]uintptr, 16)
		frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers)])
		frame, _ := frames.Next()
		for strings.HasPrefix(frame.Function, "runtime.") {
			frame, _ = frames.Next()
		}
		o.place = fmt.Sprintf("%s:%d", path.Base(frame.File), frame.Line)
	}()
	plain(&s)
	return o
}

func runLowered(t *testing.T, f *ir.Func, values []*ir.Value, s sample.State) (o outcome) {
	m := interp.New()
	for _, v := range values {
		if v.Op == ir.Addr && v.Var().Kind == ir.PackageVar { // the samples use empty ones only
			m.Bind(v.Var(), m.Alloc(0))
		}
	}
	place := func(data []byte) int64 {
		at := m.Alloc(int64(len(data)))
		copy(m.Bytes(at, int64(len(data))), data)
		return at
	}
	at := place(unsafe.Slice((*byte)(unsafe.Pointer(&s)), unsafe.Sizeof(s)))
	m.Store(ir.Ptr, at+int64(unsafe.Offsetof(s.S)), place([]byte(s.S)))
	m.Store(ir.Ptr, at+int64(unsafe.Offsetof(s.T)), place([]byte(s.T)))

	_, err := m.Call(f, at)
	if p, ok := errors.AsType[*interp.Panic](err); ok {
		o.panic = message(p)
		if !p.Pos.Hidden {
			o.place = fmt.Sprintf("%s:%d", p.Pos.File, p.Pos.Line)
		}
	} else if err != nil {
		t.Fatal(err)
	}
	for i := range m.Load(ir.I64, at+int64(unsafe.Offsetof(s.N))) {
		o.results = append(o.results, uint64(m.Load(ir.I64, at+int64(unsafe.Offsetof(s.Results))+8*i)))
	}
	return o
}

// messages has Go's words for each panic, and the shorter ones for a negative x.
var messages = map[plan.Failure][2]string{
	plan.NilPointer:     {"invalid memory address or nil pointer dereference"},
	plan.Divide:         {"integer divide by zero"},
	plan.Overflow:       {"integer overflow"},
	plan.NegativeShift:  {"negative shift amount"},
	plan.Index:          {"index out of range [$x] with length $y", "index out of range [$x]"},
	plan.SliceLength:    {"$s [:$x] with length $y", "$s [:$x]"},
	plan.SliceCapacity:  {"$s [:$x] with capacity $y", "$s [:$x]"},
	plan.SliceOrder:     {"$s [$x:$y]", "$s [$x:]"},
	plan.Slice3Length:   {"$s [::$x] with length $y", "$s [::$x]"},
	plan.Slice3Capacity: {"$s [::$x] with capacity $y", "$s [::$x]"},
	plan.Slice3High:     {"$s [:$x:$y]", "$s [:$x:]"},
	plan.Slice3Low:      {"$s [$x:$y:]", "$s [$x::]"},
	plan.SliceToArray:   {"cannot convert slice with length $y to array or pointer to array with length $x"},
}

func message(p *interp.Panic) string {
	text, x := messages[p.Failure.Kind][0], fmt.Sprint(uint64(p.X))
	if p.Failure.Signed && p.X < 0 {
		text, x = messages[p.Failure.Kind][1], fmt.Sprint(p.X)
	}
	return p.Failure.Message + strings.NewReplacer("$s", "slice bounds out of range", "$x", x, "$y", fmt.Sprint(p.Y)).Replace(text)
}
