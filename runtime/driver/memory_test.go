package driver_test

import (
	"bytes"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gokernel/gokernel/runtime/driver"
)

func noise(seed byte, size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data) // never fails
	return data
}

// The larger sizes are copied in chunks on a GPU.
func TestCopiesMoveExactlyTheirBytes(t *testing.T) {
	sizes := []int{1, 255, 65537, 4<<20 - 1, 4 << 20, 9<<20 + 13, 140<<20 + 5}
	if testing.Short() {
		sizes = sizes[:3]
	}
	onEachDriver(t, func(t *testing.T, d driver.Device) {
		const margin = 3
		for _, size := range sizes {
			want := noise(1, margin+size+margin)
			addr := upload(t, d, want)
			inner := noise(2, size)
			copy(want[margin:], inner)
			check(t, d.Write(addr+margin, inner))
			clear(inner) // Write must be done with it
			if !bytes.Equal(download[byte](t, d, addr, len(want)), want) {
				t.Errorf("after writing %d bytes, the device holds others", size)
			}

			got := make([]byte, len(want))
			check(t, d.Read(got[margin:margin+size], addr+margin))
			clear(want[:margin])
			clear(want[margin+size:])
			if !bytes.Equal(got, want) {
				t.Errorf("after reading %d bytes, the host holds others", size)
			}
			check(t, d.Write(addr, nil))
			check(t, d.Read(nil, addr))
			d.Free(addr)
		}
	})
}

func TestFillAndCopyStayOnTheDevice(t *testing.T) {
	onEachDriver(t, func(t *testing.T, d driver.Device) {
		for _, c := range []struct{ at, size int }{{0, 1}, {1, 4}, {4, 7}, {8, 1024}} {
			want := noise(6, 4000)
			addr := upload(t, d, want)
			check(t, d.Copy(addr+2001, addr+driver.Addr(c.at), uint64(c.size)))
			check(t, d.Fill(addr+driver.Addr(c.at), uint64(c.size), 0xfe))
			copy(want[2001:], want[c.at:][:c.size])
			copy(want[c.at:], bytes.Repeat([]byte{0xfe}, c.size))
			if !bytes.Equal(download[byte](t, d, addr, len(want)), want) {
				t.Errorf("after copying and filling %d bytes at %d, the device holds others", c.size, c.at)
			}
		}
	})
}

func TestAllocationsKeepTheirContentsAsThePoolGrows(t *testing.T) {
	onEachDriver(t, func(t *testing.T, d driver.Device) {
		random := rand.New(rand.NewPCG(1, 2))
		live := map[driver.Addr][]byte{}
		release := func(addr driver.Addr) {
			if want := live[addr]; !bytes.Equal(download[byte](t, d, addr, len(want)), want) {
				t.Fatalf("the %d bytes at %#x have changed", len(want), addr)
			}
			d.Free(addr)
			delete(live, addr)
		}
		for step := range 200 {
			data := noise(byte(step), 1+random.IntN(1<<random.IntN(2+step/12)))
			live[upload(t, d, data)] = data
			if random.IntN(3) == 0 {
				release(slices.Sorted(maps.Keys(live))[random.IntN(len(live))])
			}
		}
		for _, addr := range slices.Sorted(maps.Keys(live)) {
			release(addr)
		}
	})
}

func TestADeviceSurvivesRunningOutOfMemory(t *testing.T) {
	onEachDriver(t, func(t *testing.T, d driver.Device) {
		want := noise(3, 1000)
		addr := upload(t, d, want)
		for _, size := range []uint64{1 << 42, math.MaxUint64} {
			if _, err := d.Alloc(size); !errors.Is(err, driver.ErrOutOfMemory) {
				t.Errorf("Alloc(%d): %v, want ErrOutOfMemory", size, err)
			}
		}
		upload(t, d, noise(4, 100_000))
		if !bytes.Equal(download[byte](t, d, addr, len(want)), want) {
			t.Error("an earlier allocation has changed")
		}
	})
}

func BenchmarkCopy(b *testing.B) {
	for _, each := range drivers {
		b.Run(each.name, func(b *testing.B) {
			d := each.open(b)
			data := noise(5, 256<<20)
			addr := upload(b, d, data)
			b.Run("write", func(b *testing.B) {
				b.SetBytes(int64(len(data)))
				for b.Loop() {
					check(b, d.Write(addr, data))
				}
			})
			b.Run("read", func(b *testing.B) {
				b.SetBytes(int64(len(data)))
				for b.Loop() {
					check(b, d.Read(data, addr))
				}
			})
		})
	}
}
