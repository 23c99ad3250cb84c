package marshal

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"unsafe"
)

type figure interface{ area() int }

type (
	box     struct{ sides []int }
	counter struct{ n int }
	dot     struct{}
	secret  struct{ n int }
	twin    int
)

func (b box) area() int      { return b.sides[0] * b.sides[1] }
func (c *counter) area() int { return c.n }
func (dot) area() int        { return 0 }
func (s secret) area() int   { return s.n }

func TestInterfacesAreSentAsNumbersAndData(t *testing.T) {
	c := &counter{5}
	figures := [...]figure{box{[]int{2, 3}}, c, nil, (*counter)(nil), secret{9}}
	k := newKernel(0)
	tr := k.sendValue(t, &figures, Schema{}, box{}, c)
	at := func(i uint64) uint64 { return tr.load(tr.Addr(0) + wordSize*i) }
	for i, number := range []uint64{1, 2, 0, 2, 3} {
		want(t, fmt.Sprint("type ", i), at(2*uint64(i)), number)
	}
	want(t, "typed nil", at(7), 0)
	want(t, "foreign", tr.Foreign(3), "type marshal.secret")
	want(t, "listed", tr.Foreign(2), "")

	tr.store(tr.load(at(1)), 4)
	tr.store(at(3), 6)
	tr.store(tr.Addr(0)+4*wordSize, at(8), at(9), at(2), at(3), at(0), at(1))
	k.receive(tr)
	want(t, "written through a box", figures[0].area(), 12)
	want(t, "written through a pointer", c.n, 6)
	want(t, "foreign copy", figures[2], figure(secret{9}))
	want(t, "pointer's copy", figures[3], figure(c))
	want(t, "box's copy", figures[4].area(), 12)
}

func TestInterfacesThatAKernelMakesEqualTheHosts(t *testing.T) {
	Register(twin(0))
	var r struct {
		figures [3]figure
		values  []any
		unnamed interface{ area() int }
	}
	k := newKernel(1024)
	tr := k.sendValue(t, &r, Schema{}, box{}, new(counter), dot{}, 0, "", twin(0), [1]*counter{})
	c := k.words(7)
	values := k.words(4, k.words(42), 5, k.words(k.words('o'|'k'<<8), 2), 6, k.words(1), 7, c, 2, c, 0, 0xA5)
	tr.store(tr.Addr(0), 1, k.words(k.words(2, 5), 2, 2), 2, c, 3, 0, values, 6, 6, 2, c)
	k.receive(tr)
	collect()

	want(t, "box", r.figures[0].area(), 10)
	made := r.figures[1].(*counter)
	want(t, "counter", made.n, 7)
	want(t, "pointer", r.figures[1], figure(made))
	want(t, "sizeless", r.figures[2], figure(dot{}))
	want(t, "in an unnamed interface", r.unnamed == made, true)
	want(t, "values", [6]any(r.values), [6]any{42, "ok", twin(1), [1]*counter{made}, made, nil})
}

func TestForeignValueMovesBetweenInterfaceTypes(t *testing.T) {
	r := struct {
		from error
		to   any
	}{from: io.EOF}
	k := newKernel(0)
	tr := k.sendValue(t, &r, Schema{})
	tr.store(tr.Addr(0), 0, 0, tr.load(tr.Addr(0)), tr.load(tr.Addr(0)+wordSize))
	k.receive(tr)
	want(t, "from", r.from, nil)
	want(t, "to", r.to, any(io.EOF))
}

func TestRootTakesInWholeInterfaces(t *testing.T) {
	values := [3]any{1, 2, 3}
	root := rootAt(&values)
	root.Lo, root.Hi = 3*wordSize, 5*wordSize
	tr := newKernel(0).send(t, schemaOf(&values, Schema{}, []any{0}), root)
	defer tr.Release()
	want(t, "second", tr.load(tr.load(tr.Addr(0)+3*wordSize)), 2)
	want(t, "third", tr.load(tr.load(tr.Addr(0)+5*wordSize)), 3)
}

