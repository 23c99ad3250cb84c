// Bins that a callee reads, where the host cannot compare the two.
package usedbins

func first(rows [][]int, k int) int { return rows[k][0] }

//gokernel:reduce
func Rows(keys []int, rows, other [][]int, out []int) {
	for i, k := range keys {
		rows[k][i%2]++
		out[i] = first(other, k)
		out[i] += first(rows, k) // refuse: the bins of one of the loop's histograms
	}
}

func sum(bins []int) int {
	if len(bins) == 0 {
		return 0
	}
	return bins[0] + sum(bins[1:])
}

//gokernel:reduce
func Recursive(keys, bins, out []int) {
	for i, k := range keys {
		bins[k]++
		out[i] = sum(bins) // refuse: the bins of one of the loop's histograms
	}
}
