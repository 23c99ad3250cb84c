package marshal

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"runtime/debug"
	"testing"
	"unsafe"
	"weak"
)

// build is a kernel that allocates, in k if that is not nil, and links new and old at random.
func build(k *kernel, start *node, seed uint64) {
	r := rand.New(rand.NewPCG(seed, 3))
	seen := []*node{start}
	for range r.IntN(400) {
		n, other := *pick(r, seen), *pick(r, seen)
		switch op := r.IntN(13); {
		case op == 0:
			nodes := makeIn[node](k, 1+r.IntN(1<<r.IntN(5)))
			n.kids, other.next = part(r, nodes), pick(r, nodes)
			seen = append(seen, pick(r, nodes), pick(r, nodes))
		case op == 1:
			ints := makeIn[int32](k, r.IntN(1<<r.IntN(8)))
			for i := range ints {
				ints[i] = r.Int32()
			}
			n.ints, other.ints = part(r, ints), part(r, ints)
		case op == 2:
			links := makeIn[*node](k, 1+r.IntN(50))
			*pick(r, links) = other
			n.links = part(r, links)
		case op == 3 && len(other.ints) > 0:
			n.name = substring(r, unsafe.String((*byte)(unsafe.Pointer(&other.ints[0])), 4*len(other.ints)))
		case op == 4 && len(other.ints) > 0:
			n.cell = pick(r, other.ints)
		case op == 5:
			n.cell, other.own[r.IntN(3)] = pick(r, other.own[:]), r.Int32()
		case op == 6:
			n.ints, n.links = part(r, other.own[:]), part(r, other.pair[:])
		case op == 7:
			*pick(r, n.pair[:]) = other
		case op == 8:
			n.kids, n.name = part(r, other.kids), substring(r, other.name)
		case op == 9 && n.next != nil:
			seen = append(seen, n.next)
		case op == 10 && len(n.kids) > 0:
			seen = append(seen, pick(r, n.kids))
		case op == 11:
			*n = *other
		}
	}
}

// A likeness compares graphs, and checks that their bytes are shared alike.
type likeness struct {
	there, back map[uintptr]uintptr
	done        map[[2]any]bool
}

func (l *likeness) compare(a, b reflect.Value) error {
	switch a.Kind() {
	case reflect.Pointer:
		if a.IsNil() || b.IsNil() {
			return equal("nil", a.IsNil(), b.IsNil())
		}
		return l.compareAt(a.Elem(), b.Elem())
	case reflect.Slice:
		err := errors.Join(equal("nil", a.IsNil(), b.IsNil()), equal("len", a.Len(), b.Len()), equal("cap", a.Cap(), b.Cap()))
		for i := 0; err == nil && i < a.Cap(); i++ {
			err = l.compareAt(a.Slice(0, a.Cap()).Index(i), b.Slice(0, a.Cap()).Index(i))
		}
		return err
	case reflect.String:
		bytes := func(s string) reflect.Value { return reflect.ValueOf(unsafe.Slice(unsafe.StringData(s), len(s))) }
		if a.Len() == 0 || b.Len() == 0 {
			return equal("len", a.Len(), b.Len())
		}
		return l.compare(bytes(a.String()), bytes(b.String()))
	case reflect.Struct:
		var err error
		for i := 0; err == nil && i < a.NumField(); i++ {
			err = l.compareAt(a.Field(i), b.Field(i))
		}
		return err
	case reflect.Array:
		return l.compare(a.Slice(0, a.Len()), b.Slice(0, b.Len()))
	default:
		return equal("equal", a.Equal(b), true)
	}
}

func (l *likeness) compareAt(a, b reflect.Value) error {
	x, y := a.UnsafeAddr(), b.UnsafeAddr()
	if l.there[x] == 0 && l.back[y] == 0 {
		l.there[x], l.back[y] = y, x
	}
	if l.there[x] != y || l.back[y] != x {
		return fmt.Errorf("a %s is shared in one graph only", a.Type())
	}
	if key := [2]any{x, a.Type()}; !l.done[key] {
		l.done[key] = true
		return l.compare(a, b)
	}
	return nil
}

func equal[T comparable](what string, got, want T) error {
	if got != want {
		return fmt.Errorf("%s: %v, want %v", what, got, want)
	}
	return nil
}

