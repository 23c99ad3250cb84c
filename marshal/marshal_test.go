package marshal

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"unsafe"
)

func TestUnfollowedPointersAreMarked(t *testing.T) {
	type record struct {
		p, none *int
		s       []int
		m       map[int]int
		err     error
		n       int
	}
	x, failure := 7, errors.New("failure")
	r := record{p: &x, s: []int{1}, m: map[int]int{}, err: failure}
	types := new(Types)
	roots := []Root{rootOf(types, &r, readWrite), rootOf(types, &x, 0), rootOf[int](types, nil, Follow)}
	tr := send(t, types.Shapes, roots...)
	for i, w := range []uint64{Mark, 0, Mark, 1, 1, Mark, Mark, Mark, 0} {
		want(t, fmt.Sprint("word ", i), tr.load(tr.Addr(0)+uint64(i)*8), w)
	}
	want(t, "unused root", tr.Addr(1), Mark)
	want(t, "nil root", tr.Addr(2), 0)

	tr.store(tr.Addr(0)+uint64(unsafe.Offsetof(r.m)), 0)
	tr.store(tr.Addr(0)+uint64(unsafe.Offsetof(r.n)), 5)
	tr.receive()
	if r.p != &x || r.none != nil || r.s[0] != 1 || r.m != nil || r.err != failure || r.n != 5 {
		t.Errorf("came back as %+v", r)
	}
}

func TestStrayPointersAreErrorsAndNothingIsStored(t *testing.T) {
	type record struct {
		n     int
		ok, p *int
		f     func()
	}
	for name, change := range map[string]func(tr trip){
		"mark":        func(tr trip) { tr.store(tr.Addr(0)+16, Mark) },
		"far away":    func(tr trip) { tr.store(tr.Addr(0)+16, 1<<60) },
		"into a func": func(tr trip) { tr.store(tr.Addr(0)+24, tr.Addr(0)) },
		"at the end":  func(tr trip) { tr.store(tr.Addr(0)+16, tr.Addr(0)+32) },
	} {
		var r record
		tr := sendValue(t, &r, readWrite)
		tr.store(tr.Addr(0), 9, tr.Addr(0))
		change(tr)
		if err := tr.Receive(tr.flat, Heap{}); !errors.Is(err, ErrStrayPointer) || r.n != 0 || r.ok != nil || r.p != nil || r.f != nil {
			t.Errorf("%s: error %v, record %+v", name, err, r)
		}
	}
}

func TestRoutesWithDifferentUsesAreJoined(t *testing.T) {
	shapes := []Shape{
		{Size: 8},
		{Size: 16, Slots: []Slot{{Offset: 0, Kind: Pointer, Use: Follow}, {Offset: 8, Kind: Pointer}}},
		{Size: 16, Slots: []Slot{{Offset: 0, Kind: Pointer}, {Offset: 8, Kind: Pointer, Use: readWrite}}},
	}
	for _, order := range [][2]int{{1, 2}, {2, 1}} {
		pair := &[2]*int{new(3), new(4)}
		tr := send(t, shapes,
			Root{Ptr: unsafe.Pointer(pair), Hi: 16, Shape: order[0], Use: Follow},
			Root{Ptr: unsafe.Pointer(pair), Hi: 16, Shape: order[1], Use: Follow})
		want(t, "second route", tr.Addr(1), tr.Addr(0))
		sent := copyOf[[2]*int](tr, 0)
		*sent[1] += *sent[0]
		tr.receive()
		want(t, "sum", *pair[1], 7)
		want(t, "bytes back", tr.bytesOut <= alignment, true)
	}
}

func TestRootMayCutElements(t *testing.T) {
	type row struct {
		first *int
		cells []int
	}
	rows := make([]row, 6)
	for i := range rows {
		rows[i] = row{new(i), []int{10 * i}}
	}
	types := &Types{Use: readWrite}
	root := rootOfSlice(types, rows, Follow)
	for _, cut := range []struct{ lo, hi, followed int64 }{
		{1*32 + 8, 4*32 + 24, 7}, // from the cells of row 1 to the length of those of row 4
		{2*32 + 8, 2*32 + 16, 1},
		{2*32 + 16, 2*32 + 24, 0},
		{2*32 + 3, 2*32 + 5, 1},
	} {
		root.Lo, root.Hi = cut.lo, cut.hi
		tr := send(t, types.Shapes, root)
		want(t, "blocks", int64(len(tr.blocks)), 1+cut.followed)
		for at := cut.lo &^ 7; at < cut.hi; at += 8 {
			got := tr.load(tr.Addr(0) + uint64(at))
			switch i := uint64(at / 32); at % 32 {
			case 0:
				want(t, "first", tr.load(got), i)
			case 8:
				want(t, "cell", tr.load(got), 10*i)
			default:
				want(t, "length", got, 1)
			}
		}
	}
}

