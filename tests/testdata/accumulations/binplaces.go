// The ways that lead to a bin: fields, package variables, rows, subslices, pointers, and indexes of all kinds.
package binplaces

import (
	"math/rand/v2"
	"testing"

	"programs/same"
)

type Node struct {
	Key         int
	Hits        int32
	Left, Right *Node
}

type Edge struct {
	To     *Node
	Weight int32
}

type Stats struct {
	Name   string
	Counts [16]uint32
	Table  *[4][4]int
	Rows   [][]int
	Flat   []int
	Sketch [3][]uint16
}

var total [16]int64

func hash(i int) int { return i * 2654435761 >> 7 & 15 }

//gokernel:reduce
func (s *Stats) Add(x []int) {
	for i, v := range x {
		a, b := v&3, v>>2&3
		s.Counts[hash(i)]++
		s.Counts[0] += 2
		total[v&15] += int64(i)
		s.Table[a][b]++
		s.Rows[a][b]++
		row := s.Rows[b]
		row[a] += 5
		part := s.Flat[a*4 : a*4+4]
		part[b%len(part)]--
		for d, counters := range s.Sketch {
			counters[hash(v+d)]++
		}
	}
}

func find(n *Node, key int) *Node {
	for n != nil && n.Key != key {
		if key < n.Key {
			n = n.Left
		} else {
			n = n.Right
		}
	}
	return n
}

//gokernel:reduce
func Visit(x []int, nodes []*Node, edges []Edge, root *Node) {
	for _, v := range x {
		nodes[v%len(nodes)].Hits++
	}
	for _, e := range edges {
		e.To.Hits += e.Weight
	}
	for _, v := range x {
		n := root
		for v%16 < n.Key && n.Left != nil {
			n = n.Left
		}
		n.Hits += 100
	}
	for _, v := range x {
		if n := find(root, v%20); n != nil {
			n.Hits -= 7
		}
	}
}

type Cluster struct {
	Centre, Sum float64
	N           int
}

func nearest(clusters []Cluster, v float64) (at int) {
	for k := range clusters {
		if clusters[k].Centre < v {
			at = k
		}
	}
	return at
}

// The loop reads one field of the bins, and accumulates into the others.
//
//gokernel:reduce
func Assign(x []int, clusters []Cluster) {
	for _, v := range x {
		c := &clusters[nearest(clusters, float64(v%100))]
		c.N++
		c.Sum += float64(v%100) - c.Centre
	}
}

//gokernel:reduce
func Indexes(x, taps []int) (smooth, forces []int, draws [8]int, columns [5]float64) {
	smooth, forces = make([]int, len(x)+len(taps)), make([]int, len(x)+2)
	for i, v := range x {
		for j, tap := range taps {
			smooth[i+j] += v * tap
		}
		for j := i + 1; j < i+3; j++ {
			forces[i] += v ^ j
			forces[j] -= v ^ j
		}
		state := v
		next := func() int { state = hash(state) + i; return state }
		draws[next()&7] += next()
		for j := 0; j < len(columns); columns[j-1] += float64(v & j) {
			j++
		}
	}
	return
}

//gokernel:reduce dims=2
func Margins(m [][]int, rows, columns []int) {
	for i := range rows {
		for j := range columns {
			rows[i] += m[i][j]
			columns[j] += m[i][j]
		}
	}
}

type Matrix struct {
	Columns int
	Data    []float32
}

func (m Matrix) index(i, j int) int { return i*m.Columns + j }

// None of these is a histogram, so their sums are rounded as the plain loop's are.
//
//gokernel:reduce
func Own(x []float32, y, c, rows []float32, m Matrix) (n int) {
	for i := range y {
		row := rows[i*3 : i*3+3]
		for k, v := range x {
			y[i] += v
			c[i*3+k%3] += v
			for j := range 3 {
				row[j] += v
				m.Data[m.index(i, j)] += v
			}
		}
		n++
	}
	return n
}

func Check(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	x := make([]int, 20_000)
	if testing.Short() {
		x = x[:500]
	}
	for i := range x {
		x[i] = r.IntN(1 << 20)
	}
	stats(t, x)
	visit(t, x)
	own(t)

	got := []Cluster{{Centre: 0}, {Centre: 20}, {Centre: 70}, {Centre: 1000}}
	want := append([]Cluster(nil), got...)
	Assign(x, want)
	same.OK(t, AssignKernel(t.Context(), x, got))
	same.Bits(t, got, want)

	smooth, forces, draws, columns, err := IndexesKernel(t.Context(), x, []int{1, -2, 3})
	same.OK(t, err)
	wantSmooth, wantForces, wantDraws, wantColumns := Indexes(x, []int{1, -2, 3})
	same.Bits(t, []any{smooth, forces, draws, columns}, []any{wantSmooth, wantForces, wantDraws, wantColumns})

	m := make([][]int, len(x)/50)
	for i := range m {
		m[i] = x[i*50:][:50]
	}
	sums, wantSums := make([]int, len(m)+50), make([]int, len(m)+50)
	Margins(m, wantSums[50:], wantSums[:50])
	same.OK(t, MarginsKernel(t.Context(), m, sums[50:], sums[:50]))
	same.Bits(t, sums, wantSums)
}

func stats(t *testing.T, x []int) {
	fresh := func() *Stats {
		s := &Stats{Name: "s", Table: new([4][4]int), Flat: make([]int, 16)}
		for range 4 {
			s.Rows = append(s.Rows, make([]int, 4))
		}
		for d := range s.Sketch {
			s.Sketch[d] = make([]uint16, 16)
		}
		return s
	}
	got, want := fresh(), fresh()
	want.Add(x)
	wantTotal := total
	clear(total[:])
	same.OK(t, got.AddKernel(t.Context(), x))
	same.Bits(t, got, want)
	same.Bits(t, total, wantTotal)
}

func visit(t *testing.T, x []int) {
	fresh := func() (nodes []*Node, edges []Edge) {
		for key := range 15 {
			nodes = append(nodes, &Node{Key: key})
		}
		for key, n := range nodes {
			if half := (key + 1) & -(key + 1) / 2; half > 0 {
				n.Left, n.Right = nodes[key-half], nodes[key+half]
			}
		}
		for _, v := range x {
			edges = append(edges, Edge{nodes[v%11], int32(v)})
		}
		return nodes, edges
	}
	got, gotEdges := fresh()
	want, wantEdges := fresh()
	Visit(x, want, wantEdges, want[7])
	same.OK(t, VisitKernel(t.Context(), x, got, gotEdges, got[7]))
	same.Bits(t, got, want)
}

func own(t *testing.T) {
	const n = 40
	x := []float32{0.1, 1e-3, 7.7, 0.3, 1e4, 0.9, 0.11}
	var got, want [4][3 * n]float32
	for i := range 3 * n {
		for k := range got {
			got[k][i] = float32(i) * 1234.567
		}
	}
	want = got
	Own(x, want[0][:n], want[1][:], want[2][:], Matrix{3, want[3][:]})
	_, err := OwnKernel(t.Context(), x, got[0][:n], got[1][:], got[2][:], Matrix{3, got[3][:]})
	same.OK(t, err)
	same.Bits(t, got, want)
}