func TestAllocatedGraphsComeBackAsPlainGoMakesThem(t *testing.T) {
	types := &Types{Use: readWrite | Spare}
	var worlds [][2]*world
	k := newKernel(1 << 20)
	for seed := range uint64(150) {
		if seed%16 == 0 {
			continue // large, and slow to compare
		}
		got, plain := newWorld(seed), newWorld(seed)
		build(nil, &plain.nodes[0][0], seed)
		root := rootOf(types, &got.nodes[0][0], readWrite)
		tr := k.send(t, Schema{Shapes: types.Shapes}, root)
		build(k, copyOf[node](tr, 0), seed)
		k.receive(tr)
		tr.Release()
		for ; k.heap.Size > 0; k.heap.Size -= wordSize {
			k.store(k.heap.Addr+k.heap.Size-wordSize, 0xA5A5A5A5A5A5A5A5)
		}
		worlds = append(worlds, [2]*world{got, plain})
	}
	collect()
	for i, pair := range worlds {
		l := likeness{map[uintptr]uintptr{}, map[uintptr]uintptr{}, map[[2]any]bool{}}
		if err := l.compare(reflect.ValueOf(pair[0]), reflect.ValueOf(pair[1])); err != nil {
			t.Fatalf("world %d: %v", i, err)
		}
	}
}

func TestLongAllocatedListNeedsNoStack(t *testing.T) {
	const n = 1_000_000
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	var head *listNode
	k := newKernel(16 * n)
	tr := k.sendValue(t, &head, Schema{})
	tr.store(tr.Addr(0), k.list(n))
	collected := make(chan struct{})
	go func() { runtime.GC(); close(collected) }()
	k.receive(tr)
	<-collected
	next := n - 1
	for l := head; l != nil && l.value == next; l = l.next {
		next--
	}
	want(t, "first value missing", next, -1)
}

func TestNeighboursInTheHeapAreCollectedApart(t *testing.T) {
	var r struct {
		first, second *[4]int
		end           []int
		text          string
		unit          *struct{}
	}
	k := newKernel(64)
	tr := k.send(t, schemaOf(&r, Schema{}, nil), rootAt(&r))
	first, second := k.words(1, 2, 3, 4), k.words(5, 6, 7, 8)
	tr.store(tr.Addr(0), first, second, second, 0, 0, second, 0, k.alloc(0))
	k.receive(tr)
	tr.Release()
	if *r.first != [4]int{1, 2, 3, 4} || *r.second != [4]int{5, 6, 7, 8} || r.end == nil || r.unit == nil {
		t.Fatalf("came back as %+v", r)
	}
	dropped := weak.Make(r.second)
	r.second = nil
	runtime.GC()
	want(t, "the dropped object", dropped.Value(), nil)
	runtime.KeepAlive(&r)
}

func TestOnlyWhatIsReachedInTheHeapIsRead(t *testing.T) {
	var p *int
	k := newKernel(16 * fetchChunk)
	tr := k.sendValue(t, &p, Schema{})
	k.alloc(15 * fetchChunk)
	tr.store(tr.Addr(0), k.words(7))
	k.receive(tr)
	want(t, "value", *p, 7)
	want(t, "little is read", k.bytesOut < 64, true)
}

func TestResultsShareObjectsWithWrites(t *testing.T) {
	var written, inBytes, inHeap *listNode
	k := newKernel(64)
	tr := k.sendValue(t, &written, Schema{})
	list := k.list(2)
	tr.store(tr.Addr(0), list)
	k.receive(tr,
		Result{Dst: unsafe.Pointer(&inBytes), Bytes: k.at(list)},
		Result{Dst: unsafe.Pointer(&inHeap), Addr: k.words(list)})
	want(t, "result in the heap", inHeap, written)
	want(t, "result in bytes", inBytes, written.next)
}

func TestRangesBeyondTheHeapAreStray(t *testing.T) {
	for _, capacity := range []uint64{3, 1 << 61} {
		var s []int
		k := newKernel(64)
		tr := k.sendValue(t, &s, Schema{})
		tr.store(tr.Addr(0), k.words(1, 2), 1, capacity)
		want(t, "stray", errors.Is(tr.Receive(k.flat, k.heap), ErrStrayPointer), true)
	}
}
