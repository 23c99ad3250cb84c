// Kernels find every key of the host's maps, so both sides hash each kind of key alike.
package mapkeys

import (
	"math"
	"strconv"
	"testing"

	"programs/same"
)

type scalars struct {
	B    bool
	I8   int8
	_    int32
	I16  int16
	I32  int32
	U    uint
	F32  float32
	None struct{}
	C64  complex64
	C128 complex128
	Pair [2]string
}

type large struct {
	Bytes [70]byte
	Name  string
}

type node struct{ N int }

func (n *node) id() int { return n.N }

type serial int

func (s serial) id() int { return int(s) }

type holder struct {
	Node *node
	Any  any
}

type index[K comparable] struct {
	Keys []K
	Map  map[K]int
}

// newIndex leaves every fifth key out of the map.
func newIndex[K comparable](key func(i int) K) (x index[K]) {
	x.Map = map[K]int{}
	for i := range size {
		if x.Keys = append(x.Keys, key(i)); i%5 != 4 {
			x.Map[x.Keys[i]] = i + 1
		}
	}
	return x
}

func (x *index[K]) find(i int) int { return x.Map[x.Keys[i]] }

type indexes struct {
	Floats   index[float64]
	Scalars  index[scalars]
	Large    index[large]
	Pointers index[*node]
	Methods  index[interface{ id() int }]
	Any      index[any]
	Empty    index[struct{}]
}

const size = 100

//gokernel:parallel
func Find(x *indexes, found [][10]int) {
	for i := range found {
		found[i] = [...]int{
			x.Floats.find(i), x.Scalars.find(i), x.Large.find(i), x.Pointers.find(i), x.Methods.find(i), x.Empty.find(i),
			x.Floats.Map[-x.Floats.Keys[i]], x.Any.Map[i] + x.Any.Map[nil], x.Any.Map[x.Pointers.Keys[i]],
			x.Any.Map[holder{x.Pointers.Keys[i], float32(i)}],
		}
	}
}

type unknown struct{ Name string }

func Check(t *testing.T) {
	nodes := make([]node, size)
	x := &indexes{
		Floats: newIndex(func(i int) float64 { return []float64{float64(i), math.NaN(), -float64(i - 1)}[i%3] }),
		Scalars: newIndex(func(i int) scalars {
			f := -float32(i % 2)
			return scalars{
				B: i%3 == 0, I8: int8(-i), I16: int16(-i), I32: int32(-i), U: uint(i) << 56,
				F32: f, C64: complex(f, 1), C128: complex(2, float64(f)), Pair: [2]string{"", strconv.Itoa(i)},
			}
		}),
		Large:    newIndex(func(i int) large { return large{[70]byte{69: byte(i)}, "é"} }),
		Pointers: newIndex(func(i int) *node { return []*node{&nodes[i], new(node), nil}[i%3] }),
		Methods:  newIndex(func(i int) interface{ id() int } { return []interface{ id() int }{&nodes[i], serial(i), nil}[i%3] }),
		Empty:    newIndex(func(int) struct{} { return struct{}{} }),
	}
	x.Any = newIndex(func(i int) any {
		p := x.Pointers.Keys[i]
		return []any{i, p, holder{p, float32(i)}, nil, unknown{"x"}, int8(i), holder{p, unknown{}}}[i%7]
	})
	got, want := make([][10]int, size), make([][10]int, size)
	same.OK(t, FindKernel(t.Context(), x, got))
	Find(x, want)
	same.Bits(t, got, want)
}
