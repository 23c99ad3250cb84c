// Iterations that are certain to meet in memory.
package meetings

type Stats struct{ Sum, Max int }

func (s *Stats) add(v int) { s.Sum += v }

func (s *Stats) raise(v int) {
	if v > s.Max {
		s.Max = v
	}
}

//gokernel:reduce
func Hidden(s *Stats, groups []Stats, x []int) {
	for _, v := range x {
		s.add(v)           // refuse: not an accumulation that gokernel can regroup
		s.raise(v)         // refuse: not an accumulation that gokernel can regroup
		groups[v&7].add(v) // refuse: not an accumulation that gokernel can regroup
	}
}

//gokernel:parallel
func Total(s *Stats, x []int) {
	for _, v := range x {
		s.add(v) // refuse: all iterations update the same memory
	}
}

//gokernel:parallel
func Scratch(row, x []int) {
	for _, v := range x {
		for j := range row {
			row[j] = v // refuse: several iterations write the same memory
		}
	}
}

//gokernel:parallel
func Edges(a []int) {
	for i := range a {
		left := 0
		if i > 0 {
			left = a[i-1]
		}
		a[i] = left // refuse: a neighbouring one
	}
}

//gokernel:parallel
func Rows(a [][]int, flat []int, n int) {
	for i := 1; i < len(a); i++ {
		for j := range n {
			a[i][j] = a[i-1][j]           // refuse: a neighbouring one
			flat[i*n+j] = flat[(i-1)*n+j] // refuse: a neighbouring one
		}
	}
}

//gokernel:reduce
func Scatter(layers [][]Stats, one []Stats, x []int, width int) {
	for i, v := range x {
		for j := range width {
			layers[0][i+j].add(v) // refuse: not an accumulation that gokernel can regroup
		}
		s := &one[i]
		if v > 0 {
			s = &one[i+1]
		}
		s.add(v) // refuse: not an accumulation that gokernel can regroup
	}
}

type Profile [100]int

func (p Profile) with(v int) Profile {
	p[v%len(p)]++
	return p
}

func (p *Profile) note(v int) { *p = p.with(v) }

//gokernel:reduce
func ByValue(profiles []Profile, x []int) {
	for _, v := range x {
		profiles[v&3].note(v) // refuse: not an accumulation that gokernel can regroup
	}
}

//gokernel:parallel
func Sometimes(x []int) (last int) {
	for i, v := range x {
		if i%7 == 0 {
			last = v // refuse: several iterations write the same memory
		}
	}
	return last
}
