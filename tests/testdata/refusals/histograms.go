// Histograms whose results, or whose loop, would depend on the order of the iterations.
package histograms

type Bin struct{ N, Sum int }

func (b Bin) Merge(c Bin) Bin { return Bin{b.N + c.N, b.Sum + c.Sum} }

//gokernel:reduce
func Reads(x, ranks, a, b, c []int, structs, out []Bin, counts map[int]int) (array [4]int, copies [][4]int) {
	for i, v := range x {
		ranks[i] = a[v] // refuse: may not read its own histogram
		a[v]++
		if b[v] < 100 { // refuse: may not read its own histogram
			b[v]++
		}
		row := c[4:]
		row[v] += c[0] // refuse: may not read its own histogram
		structs[v].N++
		out[i] = structs[0] // refuse: may not read its own histogram
		counts[v]++
		ranks[i] += len(counts) // refuse: may not read its own histogram
		array[v]++
		copies[i] = array // refuse: may not read its own histogram
	}
	return
}

//gokernel:reduce
func Orders(x, a, b, c, at, out []int, highs []float64, structs []Bin, groups [][]int, texts []string, byKey []map[int]int, next func() int) {
	for i, v := range x {
		a[v]++
		a[v/2] *= 2 // refuse: give it one operator
		b[v]++
		b[0] = 0 // refuse: give it one operator
		if v > c[v&7] {
			c[v&7], at[v&7] = v, i // refuse: find the extremes with max in one loop
		}
		if f := float64(v); f > highs[v&7] {
			highs[v&7] = f
		}
		highs[v&7] = max(highs[v&7], 1)          // refuse: give it one operator
		structs[v] = structs[v].Merge(Bin{1, v}) // refuse: update each field with a built-in operator
		groups[v] = append(groups[v], i)         // refuse: group them after the loop
		texts[v] += "x"                          // refuse: cannot hold strings
		byKey[v&1][v]++                          // refuse: use one map whose key is a struct
		draw := func() int { v /= 2; return v }
		out[draw()] = out[draw()] + 1 // refuse: compute the index once
	}
}

//gokernel:reduce
func Mixed(x, a, out []int) {
	for i, v := range x {
		a[v], out[i] = a[v]+1, v // refuse: give it one of its own
	}
}

//gokernel:reduce
func Early(x []int) []int {
	bins := make([]int, 10)
	for _, v := range x {
		if v < 0 {
			break // refuse: uses bins[v], which the loop accumulates
		}
		bins[v]++
	}
	return bins
}

//gokernel:parallel
func Promised(x []int, counts map[int]int) {
	for _, v := range x {
		counts[v]++ // refuse: under reduce accumulate
	}
}
