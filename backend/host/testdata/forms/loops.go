package forms

type index int16

//gokernel:parallel
func Headers(out []int, n, step int) {
	for i, end := 0, len(out); i < end; i++ {
		out[i] = end - i
	}
	for i := 0; n > i; i = i + step {
		out[i] += 1000
	}
	for i := n - 1; i != -1; i = i - 1 {
		out[i] *= 3
	}
	for i := 0; i+3 < n; i += 4 {
		out[i], out[i+3] = out[i+3], out[i]
	}
	for i := range index(n) {
		out[i] ^= int(i)
	}
	for i := n - 1; i >= 0; i += -2 {
		i := i / 2
		out[i]++
	}
	for range 0 {
	}
}

//gokernel:parallel
func Outside(out []int, n int) (i, j int, k uint8) {
	j, k = -5, 200
	for i = 1; i < n; i += 3 {
		out[i] = i
	}
	for j = range out[:n] {
		out[j]++
	}
	for k = range 1 << (n % 5) {
		out[k] += 7
	}
	for ; i < len(out); i++ {
		out[i] = -1
	}
	return
}

//gokernel:parallel
func CounterAtPanic(x, out []int) (at int) {
	var i int
	defer func() { _, at = recover(), i }()
	for i = 0; i < len(x); i++ {
		out[i] = 100 / x[i]
	}
	return -1
}

//gokernel:parallel
func Wraps(out []int) {
	for i := uint8(250); i != 4; i++ {
		out[i]++
	}
}

//gokernel:parallel
func ArrayIsCopied(a [8]int, p *[8]int, out []int) [8]int {
	for i, v := range a {
		a[7-i] = v
	}
	var absent *[8]int
	for i := range *absent {
		out[i] = a[i]
	}
	for i, v := range p {
		out[i] += v
	}
	return a
}

//gokernel:parallel
func OperandOnce(out []int) (calls int) {
	next := func() []int { calls++; return out[calls:] }
	for i, v := range next() {
		out[i+1] = v * 2
	}
	for out := range out[:2] {
		_ = out
	}
	return calls
}

//gokernel:parallel
func Labels(out []int, rounds int) {
again:
	for i := range out {
		for j := range 5 {
			if (i+j)%4 == 0 {
				continue again
			}
			out[i] += j
		}
	}
	if rounds--; rounds > 0 {
		goto again
	}
rows:
	for i := range out {
		switch {
		case i%3 == 0:
			continue rows
		case i%3 == 1:
			break
		default:
			goto done
		}
		out[i] *= 2
	done:
		out[i]++
	}
}

type Grid struct {
	W, H, D int
	Cells   []int
}

func (g *Grid) depth() int { return g.D }

//gokernel:parallel dims=3
func (g *Grid) Fill(weights []int) (x int) {
	for z := range g.depth() {
		for y, weight := range weights[:g.H] {
		cells:
			for x = g.W - 1; x-1 >= -1; x-- {
				if x == y {
					continue cells
				}
				g.Cells[(z*g.H+y)*g.W+x] = weight*z + x
			}
		}
	}
	return x
}

//gokernel:parallel dims=2
func NoBoxes(out []int, n int) {
	for i := range n {
		for j := range i {
			out[i*n+j] = 1
		}
	}
	for i := range n {
		for j := range n {
			if j > i {
				break
			}
			out[i*n+j] += 2
		}
	}
	for i := range n {
		row := out[i*n:][:n]
		for j := range row {
			row[j] += 4
		}
	}
}

//gokernel:parallel
func Marked(x []int, steps int) (log []int) {
	for step := range steps {
		func() {
			//gokernel:parallel
			for i := range x {
				//gokernel:reduce
				for j := range 3 {
					x[i] += j + step
				}
			}
		}()
		total := 0
		//gokernel:reduce
		for _, v := range x {
			total += v
		}
		log = append(log, total)
	}
	return log
}

//gokernel:parallel
func OneIteration(x []int, k int) (picked, doubled int) {
	doubled = 21
	for i, v := range x {
		if i == k {
			picked = v
		}
		switch i {
		case 1:
			doubled += doubled
		}
	}
	return picked, doubled
}
