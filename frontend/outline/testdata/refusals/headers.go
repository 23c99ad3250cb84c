package p

var global int

type box struct{ items []int }

//gokernel:parallel
func Uncountable(x []int, m map[int]int, s string, n int, f float64) {
	for range m { // want `range over map\[int\]int cannot be counted`
	}
	for range s { // want `range over string`
	}
	for { // want `no integer counter takes a fixed step`
	}
	for i := 1; i < n; i *= 2 { // want `no integer counter`
	}
	for v := 0.0; v < f; v++ { // want `no integer counter`
	}
	for i, j := 0, n; i < j; i, j = i+1, j-1 { // want `no integer counter`
	}
	for i := 0; i*i < n; i++ { // want `does not compare i with a bound`
	}
	for i := 0; ; i++ { // want `does not compare i`
	}
	for i := 1; i < n; i += i { // want `i changes with its counter`
	}
	for i := 0; i < n-i; i++ { // want `n-i changes with its counter`
	}
}

//gokernel:parallel
func Counters(x []int, n int) {
	for i := 0; i < n; i++ {
		i++ // want `assigns its counter i`
	}
	for i := range x {
		func() { i = 0 }() // want `assigns its counter i`
		x[i] = 0
	}
	for i := 0; i < n; i++ {
		_ = &i // want `could be assigned through this pointer`
	}
	for global = 0; global < n; global++ { // want `other code can reach the counter global`
	}
	for x[0] = range n { // want `must be an integer variable`
	}
	for _, n = range x { // want `every iteration assigns n`
	}
}

//gokernel:parallel
func Bounds(b *box, x []int, n, step int, a [4]int) {
	for i := 0; i < n; i++ {
		n-- // want `assigning n changes n in the loop's header`
	}
	for i := 0; i < len(b.items); i += step {
		if i == 3 {
			b.items = x // want `changes len\(b.items\)`
		}
	}
	for i := 0; i < len(x); i++ {
		x[i] = 0
	}
	for i := 0; i < len(a); i++ {
		a[i] = 0
	}
}

//gokernel:parallel dims=3
func Shallow(x [][]int) {
	for i := range x { // want `dims=3 needs that many directly nested loops, and this nest has 2`
		for j := range x[i] {
			x[i][j] = 0
		}
	}
}

//gokernel:parallel
func Exits(x []int) {
steps:
	for range 3 {
		//gokernel:parallel
		for i := range x {
			switch x[i] {
			case 0:
				break
			case 1:
				return
			case 2:
				continue steps
			case 3:
				goto steps
			}
			for range i {
				break
			}
			func() { defer print(); return }()
			defer print() // want `a call deferred in a kernel loop`
			break
		}
	}
}

//gokernel:parallel
func ReadByAClosure(x []int) {
	var i int
	current := func() int { return i }
	for i = range x { // want `other code can reach the counter i`
		x[i] = current()
	}
}