func TestRootNeverLooksNil(t *testing.T) {
	data := make([]byte, 1024)
	roots := []Root{{Ptr: unsafe.Pointer(&data[0]), Lo: 256, Hi: 512, Use: Follow}}
	m := walk(t, Schema{Shapes: []Shape{{Size: 1}}}, roots)
	defer m.Release()
	want(t, "Place", m.Place(0, 256), false)
	data[256] = 9
	memory := &flat{data: make([]byte, m.Layout()), base: 256}
	want(t, "Send", m.Send(memory, 256), nil)
	want(t, "nil or the mark", m.Addr(0) <= Mark, false)
	want(t, "first byte", memory.at(m.Addr(0) + 256)[0], 9)
}

func TestEmptyThingsKeepTheirIdentity(t *testing.T) {
	some := []int{1, 2, 3}
	type record struct {
		slices [4][]int
		unit   *struct{}
		units  []struct{}
	}
	r := record{[4][]int{nil, {}, some[1:1], some[2:2]}, new(struct{}), make([]struct{}, 5)}
	types := &Types{Use: readWrite}
	roots := []Root{rootOf(types, &r, readWrite), rootOfSlice(types, some[:0], Follow)}
	tr := send(t, types.Shapes, roots...)
	want(t, "empty root is nil", tr.Addr(1) <= Mark, false)
	sent := copyOf[record](tr, 0)
	s := sent.slices
	want(t, "nil slices", [2]bool{s[0] == nil, s[1] == nil}, [2]bool{true, false})
	want(t, "nil sizeless things", sent.unit == nil || sent.units == nil, false)
	sent.slices, sent.units = [4][]int{s[1], s[0], s[3], s[2]}, sent.units[2:]
	tr.receive()
	want(t, "nil slices", [2]bool{r.slices[0] == nil, r.slices[1] == nil}, [2]bool{false, true})
	want(t, "swapped", [2]*int{&r.slices[2][:1][0], &r.slices[3][:1][0]}, [2]*int{&some[2], &some[1]})
	want(t, "units", len(r.units), 3)
}

// A kernel slices by adding to the pointer, even where Go would not.
func TestEndsOfBlocksComeBackInsideTheirObjects(t *testing.T) {
	type record struct {
		full, roomy, neighbour []int64
		text                   string
	}
	backing := make([]int64, 8)
	r := record{make([]int64, 4), backing[:2], backing[4:6], "sixteen letters!"}
	before := r
	tr := sendValue(t, &r, readWrite)
	at := tr.Addr(0)
	tr.store(at, tr.load(at)+4*8, 0, 0)
	tr.store(at+24, tr.load(at+24)+2*8, 0, 6)
	tr.store(at+72, tr.load(at+72)+16, 0)
	tr.receive()
	starts := []unsafe.Pointer{
		unsafe.Pointer(&r), unsafe.Pointer(&before.full[0]), unsafe.Pointer(&backing[0]), unsafe.Pointer(&backing[4]),
		unsafe.Pointer(unsafe.StringData(before.text)),
	}
	want(t, "slice without capacity is in an object", slices.Contains(starts, unsafe.Pointer(unsafe.SliceData(r.full))), true)
	want(t, "slice with capacity", unsafe.SliceData(r.roomy), &backing[2])
	want(t, "empty string is in an object", slices.Contains(starts, unsafe.Pointer(unsafe.StringData(r.text))), true)
	want(t, "lengths", len(r.full)+len(r.roomy)+len(r.text), 0)
}

