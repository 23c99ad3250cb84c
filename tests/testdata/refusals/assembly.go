// A function that is only declared in Go.
package assembly

func checksum(v uint32) uint32

//gokernel:parallel
func Sums(x []uint32) {
	for i, v := range x {
		x[i] = checksum(v) // refuse: has no Go body
	}
}
