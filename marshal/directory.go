package marshal

import "math/bits"

// A directory narrows a search in a long, ordered list of addresses to a few of
// them, with one cache miss where a binary search would have a dozen.
type directory struct {
	count    int
	clusters []cluster
	firsts   []int32 // for each bucket of each cluster, and one more: how many addresses are below it
}

// A cluster is addresses that lie near each other, such as those of Go's heap. It is divided into equal buckets.
type cluster struct {
	base           uint64
	shift          int
	first, buckets int // in directory.firsts
}

const (
	minDirectory = 64       // a shorter list is searched whole
	clusterGap   = 64 << 20 // divides clusters
)

func (d *directory) build(count int, addr func(int) uint64) {
	d.count, d.clusters, d.firsts = count, d.clusters[:0], d.firsts[:0]
	if count < minDirectory {
		return
	}
	d.firsts = resize(d.firsts, count+1)[:0]
	for lo, hi := 0, 0; lo < count; lo = hi {
		last := addr(lo)
		for hi++; hi < count && addr(hi)-last < clusterGap; hi++ {
			last = addr(hi)
		}
		c := cluster{base: addr(lo), first: len(d.firsts)}
		c.shift = bits.Len64((last - c.base) / uint64(hi-lo))
		for i := lo; i < hi; i++ {
			for bucket := int((addr(i) - c.base) >> c.shift); c.buckets <= bucket; c.buckets++ {
				d.firsts = append(d.firsts, int32(i))
			}
		}
		d.clusters = append(d.clusters, c)
	}
	d.firsts = append(d.firsts, int32(count))
}

// around returns positions such that the addresses before lo are below addr, and those from hi on are above it.
func (d *directory) around(addr uint64) (lo, hi int) {
	if len(d.clusters) == 0 {
		return 0, d.count
	}
	clusters := d.clusters
	for len(clusters) > 1 {
		if half := len(clusters) / 2; clusters[half].base <= addr {
			clusters = clusters[half:]
		} else {
			clusters = clusters[:half]
		}
	}
	c := &clusters[0]
	if addr < c.base {
		return 0, 0
	}
	bucket := c.first + int(min((addr-c.base)>>c.shift, uint64(c.buckets-1)))
	return int(d.firsts[bucket]), int(d.firsts[bucket+1])
}
