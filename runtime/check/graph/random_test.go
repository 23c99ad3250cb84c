package graph

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/runtime/plan"
)

type node struct {
	cells  [4]int16
	cell   *int16
	window []int16
	next   *node
	peers  []*node
	byName map[string]*node
	boxed  any
}

// mutate changes a graph, or builds one, as the seed says. It gets about by the graph's own pointers.
func mutate(n *node, seed uint64, steps int) {
	r := rand.New(rand.NewPCG(seed, 1))
	met := []*node{n}
	for range steps {
		other, name := met[r.IntN(len(met))], fmt.Sprint(r.IntN(3))
		switch r.IntN(12) {
		case 0:
			n.next = new(node)
		case 1:
			n.next = other
		case 2:
			n.cell = &other.cells[r.IntN(4)]
		case 3:
			lo := r.IntN(4)
			n.window = other.cells[lo : lo+r.IntN(4-lo)]
		case 4:
			n.window = append(n.window, int16(r.Int()))
		case 5:
			n.peers = append(other.peers[r.IntN(len(other.peers)+1):], new(node))
		case 6:
			if n.byName = other.byName; n.byName == nil {
				n.byName = map[string]*node{}
			}
			n.byName[name] = other
		case 7:
			n.boxed = []any{other, *other, name, other.window, [1]*node{other}}[r.IntN(5)]
		case 8:
			if n.cell != nil {
				*n.cell++
			}
		default:
			ways := append([]*node{n.next, n.byName[name], other}, n.peers...)
			if way := ways[r.IntN(len(ways))]; way != nil {
				n, met = way, append(met, way)
			}
		}
	}
}

// describe spells a graph without the package's help, and lists its nodes.
func describe(start *node) (string, []*node) {
	var b strings.Builder
	numbers, nodes := map[*node]int{nil: -1, start: 0}, []*node{start}
	number := func(n *node) int {
		if _, known := numbers[n]; !known {
			numbers[n], nodes = len(nodes), append(nodes, n)
		}
		return numbers[n]
	}
	for i := 0; i < len(nodes); i++ {
		n := nodes[i]
		fmt.Fprint(&b, n.cells, n.window, number(n.next), number(n.byName["0"]), number(n.byName["1"]), number(n.byName["2"]))
		if n.cell != nil {
			fmt.Fprint(&b, " cell ", *n.cell)
		}
		for _, peer := range n.peers {
			fmt.Fprint(&b, " peer ", number(peer))
		}
		switch v := n.boxed.(type) {
		case *node:
			fmt.Fprintln(&b, "pointer", number(v))
		case node:
			fmt.Fprintln(&b, "value", v.cells, number(v.next))
		case [1]*node:
			fmt.Fprintln(&b, "array", number(v[0]))
		default:
			fmt.Fprintln(&b, v)
		}
	}
	return b.String(), nodes
}

func TestRandomGraphs(t *testing.T) {
	for seed := range uint64(300) {
		start := new(node)
		mutate(start, seed, 150)
		s := take(t, plan.Conduct{Reslices: true}, start)
		mutate(start, ^seed, 60)
		got := s.Original()
		text, _ := describe(start)

		var nodes []*node
		want := onCopy(s, got, func(c *node) {
			if seed%50 == 0 {
				runtime.GC()
			}
			mutate(c, ^seed, 60)
			var copied string
			if copied, nodes = describe(c); copied != text {
				t.Fatalf("seed %d: the copy became\n%s\nand the original\n%s", seed, copied, text)
			}
		})
		if now, _ := describe(start); now != text {
			t.Fatalf("seed %d: a run on the copy changed the original", seed)
		}
		if d := Compare(got, want, Leniency{}); d != nil {
			t.Fatalf("seed %d: a false alarm: %s", seed, spell(d))
		}
		nodes[int(seed)%len(nodes)].cells[seed%4] ^= 1
		if Compare(got, want, Leniency{}) == nil {
			t.Fatalf("seed %d: a changed bit was missed", seed)
		}
	}
}