func TestNamesakesAreNeverConfused(t *testing.T) {
	one := func() any { type local int; return local(1) }()
	another := func() any { type local int; return local(2) }()
	wider := func() any { type local [2]int; return local{} }()
	walkError := func(values [2]any, inexact bool, known ...any) (foreign string, err error) {
		schema := schemaOf(&values, Schema{Known: known}, []any{one})
		if inexact {
			schema.Types[0].Name += Inexact
		}
		m, err := Walk(schema, []Root{rootAt(&values)})
		if err != nil {
			return "", err
		}
		defer m.Release()
		return m.Foreign(2), nil
	}
	_, err := walkError([2]any{one, another}, false)
	wantUnfit(t, err, "several types")
	_, err = walkError([2]any{another}, true)
	wantUnfit(t, err, "several types")
	_, err = walkError([2]any{another}, true, one)
	wantUnfit(t, err, "several types")
	foreign, err := walkError([2]any{one, wider}, true, one)
	want(t, "known", err, nil)
	want(t, "of another layout", foreign, "type marshal.local")

	made := func(values *[2]any, known ...any) error {
		k := newKernel(8)
		tr := k.sendValue(t, values, Schema{Known: known}, one)
		tr.store(tr.Addr(0)+2*wordSize, 1, k.words(2))
		if err := tr.Receive(k.flat, k.heap); err != nil {
			return err
		}
		return tr.Commit(k.flat)
	}
	wantUnfit(t, made(new([2]any)), "several types")
	seen, known := [2]any{another}, [2]any{}
	want(t, "seen", made(&seen), nil)
	want(t, "as the one seen", seen[1], another)
	want(t, "known", made(&known, another), nil)
	want(t, "as the one known", known[1], another)
}

func double(n int) int { return 2 * n }
func triple(n int) int { return 3 * n }

func TestFuncsAndOpaqueWordsComeBackAsTheyWere(t *testing.T) {
	adder := func(k int) func(int) int { return func(n int) int { return n + k } }
	type record struct {
		funcs [3]func(int) int
		chans [2]chan int
		made  [5]func(int) int
	}
	r := record{funcs: [3]func(int) int{double, adder(10), adder(20)}, chans: [2]chan int{make(chan int)}}
	schema := schemaOf(&r, Schema{Funcs: []Func{{Symbol: mainPrefix() + "double"}, {Value: triple}}}, nil)
	for _, shape := range schema.Shapes {
		for i := range shape.Slots {
			shape.Slots[i].Use = Follow
		}
	}
	k := newKernel(0)
	tr := k.send(t, schema, rootAt(&r))
	defer tr.Release()
	at := func(i uint64) uint64 { return tr.load(tr.Addr(0) + wordSize*i) }
	want(t, "number", at(0)>>FuncShift, 1)
	want(t, "closure", strings.Contains(tr.Foreign(int64(at(1)>>FuncShift)), ".func"), true)
	tr.store(tr.Addr(0)+4*wordSize, at(3), at(0), at(1), at(2), 1<<FuncShift, 2<<FuncShift)
	k.receive(tr)
	for i, result := range []int{2, 11, 21, 2, 3} {
		want(t, fmt.Sprint("func ", i), r.made[i](1), result)
	}
	want(t, "channel", r.chans[1], r.chans[0])
}

func TestWhatCannotCrossIsFoundBeforeAnyStore(t *testing.T) {
	type record struct {
		n     int
		p     *int
		f     func(int) int
		value any
		raw   unsafe.Pointer
	}
	for reason, rest := range map[string]func(object uint64) []uint64{
		"closure":        func(object uint64) []uint64 { return []uint64{1<<FuncShift + object} },
		"main.negate":    func(uint64) []uint64 { return []uint64{2 << FuncShift} },
		"main.unheardOf": func(object uint64) []uint64 { return []uint64{0, 1, object} },
		"unsafe.Pointer": func(object uint64) []uint64 { return []uint64{0, 0, 0, object} },
	} {
		r := record{f: triple}
		schema := schemaOf(&r, Schema{Funcs: []Func{{}, {Symbol: "main.negate"}}}, []any{0})
		schema.Types[0].Name = "main.unheardOf"
		k := newKernel(8)
		tr := k.send(t, schema, rootAt(&r))
		object := k.words(1)
		tr.store(tr.Addr(0), append([]uint64{1, object}, rest(object)...)...)
		wantUnfit(t, tr.Receive(k.flat, k.heap), reason)
		tr.Release()
		want(t, "untouched", r.n == 0 && r.p == nil && r.f(1) == 3 && r.value == nil && r.raw == nil, true)
	}
}
