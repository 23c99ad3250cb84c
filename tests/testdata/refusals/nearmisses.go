// Iterations that meet, in loops much like those of loops/apart.
package nearmisses

//gokernel:parallel
func Diagonals(d [][]int, n int) {
	for i := 1; i < len(d); i++ {
		for j := 1; j < n; j++ {
			d[i][j] = d[i-1][j-1] // refuse: a neighbouring one
		}
	}
	for i := 1; i < len(d); i++ {
		d[i][i] = d[i-1][i-1] // refuse: a neighbouring one
	}
	for i := 1; i < n; i++ {
		d[i][n-i] = d[i-1][n-i+1] // refuse: a neighbouring one
	}
	for i := 1; i < n; i++ {
		d[n][i] = d[n][i-1] // refuse: a neighbouring one
	}
	for i := 1; i < n; i++ {
		d[i][n] = d[i-1][n] // refuse: a neighbouring one
	}
}

//gokernel:parallel
func Halves(a []int) {
	for i := 0; i <= 4; i++ {
		a[i] += a[i+4] // refuse: a neighbouring one
	}
	for i := 8; i >= 0; i -= 2 {
		a[i] += a[i+8] // refuse: a neighbouring one
	}
	for i := range a {
		if i < 5 {
			a[i] += a[i+4] // refuse: a neighbouring one
		}
	}
}

//gokernel:parallel
func Ends(a []int, k int) (t, u, v, w, x, y int) {
	for i := range a {
		if i > 5 {
			t = a[i] // refuse: several iterations write the same memory
		}
		if a[i] > 0 {
			u = a[i] // refuse: several iterations write the same memory
		}
		if i < 2 {
			v = a[i] // refuse: several iterations write the same memory
		}
		if i >= len(a)-2 {
			w = a[i] // refuse: several iterations write the same memory
		}
		if i < len(a)-1 {
			x = a[i] // refuse: several iterations write the same memory
		}
		if i <= k {
			y = a[i] // refuse: several iterations write the same memory
		}
	}
	return
}

type total int

func (t *total) add(v int) { *t += total(v) }

//gokernel:parallel
func Window(t *total, a []int, k int) {
	for i, v := range a {
		if i >= k-1 {
			t.add(v) // refuse: all iterations update the same memory
		}
	}
}