func TestTraffic(t *testing.T) {
	for _, size := range []int{4096, large} {
		for _, c := range []struct {
			name         string
			roots        []Root
			sent, copied bool
		}{
			{"read", []Root{{Use: Follow}}, true, false},
			{"written", []Root{{Use: readWrite}}, true, true},
			{"dense", []Root{{Use: readWrite, Dense: true}}, false, true},
			{"dense and read", []Root{{Use: readWrite, Dense: true}, {Use: Follow}}, true, true},
		} {
			t.Run(fmt.Sprint(c.name, " ", size), func(t *testing.T) {
				data := bytes.Repeat([]byte{1}, size+64)
				for i := range c.roots {
					c.roots[i].Ptr, c.roots[i].Lo, c.roots[i].Hi = unsafe.Pointer(&data[0]), 32, int64(size+32)
				}
				tr := send(t, []Shape{{Size: 1}}, c.roots...)
				want(t, "alignment", tr.Addr(0)%alignment, uint64(uintptr(c.roots[0].Ptr))%alignment)
				there, expected := tr.at(tr.Addr(0) + 32)[:size], bytes.Clone(data)
				want(t, "arrived", bytes.Equal(there, data[:size]), c.sent)
				if c.copied {
					clear(there)
					clear(expected[32:][:size])
				}
				tr.receive()
				want(t, "came back", bytes.Equal(data, expected), true)
				want(t, "read back", tr.bytesOut > 0, c.copied)
				want(t, "no more than padding is added", max(tr.bytesIn, tr.bytesOut) <= size+alignment, true)
				want(t, "sent", tr.bytesIn > 0, c.sent)
			})
		}
	}
}

func TestSpareCapacityIsSentOnlyIfAsked(t *testing.T) {
	s := make([]byte, 16, 4096)
	want(t, "little is sent", sendValue(t, &s, Follow).bytesIn < 100, true)
	want(t, "all is sent", sendValue(t, &s, Follow|Spare).bytesIn > 4096, true)
}

// The race detector checks this too.
func TestOtherGoroutinesKeepTheirBytes(t *testing.T) {
	type plain struct{ ours, theirs uint8 }
	type pointed struct {
		plain
		theirs *int
	}
	small, big, linked := make([]plain, 100), make([]plain, large/2), make([]pointed, 100)
	types := new(Types)
	roots := []Root{rootOfSlice(types, small, readWrite), rootOfSlice(types, big, readWrite), rootOfSlice(types, linked, readWrite)}
	shared, target := []*plain{&small[7], &big[len(big)-1], &linked[7].plain}, new(int)

	const rounds = 200
	var others sync.WaitGroup
	others.Go(func() {
		for range rounds {
			for _, p := range shared {
				p.theirs++
			}
			linked[7].theirs = target
		}
	})
	tr := send(t, types.Shapes, roots...)
	for i, p := range shared {
		tr.at(tr.Addr(i) + uint64(uintptr(unsafe.Pointer(p))-uintptr(roots[i].Ptr)))[0] = 5
	}
	others.Wait()
	others.Go(func() {
		for _, p := range shared {
			p.theirs++
		}
	})
	tr.receive()
	others.Wait()
	for _, p := range shared {
		want(t, "element", *p, plain{5, rounds + 1})
	}
	want(t, "their pointer", linked[7].theirs, target)
}

func TestResultsPointIntoWhatWasSent(t *testing.T) {
	type partial struct {
		n    int32
		at   *int64
		rest []int64
		none *int64
		last uint8
	}
	data := []int64{1, 2, 3}
	types := &Types{Use: Follow}
	var got partial
	root, shape := rootOfSlice(types, data, Follow), rootOf(types, &got, 0).Shape
	tr := send(t, types.Shapes, root)
	src := &flat{data: make([]byte, unsafe.Sizeof(got))}
	src.store(0, 7, tr.Addr(0)+8, tr.Addr(0)+16, 1, 1, 0, 9)
	got.none = &data[0]
	want(t, "error", tr.Receive(tr.flat, Heap{}, Result{Dst: unsafe.Pointer(&got), Shape: shape, Bytes: src.data}), nil)
	if got.n != 7 || got.at != &data[1] || len(got.rest) != 1 || &got.rest[0] != &data[2] || got.none != nil || got.last != 9 {
		t.Errorf("decoded %+v", got)
	}
	src.store(8, Mark)
	want(t, "stray", errors.Is(tr.Receive(tr.flat, Heap{}, Result{Dst: unsafe.Pointer(&got), Shape: shape, Bytes: src.data}), ErrStrayPointer), true)
}
