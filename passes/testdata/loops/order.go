package loops

//gokernel:reduce
func Offsets(sizes, offsets []int32) (total int32) {
	for i := range sizes {
		offsets[i] = total
		total += sizes[i]
	}
	return total
}

//gokernel:reduce
func Clamped(x, sums []int) (sum int) {
	for i := range x {
		if x[i] < 0 {
			x[i] = 0
		}
		sum += x[i]
		for range sum % 5 {
			sums[i] += sum
		}
	}
	return sum
}

//gokernel:reduce
func Records(x, places []int) (best, n int) {
	for i, v := range x {
		best = max(best, v)
		if v == best {
			places[n] = i
			n++
		}
	}
	return best, n
}

//gokernel:reduce
func Split(x []int32) (even, digits []int32) {
	for _, v := range x {
		if v%2 == 0 {
			even = append(even, v, -v)
		}
		for ; v > 0; v /= 10 {
			digits = append(digits, v%10)
		}
	}
	return even, digits
}

//gokernel:reduce
func Positive(x, out []int32) []int32 {
	for _, v := range x {
		if v > 0 {
			out = append(out, v)
		}
	}
	return out
}
