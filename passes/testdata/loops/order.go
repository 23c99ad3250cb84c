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

//gokernel:reduce
func Compacted(x, out []int32) (n int) {
	for _, v := range x {
		if v > 0 {
			out[n] = v
			n++
		}
	}
	return n
}

//gokernel:reduce
func Unzipped(x, values []float32, places []int32) (n int) {
	for i, v := range x {
		if v > 0 {
			values[n], places[n] = v, int32(i)
			n++
		}
	}
	return n
}

//gokernel:reduce
func ReadBack(x, out []int32) (n int, sum int32) {
	for _, v := range x {
		out[n] = v
		sum += out[n+int(v>>30)]
		n++
	}
	return n, sum
}

//gokernel:reduce
func FarApart(x, out []int32) (n int) {
	for _, v := range x {
		out[n<<52] = v
		n++
	}
	return n
}
