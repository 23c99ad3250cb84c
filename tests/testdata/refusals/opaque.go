// A device knows of a map or an interface only whether it is nil, even after a stay in a variable.
package opaque

type Record struct {
	Notes map[string]int
	Err   error
}

//gokernel:parallel
func Copy(dst, src []Record) {
	for i := range src {
		dst[i] = src[i] // refuse: other than by comparing it with nil
	}
}

//gokernel:parallel
func Pick(dst []map[string]int, src []Record) {
	for i := range dst {
		pair := [2]Record{src[2*i], src[2*i+1]}
		dst[i] = pair[i&1].Notes // refuse: other than by comparing it with nil
	}
}
