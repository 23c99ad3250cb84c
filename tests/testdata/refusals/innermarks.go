// A marked loop inside a kernel loop makes the same promise as any other.
package innermarks

//gokernel:parallel
func Sums(rows [][]int, out []int) {
	//gokernel:parallel
	for r, row := range rows {
		sum := 0
		//gokernel:parallel
		for _, v := range row {
			sum += v // refuse: use //gokernel:reduce
		}
		out[r] = sum
	}
}

//gokernel:parallel each
func Smooth(row []float64) (s float64) {
	//gokernel:reduce
	for _, v := range row {
		s = s*0.5 + v // refuse: cannot be regrouped
	}
	return s
}

//gokernel:parallel
func Prefixes(a []int, rows, cols int) {
	//gokernel:parallel
	for r := range rows {
		//gokernel:parallel
		for c := 1; c < cols; c++ {
			a[r*cols+c] += a[r*cols+c-1] // refuse: a neighbouring one
		}
	}
}

func set(p *int, v int) { *p = v }

//gokernel:parallel
func Lasts(rows [][]int, out []int) {
	//gokernel:parallel
	for r, row := range rows {
		//gokernel:parallel
		for _, v := range row {
			set(&out[r], v) // refuse: several iterations write the same memory
		}
	}
}

//gokernel:parallel
func Scratch(a, scratch []int, rows, cols int) {
	//gokernel:parallel
	for r := range rows {
		//gokernel:parallel
		for c := range cols {
			scratch[c] = a[r*cols+c] // refuse: several iterations write the same memory
		}
	}
}
