package loops

//gokernel:parallel
func RowSums(rows [][]float32, sums []float32) {
	//gokernel:parallel
	for r, row := range rows {
		var sum float32
		//gokernel:reduce
		for _, v := range row {
			sum += v
		}
		sums[r] = sum
	}
}

//gokernel:reduce
func Normalise(a []float64, rows, cols int) (peaks int) {
	//gokernel:reduce
	for r := range rows {
		row, top, at := a[r*cols:][:cols], 0.0, 0
		//gokernel:reduce
		for c, v := range row {
			if v > top {
				top, at = v, c
			}
		}
		//gokernel:parallel
		for c := at; c < cols; c++ {
			row[c] /= top
		}
		peaks += at
	}
	return peaks
}

//gokernel:parallel fastmath
func FastRows(a, x, y []float32) {
	for r := range y {
		var sum float32
		for c := range x {
			sum += a[r*len(x)+c] * x[c]
		}
		y[r] = sum
	}
}

//gokernel:parallel fastmath
func FastColumns(a, x, y []float32) {
	for c := range y {
		var sum float32
		for r := range x {
			sum += a[r*len(y)+c] * x[r]
		}
		y[c] = sum
	}
}

//gokernel:parallel
func UnmarkedRows(rows [][]float32, sums []float32) {
	for r, row := range rows {
		for _, v := range row {
			sums[r] += v
		}
	}
}

//gokernel:parallel
func ShortRows(rows [][4]float32, sums []float32) {
	//gokernel:parallel
	for r := range rows {
		//gokernel:reduce
		for _, v := range rows[r] {
			sums[r] += v
		}
	}
}

func count(n *int) { *n++ }

//gokernel:parallel
func HiddenCounts(rows [][]int, counts []int) {
	//gokernel:parallel
	for r, row := range rows {
		//gokernel:reduce
		for _, v := range row {
			count(&counts[r*4+v&3])
		}
	}
}

//gokernel:parallel
func Frames(rows [][]int, frames, hop, width int) {
	//gokernel:parallel
	for _, row := range rows {
		//gokernel:reduce
		for f := range frames {
			for j := range width {
				row[f*hop+j] += f
			}
		}
	}
}

//gokernel:parallel
func PromisedFrames(rows [][]int, frames, hop, width int) {
	//gokernel:parallel
	for _, row := range rows {
		//gokernel:parallel
		for f := range frames {
			for j := range width {
				row[f*hop+j] += f
			}
		}
	}
}

//gokernel:parallel
func Echoes(rows [][]int, n, delay int) {
	//gokernel:parallel
	for _, row := range rows {
		//gokernel:reduce
		for c := range n {
			count(&row[c])
			count(&row[c+delay])
		}
	}
}

//gokernel:parallel
func SquaredRows(x, sums []int, n int) {
	//gokernel:parallel
	for r := range sums {
		sum := 0
		//gokernel:reduce
		for c := range n {
			x[r*n+c] = x[r*n+c] * x[r*n+c]
			sum += x[r*n+c]
		}
		sums[r] = sum
	}
}

//gokernel:parallel
func Wrapped(rows [][]int, n int) {
	//gokernel:parallel
	for _, row := range rows {
		//gokernel:reduce
		for c := range n {
			count(&row[uint8(c)])
		}
	}
}
