package loops

func quotient(x, y int) (q int) {
	defer func() { q = max(q, 0) }()
	return x / y
}

func quotientOrZero(x, y int) (q int) {
	defer func() {
		if recover() != nil {
			q = 0
		}
	}()
	return x / y
}

func doubled(x, times int) (n int) {
	for range times {
		defer func() { n *= 2 }()
	}
	return x
}

//gokernel:parallel
func DeferOnce(x []int) {
	for i := range x {
		x[i] = quotient(i, x[i])
	}
}

//gokernel:parallel
func DeferInLoop(x []int) {
	for i := range x {
		x[i] = doubled(i, x[i])
	}
}

//gokernel:parallel
func Recover(x []int) {
	for i := range x {
		x[i] = quotientOrZero(i, x[i])
	}
}

//gokernel:parallel
func PanicWithConstant(x []int) {
	for i := range x {
		if x[i] < 0 {
			panic("negative")
		}
	}
}
