package marshal

import (
	"maps"
	"math"
	"reflect"
	"testing"
)

// A sentMap is a table on the other side. The programs in package tests check it against real kernels.
type sentMap[K comparable, V any] struct {
	_       int
	used, _ int32
	links   []link
	entries []struct {
		value V
		key   K
	}
}

// index finds a key by trying every entry.
func (m *sentMap[K, V]) index(key K) (i int) {
	for m.entries[i].key != key {
		i++
	}
	return i
}

func sendMaps[T any](t *testing.T, p *T) trip {
	t.Helper()
	types := &Types{Use: readWrite, Maps: true}
	Register(*p)
	root := rootOf(types, p, readWrite)
	return send(t, types.Shapes, root)
}

func TestOnlyChangedEntriesComeBack(t *testing.T) {
	host := map[int]int{1: 10, 2: 20, 3: 30, 4: 40, 5: 50, 6: 60}
	both := [3]map[int]int{host, host, nil}
	tr := sendMaps(t, &both)
	tables := copyOf[[3]*sentMap[int, int]](tr, 0)
	want(t, "the second table", tables[1], tables[0])
	want(t, "the nil map's table", tables[2], nil)

	m := tables[0]
	m.entries[m.index(1)].value = 11
	m.links[m.index(2)].next = ^0
	m.entries[m.index(3)].key = 7
	m.entries[m.used].key, m.entries[m.used].value = 8, 80
	m.used++
	tables[2] = m
	host[4] = 44
	delete(host, 5)
	tr.receive()

	if expected := map[int]int{1: 11, 4: 44, 6: 60, 7: 30, 8: 80}; !maps.Equal(host, expected) {
		t.Errorf("the map is %v, want %v", host, expected)
	}
	for _, m := range both {
		want(t, "the map's address", reflect.ValueOf(m).UnsafePointer(), reflect.ValueOf(host).UnsafePointer())
	}
}

func TestNaNKeysAreCleared(t *testing.T) {
	host := map[float64]int{math.NaN(): 1}
	host[math.NaN()], host[5] = 2, 4
	tr := sendMaps(t, &host)
	m := *copyOf[*sentMap[float64, int]](tr, 0)
	for i := range m.entries {
		if m.entries[i].value == 2 {
			m.entries[i].value = 8 // as after a clear, and three assignments
		}
	}
	tr.receive()
	sum := 0
	for _, v := range host {
		sum += v
	}
	want(t, "the length and the sum", [2]int{len(host), sum}, [2]int{3, 1 + 4 + 8})
}

func TestRegularKeysSpread(t *testing.T) {
	const n = 1 << 12
	for name, key := range map[string]func(i int) [2]uint64{
		"small":   func(i int) [2]uint64 { return [2]uint64{0, uint64(i)} },
		"high":    func(i int) [2]uint64 { return [2]uint64{0, uint64(i) << 52} },
		"aligned": func(i int) [2]uint64 { return [2]uint64{0, uint64(i) << 12} },
		"floats":  func(i int) [2]uint64 { return [2]uint64{0, math.Float64bits(float64(i))} },
		"grid":    func(i int) [2]uint64 { return [2]uint64{uint64(i / 64), uint64(i % 64)} },
	} {
		host := map[[2]uint64]struct{}{}
		for i := range n {
			host[key(i)] = struct{}{}
		}
		m := *copyOf[*sentMap[[2]uint64, struct{}]](sendMaps(t, &host), 0)
		chained, longest := 0, 0
		for _, bucket := range m.links {
			length := 0
			for e := bucket.head; e != 0; e = m.links[e-1].next {
				length++
			}
			chained, longest = chained+length, max(longest, length)
		}
		if chained != n || longest > 10 {
			t.Errorf("%s: %d of %d keys are in chains, the longest of %d", name, chained, n, longest)
		}
	}
}
