package loops

//gokernel:parallel
func Brighten(pixels []uint8, by uint8) {
	for i := range pixels {
		pixels[i] += by
	}
}

//gokernel:parallel
func Widen(out []float32, pixels []uint8) {
	for i, v := range pixels {
		out[i] = float32(v)
	}
}

//gokernel:parallel
func Reds(out, pixels []uint8) {
	for i := range out {
		out[i] = pixels[4*i]
	}
}

//gokernel:reduce
func SumBytes(x []uint8) (sum int) {
	for _, v := range x {
		sum += int(v)
	}
	return sum
}

//gokernel:reduce
func SumFrom(x []float32, from int) (sum float32) {
	for i := from; i < len(x); i++ {
		sum += x[i]
	}
	return sum
}

//gokernel:reduce
func SumOfFive(v, w, x, y, z []float64) (sum float64) {
	for i := range x {
		sum += v[i] * w[i] * x[i] * y[i] * z[i]
	}
	return sum
}

//gokernel:reduce
func SumOfOddKeys(keys []int32, table []float32) (sum float32) {
	for _, k := range keys {
		if k&1 == 1 {
			sum += table[k]
		}
	}
	return sum
}
