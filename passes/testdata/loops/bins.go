package loops

//gokernel:reduce
func CountBytes(data []byte, bins *[256]int32) {
	for _, b := range data {
		bins[b]++
	}
}

type Cluster struct {
	Count uint8
	Reach float32
	X, Y  float64
}

//gokernel:reduce
func Clusters(owner []int, x []float64, sums []Cluster, rows [][]int32) {
	for i, k := range owner {
		c := &sums[k]
		c.Count++
		c.X += x[i]
		c.Y -= x[i]
		c.Reach = max(c.Reach, float32(x[i]))
		rows[k][i%4] ^= 1
	}
}

//gokernel:reduce
func ColumnSums(x, sums []float64, n int) {
	d := len(sums)
	for i := range n {
		for j := range d {
			sums[j] += x[i*d+j]
		}
	}
}
