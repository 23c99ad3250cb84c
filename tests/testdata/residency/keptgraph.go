// A kept graph, with strings, interfaces and a map behind it, serves several stubs and goroutines without
// being sent again. Kernels change its scalars and its pointers and add to it, and so does the host.
//
// race
package keptgraph

import (
	"strconv"
	"sync"
	"testing"

	"github.com/gokernel/gokernel"

	"programs/same"
)

type Shape interface{ Area() float64 }

type Square struct{ Side float64 }

func (s *Square) Area() float64 { return s.Side * s.Side }

type Unit struct{}

func (Unit) Area() float64 { return 1 }

type Node struct {
	Key         int
	Name        string
	Weight      float64
	Left, Right *Node
	Shape       Shape
	History     []float64
}

type Tree struct {
	mu     sync.Mutex
	visits int // guarded by mu, and no kernel's business
	Root   *Node
	Nodes  []*Node
	Bonus  map[int]float64
}

func (t *Tree) visit() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.visits++
}

//gokernel:parallel
func (t *Tree) Find(names []string, found []float64) {
	for i, name := range names {
		key := len(name) * 7 % len(t.Nodes)
		for n := t.Root; n != nil; {
			found[i] += n.Weight + n.Shape.Area() + t.Bonus[n.Key] + float64(len(n.History))
			if n.Name == name {
				break
			}
			if key < n.Key {
				n = n.Left
			} else {
				n = n.Right
			}
		}
	}
}

//gokernel:parallel
func Grow(nodes []*Node, by float64) {
	for _, n := range nodes {
		n.Weight += by
		if s, ok := n.Shape.(*Square); ok {
			s.Side += by
		}
	}
}

//gokernel:reduce
func Heaviest(nodes []*Node) *Node {
	var best *Node
	most := -1.0
	for _, n := range nodes {
		if n.Weight > most {
			most, best = n.Weight, n
		}
	}
	return best
}

//gokernel:parallel
func Mirror(nodes []*Node) {
	for _, n := range nodes {
		n.Left, n.Right = n.Right, n.Left
		n.History = append(n.History, n.Weight)
		if n.Key%5 == 0 {
			n.Shape = &Square{n.Weight}
		}
	}
}

//gokernel:parallel
func (t *Tree) Reward(key int) {
	t.Bonus[key] += 3
	for _, n := range t.Nodes {
		n.Weight += t.Bonus[n.Key]
	}
	t.Bonus[key]++
}

func plant(n int) *Tree {
	t := &Tree{Bonus: map[int]float64{1: 0.5}}
	var build func(lo, hi int) *Node
	build = func(lo, hi int) *Node {
		if lo == hi {
			return nil
		}
		key := (lo + hi) / 2
		node := &Node{Key: key, Name: "n" + strconv.Itoa(key), Weight: float64(key * 31 % 17), Shape: Unit{}, History: []float64{}}
		if key%3 > 0 {
			node.Shape = &Square{float64(key % 4)}
		}
		t.Nodes = append(t.Nodes, node)
		node.Left, node.Right = build(lo, key), build(key+1, hi)
		return node
	}
	t.Root = build(0, n)
	return t
}

func Check(t *testing.T) {
	n := 3000
	if testing.Short() {
		n = 100
	}
	ctx, got, want := t.Context(), plant(n), plant(n)
	kept := gokernel.Keep(got)
	find := func() (moved int) {
		names := []string{"n1", "n22", "none", "a longer name"}
		found, wantFound := make([]float64, len(names)), make([]float64, len(names))
		in, out := same.Moved(t, func() error { return got.FindKernel(ctx, names, found) })
		want.Find(names, wantFound)
		same.Bits(t, found, wantFound)
		return in + out
	}
	grow := func() (moved int) {
		in, out := same.Moved(t, func() error { return GrowKernel(ctx, got.Nodes, 0.25) })
		Grow(want.Nodes, 0.25)
		return in + out
	}
	heaviest := func() (moved int) {
		var best *Node
		in, out := same.Moved(t, func() (err error) {
			best, err = HeaviestKernel(ctx, got.Nodes)
			return err
		})
		same.Bits(t, best.Key, Heaviest(want.Nodes).Key)
		return in + out
	}
	settles := func(when string) {
		t.Helper()
		const scalars = 2000
		for range 2 {
			find()
			grow()
			heaviest()
		}
		if a, b, c := find(), grow(), heaviest(); max(a, b, c) > scalars {
			t.Errorf("%s, calls still move %d, %d and %d bytes", when, a, b, c)
		}
	}
	fetch := func() {
		t.Helper()
		same.OK(t, kept.Fetch())
		same.Bits(t, got, want)
	}

	settles("at first")
	fetch()

	same.OK(t, MirrorKernel(ctx, got.Nodes))
	Mirror(want.Nodes)
	settles("after a kernel has changed pointers")

	for range 2 {
		same.OK(t, got.RewardKernel(ctx, n/2))
		want.Reward(n / 2)
		find()
	}
	fetch()

	for _, tree := range []*Tree{got, want} {
		tree.Root = &Node{Key: n, Left: tree.Root, Shape: &Square{9}}
		tree.Nodes = append(tree.Nodes, tree.Root)
		tree.Bonus[n] = 2
	}
	kept.Update()
	settles("after an Update")

	const callers, rounds = 4, 3
	var group sync.WaitGroup
	for caller := range callers {
		group.Go(func() {
			for range rounds {
				got.visit()
				if err := GrowKernel(ctx, got.Nodes[caller*n/callers:(caller+1)*n/callers], 1); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	for range rounds {
		Grow(want.Nodes[:n], 1)
	}
	want.visits = callers * rounds
	same.OK(t, kept.Close())
	same.Bits(t, got, want)
}
