// Custom accumulations that cannot be regrouped.
package combiners

var lastMerged int

func noisy(a, b int) int {
	lastMerged = b
	return a + b
}

//gokernel:reduce unchecked
func Noisy(x []int) (sum int) {
	for _, v := range x {
		sum = noisy(sum, v) // refuse: the function that combines two values writes shared memory
	}
	return sum
}

type Wide [700]int

func (a Wide) plus(b Wide) Wide {
	for k := range a {
		a[k] += b[k]
	}
	return a
}

//gokernel:reduce
func Total(x []Wide) (sum Wide) {
	for i := range x { // refuse: accumulators take 5608 bytes
		sum = sum.plus(x[i])
	}
	return sum
}
