package runtime

import (
	"testing"

	"github.com/gokernel/gokernel/runtime/driver"
)

// A mappingRig is a rig whose memory the host can see.
type mappingRig struct{ *rig }

func (r mappingRig) Map(size int) ([]byte, driver.Addr, error) {
	addr, err := r.Alloc(uint64(size))
	return r.Bytes(addr, size), addr, err
}

func TestMappedResultsAreNotRead(t *testing.T) {
	r := newRig(t)
	install(t, fakeDriver{name: "cuda", infos: []driver.Info{fakeGPU}, device: mappingRig{r}})
	for _, n := range []int{1, 1000, 100_000} {
		keys, before := make([]int32, n), r.BytesOut
		var sum float32
		must(t, gather(on(t, "cuda"), &sum, []float32{2}, keys))
		if read := r.BytesOut - before; sum != float32(2*n) || read > statusBytes {
			t.Errorf("%d terms: the sum is %v, and %d bytes are read", n, sum, read)
		}
		keys[n/2], sum = 1, 0
		wantError(t, gather(on(t, "cuda"), &sum, []float32{2}, keys), "index out of range")
		if sum != float32(n/2*2) {
			t.Errorf("%d terms: the sum before the panic is %v", n, sum)
		}
	}
}
