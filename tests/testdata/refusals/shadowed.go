// A stub hands a literal's variables to the kernel by name, so it must be able to name them.
package shadowed

//gokernel:parallel
func Shift(x []int, by int) {
	shift := func(n int) int { return n + by }
	if by := 2 * by; by > 0 {
		for i := range x {
			x[i] = shift(by) // refuse: hidden where the loop stands
		}
	}
}
